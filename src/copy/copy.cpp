// The entry points: validation, then dispatch to the disjoint or the overlapping copy.

#include "stridewise/copy.hpp"

#include <new>
#include <optional>
#include <ostream>

#include "copy/aliasing.hpp"
#include "copy/parallel.hpp"
#include "copy/plan.hpp"
#include "copy/tuned_copy.hpp"
#include "core/errors.hpp"

namespace stridewise {
namespace copy_internal {
namespace {

/// Compares the shapes and computes both `required_size()` in one pass, since that is a large part
/// of a tiny copy's time. Returns std::nullopt if the shapes differ, `item_size` < 1 or a size
/// overflows.
[[gnu::always_inline]] inline std::optional<BufferSizes> get_required_bytes(
    const Layout& destination, const Layout& source, std::int64_t item_size) {
  const std::size_t rank = source.rank();
  if (item_size < 1 || destination.rank() != rank) return std::nullopt;
  // Unsigned, since an empty layout's strides are arbitrary and may overflow.
  std::uint64_t last_destination = destination.offset();
  std::uint64_t last_source = source.offset();
  bool is_empty = false;
  for (std::size_t i = 0; i < rank; ++i) {
    const std::uint64_t extent = source.extents()[i];
    if (destination.extents()[i] != source.extents()[i]) return std::nullopt;
    is_empty |= extent == 0;
    last_destination += (extent - 1) * std::max<std::int64_t>(destination.strides()[i], 0);
    last_source += (extent - 1) * std::max<std::int64_t>(source.strides()[i], 0);
  }
  BufferSizes bytes = {0, 0};
  if (is_empty) return bytes;
  if (__builtin_mul_overflow(static_cast<std::int64_t>(last_destination + 1), item_size,
                             &bytes.destination) ||
      __builtin_mul_overflow(static_cast<std::int64_t>(last_source + 1), item_size,
                             &bytes.source)) {
    return std::nullopt;
  }
  return bytes;
}

/// The error for arguments for which `get_required_bytes` returned std::nullopt.
[[gnu::cold]] Error make_layout_error(const Layout& destination, const Layout& source,
                                      std::int64_t item_size) {
  if (item_size < 1) return errors::below_minimum("copy", "the item size", item_size, 1);
  if (destination.shape() != source.shape()) {
    return errors::different_shapes("copy", destination.extents(), source.extents());
  }
  const Layout& too_large =
      destination.required_size() > INT64_MAX / item_size ? destination : source;
  return errors::too_many_bytes("copy", too_large.required_size(), item_size);
}

/// The message fits std::string's inline storage, so this does not allocate.
Error make_out_of_memory_error() { return {ErrorCode::out_of_memory, "out of memory"}; }

/// A CopyPlan is built without buffers, so its spans may exceed any address space. Such a plan gets
/// plain loops, so that the other strategies can add a window or a cache line to an offset without
/// overflow.
bool exceeds_address_space(const LoopNest& nest) {
  constexpr std::int64_t address_space_bytes = std::int64_t{1} << 56;
  return get_span(nest.loops, nest.item_bytes, &Loop::source_stride).size() > address_space_bytes ||
         get_span(nest.loops, nest.item_bytes, &Loop::destination_stride).size() >
             address_space_bytes;
}

struct Buffers {
  std::span<std::byte> destination;
  std::span<const std::byte> source;

  Byte* destination_data() const { return reinterpret_cast<Byte*>(destination.data()); }
  const Byte* source_data() const { return reinterpret_cast<const Byte*>(source.data()); }

  bool is_large_enough(BufferSizes bytes) const {
    return std::cmp_less_equal(bytes.destination, destination.size()) &&
           std::cmp_less_equal(bytes.source, source.size());
  }
  Error make_size_error(BufferSizes bytes) const {
    return std::cmp_less(destination.size(), bytes.destination)
               ? errors::buffer_too_small("destination", bytes.destination, destination.size())
               : errors::buffer_too_small("source", bytes.source, source.size());
  }

