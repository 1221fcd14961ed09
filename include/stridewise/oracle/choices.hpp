#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <span>

#include "stridewise/export.hpp"

namespace stridewise::oracle {

/// The source of the generator's choices. 0 is always the simplest choice, so a source that shrinks
/// towards 0, or is exhausted, gives simple cases. Never take a choice in two arguments of one call
/// or operator: their evaluation order is unspecified.
class STRIDEWISE_API ChoiceSource {
 public:
  virtual ~ChoiceSource() = default;

  /// A number from 0 to `max_value`.
  virtual std::uint64_t next_uint(std::uint64_t max_value) = 0;

  /// An index into a list of `count` entries, which must not be 0.
  std::size_t next_index(std::size_t count) { return next_uint(count - 1); }

  std::int64_t next_in_range(std::int64_t low, std::int64_t high) {
    const auto first = static_cast<std::uint64_t>(low);
    return static_cast<std::int64_t>(first + next_uint(static_cast<std::uint64_t>(high) - first));
  }

  bool next_bool(std::size_t count) { return next_index(count) == count - 1; }

  template <class T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[next_index(options.size())];
  }

  auto pick(const auto& options) { return options[next_index(std::size(options))]; }
};

/// Pseudo-random choices, the same on every platform. The streams of a seed are independent.
class STRIDEWISE_API SeededChoiceSource final : public ChoiceSource {
 public:
  explicit SeededChoiceSource(std::uint64_t seed, std::uint64_t stream = 0);
  std::uint64_t next_uint(std::uint64_t max_value) override;

 private:
  std::uint64_t next();
  std::uint64_t state_;
};

/// Choices read from a fuzzer's input, in as few bytes as each needs; 0 once they run out.
class STRIDEWISE_API ByteChoiceSource final : public ChoiceSource {
 public:
  explicit ByteChoiceSource(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}
  std::uint64_t next_uint(std::uint64_t max_value) override;

 private:
  std::span<const std::uint8_t> bytes_;
};

}  // namespace stridewise::oracle
