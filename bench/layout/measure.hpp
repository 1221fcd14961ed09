#pragma once

#include <benchmark/benchmark.h>

#include <string>

namespace stridewise::bench {

/// Registers the benchmark "job/library", which times `call(given...)`.
template <class Call, class... Arguments>
void measure(const std::string& name, Call call, const Arguments&... initial_arguments) {
  benchmark::RegisterBenchmark(
      name.c_str(), [call, ... arguments = initial_arguments](benchmark::State& state) mutable {
        for ([[maybe_unused]] auto iteration : state) {
          (benchmark::DoNotOptimize(&arguments), ...);
          auto result = call(arguments...);
          benchmark::DoNotOptimize(&result);
        }
      });
}

}  // namespace stridewise::bench
