#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

#include "stridewise/dims.hpp"

namespace stridewise {

/// The addresses of a layout in row-major order: a sized forward range that outlives the layout.
class AddressRange {
 public:
  class iterator {
   public:
    using iterator_concept = std::forward_iterator_tag;
    using iterator_category = std::input_iterator_tag;
    using value_type = std::int64_t;
    using difference_type = std::int64_t;

    iterator() = default;

    std::int64_t operator*() const { return address_; }
    iterator& operator++() {
      --remaining_;
      if (--remaining_in_row_ > 0) [[likely]] {
        address_ += step_;
      } else if (remaining_ > 0) {
        remaining_in_row_ = range_->extents_.back();
        address_ = range_->get_row_start_address(range_->size_ - remaining_);
      }
      return *this;
    }
    iterator operator++(int) {
      const iterator before = *this;
      ++*this;
      return before;
    }
    friend bool operator==(const iterator& a, const iterator& b) {
      return a.remaining_ == b.remaining_;
    }

   private:
    friend class AddressRange;
    explicit iterator(const AddressRange& range)
        : range_(&range),
          address_(range.offset_),
          step_(range.strides_.back()),
          remaining_in_row_(range.extents_.back()),
          remaining_(range.size_) {}

    // No index is kept, so an iterator lives in registers and copies cheaply at any rank.
    const AddressRange* range_ = nullptr;
    std::int64_t address_ = 0;
    std::int64_t step_ = 0;
    std::int64_t remaining_in_row_ = 0;
    std::int64_t remaining_ = 0;
  };

  iterator begin() const { return iterator(*this); }
  iterator end() const { return {}; }
  std::int64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  friend class Layout;
  /// From the fields of a valid layout of rank 1 or more.
  AddressRange(Dims extents, Dims strides, std::int64_t offset, std::int64_t size)
      : extents_(std::move(extents)), strides_(std::move(strides)), offset_(offset), size_(size) {}

  std::int64_t get_row_start_address(std::int64_t position) const {
    std::int64_t row = position / extents_.back();
    std::int64_t address = offset_;
    for (std::size_t axis = extents_.size() - 2; axis > 0; --axis) {
      address += row % extents_[axis] * strides_[axis];
      row /= extents_[axis];
    }
    return address + row * strides_[0];
  }

  Dims extents_;
  Dims strides_;
  std::int64_t offset_;
  std::int64_t size_;
};

}  // namespace stridewise
