#pragma once

// The entry points with an explicit Tuning, for tests and benchmarks. They share their
// implementation with the public ones, which use `default_tuning`.

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "copy/plan.hpp"
#include "copy/tuning.hpp"
#include "stridewise/copy.hpp"

namespace stridewise::copy_internal {

Result<void> copy(std::span<std::byte> destination, const Layout& destination_layout,
                  std::span<const std::byte> source, const Layout& source_layout,
                  std::int64_t item_size, CopyOptions options, const Tuning& tuning);

/// The minimum sizes of the two buffers in bytes; 0 for an empty copy.
struct BufferSizes {
  std::int64_t destination;
  std::int64_t source;
};

/// The implementation of CopyPlan, which documents the member functions.
class PreparedCopy {
 public:
  /// Validates the layouts and selects a strategy. Call it once. May throw std::bad_alloc.
  Result<void> initialize(const Layout& destination_layout, const Layout& source_layout,
                          std::int64_t item_size, const Tuning& tuning);

  std::int64_t destination_bytes() const { return sizes_.destination; }
  std::int64_t source_bytes() const { return sizes_.source; }

  Result<void> run(std::span<std::byte> destination, std::span<const std::byte> source,
                   CopyOptions options = {}) const;
  Result<void> run_part(std::span<std::byte> destination, std::span<const std::byte> source,
                        CopyPart part) const;

  friend std::string to_string(const PreparedCopy& prepared) {
    return prepared.plan_ ? prepared.plan_->describe(prepared.nest_) : "nothing to copy";
  }

 private:
  BufferSizes sizes_ = {0, 0};
  Tuning tuning_;
  LoopNest nest_ = {};
  /// std::nullopt for an empty copy.
  std::optional<Plan> plan_;
};

using PreparedCopyPtr = std::shared_ptr<const PreparedCopy>;

/// The counterpart of `CopyPlan::of`.
Result<PreparedCopyPtr> prepare_copy(const Layout& destination_layout, const Layout& source_layout,
                                     std::int64_t item_size, const Tuning& tuning);

}  // namespace stridewise::copy_internal
