#include "oracle/adapter/elements.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

namespace stridewise::oracle {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Odd, so that it has an inverse modulo every power of two.
constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15U;
constexpr std::uint64_t inverse_multiplier = 0xf1de83e19937733dU;
static_assert(multiplier * inverse_multiplier == 1);

constexpr std::size_t guard_bytes = 256;
constexpr int guard_value = 0xa5;

/// Calls `function` with the size as a constant where that is common, so that loops compile
/// tightly.
void dispatch_on_size(std::size_t size, auto&& function) {
  switch (size) {
    case 1: return function(std::integral_constant<std::size_t, 1>());
    case 2: return function(std::integral_constant<std::size_t, 2>());
    case 4: return function(std::integral_constant<std::size_t, 4>());
    case 8: return function(std::integral_constant<std::size_t, 8>());
    default: return function(size);
  }
}

/// Each further word of a long item is multiplied once more.
void encode_bits(std::uint64_t value, std::byte* item, auto size) {
  std::uint64_t word = value + 1;
  for (std::size_t offset = 0; offset < size; offset += sizeof word) {
    word *= multiplier;
    std::memcpy(item + offset, &word, std::min<std::size_t>(size - offset, sizeof word));
  }
}

std::uint64_t decode_bits(const std::byte* item, auto size) {
  std::uint64_t word = 0;
  const std::size_t first = std::min<std::size_t>(size, sizeof word);
  std::memcpy(&word, item, first);
  const std::uint64_t value =
      (word * inverse_multiplier - 1) & (~std::uint64_t{0} >> (64 - 8 * first));
  for (std::size_t offset = first; offset < size; offset += sizeof word) {
    word *= multiplier;
    const std::size_t length = std::min<std::size_t>(size - offset, sizeof word);
    if (std::memcmp(item + offset, &word, length) != 0) return ~std::uint64_t{0};
  }
  return value;
}

template <class Real>
void encode_float(std::int64_t value, std::byte* item) {
  const auto real = static_cast<Real>(value);
  std::memcpy(item, &real, sizeof real);
}

template <class Real>
std::uint64_t decode_float(const std::byte* item) {
  Real real = 0;
  std::memcpy(&real, item, sizeof real);
  const std::uint64_t value = real >= 0 && real < 0x1p62 ? static_cast<std::uint64_t>(real) : 0;
  return static_cast<Real>(value) == real ? value : ~std::uint64_t{0};
}

}  // namespace

void ElementCodec::encode(std::int64_t value, std::byte* item) const {
  if (!floating) return encode_bits(value, item, size);
  (size == sizeof(float) ? encode_float<float> : encode_float<double>)(value, item);
}

void ElementCodec::fill(std::span<std::byte> items) const {
  const std::size_t period = std::min<std::size_t>(items.size() / size, modulus);
  std::byte* const first = items.data();
  if (floating) {
    for (std::size_t i = 0; i < period; ++i) encode(static_cast<std::int64_t>(i), first + i * size);
  } else {
    dispatch_on_size(size, [&](auto n) {
      for (std::size_t i = 0; i < period; ++i) encode_bits(i, first + i * n, n);
    });
  }
  for (std::size_t filled_bytes = period * size; filled_bytes < items.size(); filled_bytes *= 2) {
    std::memcpy(first + filled_bytes, first, std::min(filled_bytes, items.size() - filled_bytes));
  }
}

std::vector<std::int64_t> ElementCodec::decode(std::span<const std::byte> items) const {
  std::vector<std::int64_t> values(items.size() / size);
  const auto decode_with = [&](auto n, auto get) {
    const auto max_value = static_cast<std::uint64_t>(modulus);
    const std::byte* item = items.data();
    for (std::int64_t& value : values) {
      const std::uint64_t bits = get(item);
      value = bits <= max_value ? static_cast<std::int64_t>(bits) : -1;
      item += n;
    }
  };
  if (floating) {
    decode_with(size, size == sizeof(float) ? decode_float<float> : decode_float<double>);
  } else {
    dispatch_on_size(size, [&](auto n) {
      decode_with(n, [n](const std::byte* item) { return decode_bits(item, n); });
    });
  }
  return values;
}

GuardedBuffer::GuardedBuffer(std::size_t size, bool guarded)
    : size_(size),
      guard_(guarded ? guard_bytes : 0),
      memory_(static_cast<std::byte*>(std::malloc(std::max<std::size_t>(size + 2 * guard_, 1)))) {
  if (!memory_) throw AllocationError{size};
  std::memset(memory_.get(), guard_value, guard_);
  std::memset(memory_.get() + guard_ + size_, guard_value, guard_);
}

bool GuardedBuffer::guards_are_intact() const {
  const std::byte* front = memory_.get();
  return guard_ == 0 ||
         (*front == std::byte{guard_value} && std::memcmp(front, front + 1, guard_ - 1) == 0 &&
          std::memcmp(front, front + guard_ + size_, guard_) == 0);
}

}  // namespace stridewise::oracle
