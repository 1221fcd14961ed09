#pragma once

#include <stridewise/oracle/binding.hpp>

namespace stridewise::adapters {

/// The code templates for reproducers.
inline oracle::Snippets get_xtensor_snippets() {
  return {
      {"base",
       "// With <numeric>, and xarray.hpp, xtensor.hpp, xio.hpp and xmanipulation.hpp:\n"
       "using Sizes = xt::dynamic_shape<std::size_t>;\n"
       "auto $out = xt::xarray<int>::from_shape(Sizes{$shape});\n"
       "std::iota($out.begin(), $out.end(), 0);"},
      {"as_strided",
       "auto $out = xt::strided_view($in, Sizes{$shape}, "
       "xt::dynamic_shape<std::ptrdiff_t>{$strides}, $offset,"
       " xt::layout_type::dynamic);"},
      {"permute", "auto $out = xt::transpose($in, Sizes{$axes}, xt::check_policy::full());"},
      {"flip", "auto $out = xt::flip($in, $axis);"},
      {"unsqueeze", "auto $out = xt::expand_dims($in, $axis);"},
      {"squeeze", "auto $out = xt::squeeze($in, Sizes{$axis}, xt::check_policy::full());"},
      {"squeeze_all", "auto $out = xt::squeeze($in);"},
      {"index", "auto $out = xt::strided_view($in, {$items});"},
      {"range", "xt::range($start, $stop, $step)"},
      {"none", "xt::xnone()"},
      {"new_axis", "xt::newaxis()"},
      {"ellipsis", "xt::ellipsis()"},
      {"broadcast_to", "xt::xarray<int> $out = xt::broadcast($in, Sizes{$shape});"},
      {"diagonal", "xt::xarray<int> $out = xt::diagonal($in, $offset, $axis0, $axis1);"},
      {"describe",
       "for (auto n : $in.shape()) std::cout << \"extent \" << n << '\\n';\n"
       "for (auto n : $in.strides()) std::cout << \"stride \" << n << '\\n';\n"
       "std::cout << \"offset \" << $in.data_offset() << '\\n';"},
      {"read", "std::cout << xt::xarray<int>($in) << '\\n';"},
      {"write", "$in = $value;\nstd::cout << base << '\\n';"},
      {"copy", "$in = $source;\nstd::cout << base << '\\n';"},
  };
}

}  // namespace stridewise::adapters
