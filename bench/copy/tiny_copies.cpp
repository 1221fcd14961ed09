// Times whole calls on a few items, against Eigen's shuffle and xtensor's assignment at run-time
// rank. Each library's arguments are built in advance and hidden from the optimizer.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <numeric>
#include <print>
#include <unsupported/Eigen/CXX11/Tensor>
#include <vector>
#include <xtensor/xarray.hpp>
#include <xtensor/xmanipulation.hpp>
#include <xtensor/xnoalias.hpp>

#include "core/join.hpp"
#include "stridewise/copy.hpp"

namespace {

using stridewise::Dims;
using stridewise::Layout;

template <class EntryPoint, class... Arguments>
double measure_nanoseconds(EntryPoint call, Arguments&... arguments) {
  constexpr int batch_count = 40;
  constexpr int call_count = 5000;
  std::chrono::duration<double, std::nano> min_duration = std::chrono::hours(1);
  for (int batch = 0; batch < batch_count; ++batch) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < call_count; ++i) {
      (benchmark::DoNotOptimize(&arguments), ...);
      call();
      benchmark::ClobberMemory();
    }
    min_duration =
        std::min<decltype(min_duration)>(min_duration, std::chrono::steady_clock::now() - start);
  }
  return min_duration.count() / call_count;
}

template <int Rank>
void benchmark_transpose(const std::array<Eigen::Index, Rank>& shape, std::array<int, Rank> axes) {
  Layout from = (Layout::row_major({shape.begin(), shape.end()}) |
                 stridewise::permute({axes.begin(), axes.end()}))
                    .value();
  Layout to = Layout::row_major(from.extents()).value();
  std::array<Eigen::Index, Rank> permuted;
  std::ranges::copy(from.extents(), permuted.begin());
  auto source = xt::xarray<float>::from_shape(shape);
  auto destination = xt::xarray<float>::from_shape(permuted);
  std::iota(source.begin(), source.end(), 1.0F);

  const auto verify_result = [&](const char* name, double time) {
    float* item = destination.data();
    for (const std::int64_t address : from.addresses()) {
      if (std::exchange(*item++, 0.0F) == source.data()[address]) continue;
      std::println(stderr, "{} returned an incorrect result for {}", name, to_string(from));
      std::exit(1);
    }
    return time;
  };

  std::span<float> written(destination.data(), destination.size());
  std::span<const float> read(source.data(), source.size());
  const auto run_stridewise = [&] {
    if (!stridewise::copy(written, to, read, from)) std::abort();
  };
  const double stridewise_time =
      verify_result("Stridewise", measure_nanoseconds(run_stridewise, written, to, read, from));

  using Map = Eigen::TensorMap<Eigen::Tensor<float, Rank, Eigen::RowMajor>>;
  Map input(source.data(), shape);
  Map output(destination.data(), permuted);
  const auto run_eigen = [&] { output = input.shuffle(axes); };
  const double eigen_time =
      verify_result("Eigen", measure_nanoseconds(run_eigen, input, output, axes));

  auto view = xt::transpose(source, std::vector<std::size_t>(axes.begin(), axes.end()));
  const auto run_xtensor = [&] { xt::noalias(destination) = view; };
  const double xtensor_time =
      verify_result("xtensor", measure_nanoseconds(run_xtensor, destination, view));

  std::println("| {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} |", stridewise::join(shape, "x"),
               stridewise_time, eigen_time, xtensor_time,
               std::min(eigen_time, xtensor_time) / stridewise_time);
}

}  // namespace

int main() {
  std::print(
      "| Case | Stridewise, ns | Eigen, ns | xtensor, ns | Speed-up |\n|---|---|---|---|---|\n");
  benchmark_transpose<2>({4, 4}, {1, 0});
  benchmark_transpose<2>({16, 16}, {1, 0});
  benchmark_transpose<3>({3, 5, 7}, {2, 0, 1});
  benchmark_transpose<4>({2, 8, 4, 16}, {0, 2, 1, 3});
  benchmark_transpose<2>({3, 3}, {1, 0});
  benchmark_transpose<3>({6, 5, 3}, {2, 1, 0});
  benchmark_transpose<4>({2, 3, 4, 5}, {3, 1, 0, 2});
}
