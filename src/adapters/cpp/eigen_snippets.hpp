#pragma once

#include <stridewise/oracle/binding.hpp>

namespace stridewise::adapters {

/// The code templates for reproducers.
inline oracle::Snippets get_eigen_snippets() {
  return {
      {"base",
       "// With <unsupported/Eigen/CXX11/Tensor>, <iostream> and <numeric>:\n"
       "Eigen::Tensor<int, $rank, Eigen::RowMajor> $out($shape);\n"
       "std::iota($out.data(), $out.data() + $out.size(), 0);"},
      {"permute",
       "Eigen::Tensor<int, $rank, Eigen::RowMajor> $out = $in.shuffle(Eigen::array<long, "
       "$rank>{$axes});"},
      {"flip",
       "Eigen::array<bool, $rank> $out_axes = {};\n"
       "$out_axes[$axis] = true;\n"
       "Eigen::Tensor<int, $rank, Eigen::RowMajor> $out = $in.reverse($out_axes);"},
      {"slice",
       "Eigen::DSizes<long, $rank> $out_from, $out_to = $in.dimensions(), $out_by;\n"
       "$out_by.fill(1);\n"
       "$out_by[$axis] = std::optional<long>($step).value_or(1);\n"
       "$out_from[$axis] = std::optional<long>($start).value_or($out_by[$axis] > 0 ? -1 : "
       "INT64_MAX);\n"
       "$out_to[$axis] = std::optional<long>($stop).value_or($out_by[$axis] > 0 ? INT64_MAX : "
       "-1);\n"
       "Eigen::Tensor<int, $rank, Eigen::RowMajor> $out = $in.stridedSlice($out_from, $out_to, "
       "$out_by);"},
      {"none", ""},
      {"select", "Eigen::Tensor<int, $rank, Eigen::RowMajor> $out = $in.chip($index, $axis);"},
      {"broadcast_to",
       "Eigen::array<long, $rank> $out_sizes, $out_repeats = {$shape};\n"
       "$out_sizes.fill(1);\n"
       "std::copy_backward($in.dimensions().begin(), $in.dimensions().end(), $out_sizes.end());\n"
       "for (int i = 0; i < $rank; ++i) if ($out_sizes[i] != 1) $out_repeats[i] = 1;\n"
       "Eigen::Tensor<int, $rank, Eigen::RowMajor> $out = "
       "$in.reshape($out_sizes).eval().broadcast($out_repeats);"},
      {"describe", "std::cout << $in.dimensions() << '\\n';"},
      {"read", "for (long i = 0; i < $in.size(); ++i) std::cout << $in.data()[i] << ' ';"},
  };
}

}  // namespace stridewise::adapters
