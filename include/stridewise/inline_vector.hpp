#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

namespace stridewise {

/// A vector that allocates nothing while it has at most `InlineCapacity` elements.
template <class T, std::size_t InlineCapacity = 8>
class InlineVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  InlineVector() {
    if constexpr (copies_full_buffer) std::memset(inline_, 0, sizeof inline_);
  }
  InlineVector(std::initializer_list<T> values) : InlineVector(values.begin(), values.end()) {}
  explicit InlineVector(std::size_t count, T value = T{}) : InlineVector() { resize(count, value); }

  template <std::forward_iterator Iterator>
  InlineVector(Iterator first, Iterator last) : InlineVector() {
    const auto count = static_cast<std::size_t>(std::distance(first, last));
    reserve(count);
    std::uninitialized_copy(first, last, data_);
    size_ = count;
  }

  /// From a std::vector, std::array or std::span of the same elements.
  template <class Container>
    requires std::is_same_v<typename Container::value_type, T>
  InlineVector(const Container& values) : InlineVector(values.begin(), values.end()) {}

  InlineVector(const InlineVector& other) { copy_from(other); }
  InlineVector(InlineVector&& other) noexcept { move_from(other); }
  InlineVector& operator=(const InlineVector& other) {
    if (this != &other) copy_from(other);
    return *this;
  }
  InlineVector& operator=(InlineVector&& other) noexcept {
    if (this != &other) move_from(other);
    return *this;
  }
  ~InlineVector() { release(); }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::size_t i) { return data_[i]; }
  const T& operator[](std::size_t i) const { return data_[i]; }
  T& front() { return data_[0]; }
  const T& front() const { return data_[0]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }

  void reserve(std::size_t count) {
    if (count > InlineCapacity && count > capacity_) [[unlikely]] {
      grow(count);
    }
  }
  void resize(std::size_t count, T value = T{}) {
    reserve(count);
    if (count > size_) std::uninitialized_fill(end(), data_ + count, value);
    size_ = count;
  }
  /// The caller must write every new element. Saves the call of memset that `resize` compiles to.
  void resize_for_overwrite(std::size_t count) {
    reserve(count);
    size_ = count;
  }
  void clear() { size_ = 0; }
  void push_back(T value) {
    const std::size_t size = size_;
    reserve(size + 1);
    std::construct_at(data_ + size, value);
    size_ = size + 1;
  }
  void pop_back() { --size_; }
  // These two shift by swapping, since a plain shift would be compiled to a call of memmove.
  void insert_at(std::size_t position, T value) {
    for (T *slot = begin() + position, *last = end(); slot != last; ++slot) std::swap(*slot, value);
    push_back(value);
  }
  void erase_at(std::size_t position) {
    T value = data_[--size_];
    for (T* slot = end(); slot != begin() + position;) std::swap(*--slot, value);
  }

  friend bool operator==(const InlineVector& a, const InlineVector& b) {
    if (a.size_ != b.size_) return false;
    for (std::size_t i = 0; i < a.size_; ++i) {
      if (!(a[i] == b[i])) return false;
    }
    return true;
  }

 private:
  /// A fixed-size copy of the whole inline buffer is faster than a loop or a memcpy call.
  static constexpr bool copies_full_buffer = sizeof(T) * InlineCapacity <= 64;

  T* get_inline_data() { return reinterpret_cast<T*>(inline_); }
  bool is_on_heap() const { return data_ != reinterpret_cast<const T*>(inline_); }

  void copy_from(const InlineVector& other) {
    if (other.is_on_heap()) [[unlikely]] {
      copy_from_heap(other);
    } else {
      copy_from_inline(other);
    }
  }
  void copy_from_inline(const InlineVector& other) {
    const std::size_t bytes = copies_full_buffer ? sizeof inline_ : other.size_ * sizeof(T);
    std::memcpy(static_cast<void*>(data_), other.inline_, bytes);
    size_ = other.size_;
  }
  [[gnu::noinline, gnu::cold]] void copy_from_heap(const InlineVector& other) {
    size_ = 0;
    if constexpr (copies_full_buffer) std::memset(inline_, 0, sizeof inline_);
    reserve(other.size_);
    std::uninitialized_copy(other.begin(), other.end(), data_);
    size_ = other.size_;
  }
  void move_from(InlineVector& other) {
    if (other.is_on_heap()) [[unlikely]] {
      move_from_heap(other);
    } else {
      copy_from_inline(other);
    }
  }
  [[gnu::noinline, gnu::cold]] void move_from_heap(InlineVector& other) {
    release();
    data_ = std::exchange(other.data_, other.get_inline_data());
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, InlineCapacity);
  }
  [[gnu::noinline, gnu::cold]] void grow(std::size_t count) {
    const std::size_t capacity = std::max(count, 2 * capacity_);
    T* heap = std::allocator<T>().allocate(capacity);
    std::uninitialized_copy(begin(), end(), heap);
    release();
    data_ = heap;
    capacity_ = capacity;
  }
  void release() {
    if (is_on_heap()) [[unlikely]] {
      std::allocator<T>().deallocate(data_, capacity_);
    }
  }

  alignas(T) std::byte inline_[sizeof(T) * InlineCapacity];
  T* data_ = get_inline_data();
  std::size_t size_ = 0;
  std::size_t capacity_ = InlineCapacity;
};

}  // namespace stridewise