  bool are_disjoint(BufferSizes bytes) const {
    return !std::less<>()(source_data(), destination_data() + bytes.destination) ||
           !std::less<>()(destination_data(), source_data() + bytes.source);
  }
  bool has_overlap(BufferSizes bytes, const LoopNest& nest) const {
    return !are_disjoint(bytes) && spans_overlap(nest, destination_data(), source_data());
  }
};

/// The fast path for a small matrix whose source rows are not contiguous: `make_loop_nest` would
/// simplify nothing and take as long as the copy. Returns false, with nothing written, for any
/// other copy or if a cheap validity test fails.
[[gnu::always_inline]] inline bool copy_small_matrix(Buffers buffers, const Layout& destination,
                                                     const Layout& source, std::int64_t item_size,
                                                     const Tuning& tuning) {
  if (source.rank() != 2 || source.strides()[1] == 1) return false;
  const std::optional<BufferSizes> bytes = get_required_bytes(destination, source, item_size);
  if (!bytes || !buffers.is_large_enough(*bytes) || !buffers.are_disjoint(*bytes)) return false;
  if (source.extents()[0] < 2 || source.extents()[1] < 2) return false;
  if (bytes->destination >= tuning.small_copy_bytes) return false;
  LoopNest nest = {item_size, source.offset() * item_size, destination.offset() * item_size,
                   LoopList()};
  const auto add_loop = [&](std::size_t i) {
    nest.loops.push_back({source.extents()[i], source.strides()[i] * item_size,
                          destination.strides()[i] * item_size});
  };
  add_loop(1);
  add_loop(0);
  if (!is_destination_non_overlapping(nest)) return false;
  run_small_copy(nest, buffers.destination_data(), buffers.source_data(), tuning);
  return true;
}

/// Inlined into both callers, so that `default_tuning` is a compile-time constant in one of them.
[[gnu::always_inline]] inline Result<void> copy_general(std::span<std::byte> destination,
                                                        const Layout& destination_layout,
                                                        std::span<const std::byte> source,
                                                        const Layout& source_layout,
                                                        std::int64_t item_size, CopyOptions options,
                                                        const Tuning& tuning) try {
  const std::optional<BufferSizes> bytes =
      get_required_bytes(destination_layout, source_layout, item_size);
  if (!bytes) return make_layout_error(destination_layout, source_layout, item_size);
  const Buffers buffers = {destination, source};
  if (!buffers.is_large_enough(*bytes)) return buffers.make_size_error(*bytes);
  if (bytes->destination == 0) return {};

  const LoopNest nest = make_loop_nest(destination_layout, source_layout, item_size);
  if (!is_destination_non_overlapping(nest)) [[unlikely]] {
    if (Result<void> checked = check_no_self_overlap(destination_layout, tuning); !checked)
      return checked;
  }
  if (buffers.has_overlap(*bytes, nest)) {
    return copy_overlapping(nest, buffers.destination_data(), buffers.source_data(),
                            options.threads, tuning);
  }
  copy_disjoint(nest, buffers.destination_data(), buffers.source_data(), options.threads, tuning);
  return {};
} catch (const std::bad_alloc&) {
  return make_out_of_memory_error();
}

/// Not inlined, so that `copy_small_matrix` does not pay for this function's prologue.
[[gnu::noinline]] Result<void> copy_with_default_tuning(std::span<std::byte> destination,
                                                        const Layout& destination_layout,
                                                        std::span<const std::byte> source,
                                                        const Layout& source_layout,
                                                        std::int64_t item_size,
                                                        CopyOptions options) {
  return copy_general(destination, destination_layout, source, source_layout, item_size, options,
                      default_tuning);
}

}  // namespace

Result<void> copy(std::span<std::byte> destination, const Layout& destination_layout,
                  std::span<const std::byte> source, const Layout& source_layout,
                  std::int64_t item_size, CopyOptions options, const Tuning& tuning) {
  if (copy_small_matrix({destination, source}, destination_layout, source_layout, item_size,
                        tuning))
    return {};
  return copy_general(destination, destination_layout, source, source_layout, item_size, options,
                      tuning);
}

Result<void> PreparedCopy::initialize(const Layout& destination_layout, const Layout& source_layout,
                                      std::int64_t item_size, const Tuning& tuning) {
  const std::optional<BufferSizes> bytes =
      get_required_bytes(destination_layout, source_layout, item_size);
  if (!bytes) return make_layout_error(destination_layout, source_layout, item_size);
  if (bytes->destination == 0) return {};
  sizes_ = *bytes;
  tuning_ = tuning;
  nest_ = make_loop_nest(destination_layout, source_layout, item_size);
  if (!is_destination_non_overlapping(nest_)) {
    if (Result<void> checked = check_no_self_overlap(destination_layout, tuning); !checked)
      return checked;
  }
  if (!nest_.loops.empty() && exceeds_address_space(nest_)) {
    plan_.emplace(PlaneStrategy::select_for_small_copy(nest_, get_kernels(tuning)));
  } else {
    plan_.emplace(nest_, get_byte_count(nest_), tuning);
  }
  return {};
}

Result<void> PreparedCopy::run(std::span<std::byte> destination, std::span<const std::byte> source,
                               CopyOptions options) const try {
  const Buffers buffers = {destination, source};
  if (!buffers.is_large_enough(sizes_)) return buffers.make_size_error(sizes_);
  if (!plan_) return {};
  if (buffers.has_overlap(sizes_, nest_)) {
    return copy_overlapping(nest_, buffers.destination_data(), buffers.source_data(),
                            options.threads, tuning_);
  }
  if (should_parallelize(nest_, options.threads, tuning_)) {
    copy_in_parallel(nest_, buffers.destination_data(), buffers.source_data(), options.threads,
                     tuning_);
  } else {
    plan_->run(nest_, buffers.destination_data(), buffers.source_data());
  }
  return {};
} catch (const std::bad_alloc&) {
  return make_out_of_memory_error();
}

Result<void> PreparedCopy::run_part(std::span<std::byte> destination,
                                    std::span<const std::byte> source, CopyPart part) const {
  if (part.index < 0 || part.index >= part.count)
    return errors::part_out_of_range(part.index, part.count);
  const Buffers buffers = {destination, source};
  if (!buffers.is_large_enough(sizes_)) return buffers.make_size_error(sizes_);
  if (!plan_) return {};
  if (buffers.has_overlap(sizes_, nest_)) {
    return Error{ErrorCode::bad_argument,
                 "copy: the buffers overlap, so the plan cannot run in parts"};
  }
  copy_part(nest_, buffers.destination_data(), buffers.source_data(), part, tuning_);
  return {};
}

Result<PreparedCopyPtr> prepare_copy(const Layout& destination_layout, const Layout& source_layout,
                                     std::int64_t item_size, const Tuning& tuning) try {
  const auto prepared = std::make_shared<PreparedCopy>();
  const Result<void> initialized =
      prepared->initialize(destination_layout, source_layout, item_size, tuning);
  if (!initialized) return initialized.error();
  return PreparedCopyPtr(prepared);
} catch (const std::bad_alloc&) {
  return make_out_of_memory_error();
}

}  // namespace copy_internal

Result<void> copy(std::span<std::byte> destination, const Layout& destination_layout,
                  std::span<const std::byte> source, const Layout& source_layout,
                  std::int64_t item_size, CopyOptions options) {
  if (copy_internal::copy_small_matrix({destination, source}, destination_layout, source_layout,
                                       item_size, copy_internal::default_tuning))
    return {};
  return copy_internal::copy_with_default_tuning(destination, destination_layout, source,
                                                 source_layout, item_size, options);
}

struct CopyPlan::State : copy_internal::PreparedCopy {};

Result<CopyPlan> CopyPlan::of(const Layout& destination_layout, const Layout& source_layout,
                              std::int64_t item_size) try {
  const auto state = std::make_shared<State>();
  const Result<void> initialized = state->initialize(destination_layout, source_layout, item_size,
                                                     copy_internal::default_tuning);
  if (!initialized) return initialized.error();
  return CopyPlan(state);
} catch (const std::bad_alloc&) {
  return copy_internal::make_out_of_memory_error();
}

std::int64_t CopyPlan::destination_bytes() const { return state_->destination_bytes(); }

std::int64_t CopyPlan::source_bytes() const { return state_->source_bytes(); }

Result<void> CopyPlan::run(std::span<std::byte> destination, std::span<const std::byte> source,
                           CopyOptions options) const {
  return state_->run(destination, source, options);
}

Result<void> CopyPlan::run_part(std::span<std::byte> destination, std::span<const std::byte> source,
                                CopyPart part) const {
  return state_->run_part(destination, source, part);
}

std::string to_string(const CopyPlan& plan) { return to_string(*plan.state_); }

std::ostream& operator<<(std::ostream& out, const CopyPlan& plan) { return out << to_string(plan); }

}  // namespace stridewise
