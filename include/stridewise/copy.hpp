#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <type_traits>

#include "stridewise/export.hpp"
#include "stridewise/layout.hpp"

namespace stridewise {

struct CopyOptions {
  /// The maximum number of threads, or 0 for one on each CPU. Small copies use fewer.
  unsigned threads = 1;
};

/// Copies each element of `source` to the same index of `destination`, as if the whole source were
/// read first. Rejects a destination that maps two indices to one address. Writes nothing on an
/// error.
STRIDEWISE_API Result<void> copy(std::span<std::byte> destination, const Layout& destination_layout,
                                 std::span<const std::byte> source, const Layout& source_layout,
                                 std::int64_t item_size, CopyOptions options = {});

/// The same, for items of type T.
template <class T, std::size_t Size>
  requires std::is_trivially_copyable_v<T>
Result<void> copy(std::span<T, Size> destination, const Layout& destination_layout,
                  std::span<const std::type_identity_t<T>> source, const Layout& source_layout,
                  CopyOptions options = {}) {
  return copy(std::as_writable_bytes(destination), destination_layout, std::as_bytes(source),
              source_layout, sizeof(T), options);
}

/// Part `index` of a copy that is split into `count` parts of about equal size.
struct CopyPart {
  std::int64_t index = 0;
  std::int64_t count = 1;
};

/// A copy with validated layouts and a selected kernel; `run` validates only the buffers. A plan is
/// immutable, so any number of threads may run it concurrently.
class STRIDEWISE_API CopyPlan {
 public:
  static Result<CopyPlan> of(const Layout& destination_layout, const Layout& source_layout,
                             std::int64_t item_size);

  // Declared so that a move copies, and a moved-from plan stays valid.
  CopyPlan(const CopyPlan&) = default;
  CopyPlan& operator=(const CopyPlan&) = default;

  /// The minimum sizes of the two buffers.
  std::int64_t destination_bytes() const;
  std::int64_t source_bytes() const;

  /// Equivalent to `copy` with the plan's layouts.
  Result<void> run(std::span<std::byte> destination, std::span<const std::byte> source,
                   CopyOptions options = {}) const;

  /// Copies one part on the calling thread. The parts write disjoint bytes, and may run in any
  /// order or concurrently. Rejects buffers whose used ranges overlap.
  Result<void> run_part(std::span<std::byte> destination, std::span<const std::byte> source,
                        CopyPart part) const;

  /// A human-readable description of the loops and the kernel.
  friend STRIDEWISE_API std::string to_string(const CopyPlan& plan);

 private:
  struct State;
  explicit CopyPlan(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

STRIDEWISE_API std::ostream& operator<<(std::ostream& out, const CopyPlan& plan);

}  // namespace stridewise

template <>
struct std::formatter<stridewise::CopyPlan> : stridewise::ToStringFormatter {};
