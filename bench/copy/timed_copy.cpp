// The functions that run.py calls through ctypes. They repeat the copy themselves, so that Python's
// call overhead does not dominate a small copy.

#include <oneapi/tbb/parallel_for.h>

#include <cstring>
#include <iostream>
#include <string_view>

#include "copy/tuned_copy.hpp"
#include "properties/copy/supported_kernels.hpp"
#include "stridewise/copy.hpp"

namespace {

/// `kernels` is null for the best target, which is timed through the public `copy`.
stridewise::copy_internal::Tuning tuning;

struct View {
  std::byte* buffer;
  std::size_t buffer_size;
  std::size_t rank;
  const std::int64_t* extents;
  const std::int64_t* strides;
  std::int64_t offset;

  stridewise::Layout make_layout() const {
    return stridewise::Layout::strided({extents, extents + rank}, {strides, strides + rank}, offset)
        .value();
  }
};

}  // namespace

extern "C" {

/// Selects the SIMD target `name`, or the best one for "". Returns its name, or null if
/// unsupported.
STRIDEWISE_API const char* select_target(const char* name) {
  const auto& targets = stridewise::properties::get_supported_kernels();
  for (const auto* kernels : targets) {
    if (*name != '\0' && std::string_view(name) != kernels->target) continue;
    tuning.kernels = kernels == targets.front() ? nullptr : kernels;
    return kernels->target;
  }
  std::cerr << "unsupported SIMD target " << name << "; supported targets:";
  for (const auto* kernels : targets) std::cerr << ' ' << kernels->target;
  std::cerr << '\n';
  return nullptr;
}

STRIDEWISE_API bool repeat_copy(const View* to, const View* from, std::int64_t item_size,
                                unsigned threads, std::int64_t repeats) {
  const stridewise::Layout to_layout = to->make_layout();
  const stridewise::Layout from_layout = from->make_layout();
  const std::span destination(to->buffer, to->buffer_size);
  const std::span<const std::byte> source(from->buffer, from->buffer_size);
  for (std::int64_t i = 0; i < repeats; ++i) {
    const auto copied =
        tuning.kernels
            ? copy(destination, to_layout, source, from_layout, item_size, {threads}, tuning)
            : copy(destination, to_layout, source, from_layout, item_size, {threads});
    if (!copied) {
      std::cerr << to_string(copied.error()) << '\n';
      return false;
    }
  }
  return true;
}

STRIDEWISE_API void repeat_memcpy(std::byte* to, const std::byte* from, std::size_t size,
                                  unsigned threads, std::int64_t repeats) {
  // Like Stridewise, use threads only above `bytes_per_thread`.
  const bool is_parallel =
      threads > 1 && std::cmp_greater_equal(size / threads, tuning.bytes_per_thread);
  const auto copy_part = [&](unsigned i) {
    const std::size_t first = size * i / threads;
    std::memcpy(to + first, from + first, size * (i + 1) / threads - first);
  };
  for (std::int64_t i = 0; i < repeats; ++i) {
    if (is_parallel) {
      tbb::parallel_for(0U, threads, copy_part, tbb::static_partitioner());
    } else {
      std::memcpy(to, from, size);
    }
    asm volatile("" ::: "memory");
  }
}

}  // extern "C"
