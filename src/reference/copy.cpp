#include "stridewise/reference/copy.hpp"

#include <algorithm>
#include <vector>

#include "reference/exact.hpp"

namespace stridewise::reference {

Result<void> copy(std::span<std::byte> destination, const Layout& destination_layout,
                  std::span<const std::byte> source, const Layout& source_layout,
                  std::int64_t item_size) {
  constexpr std::string_view operation_name = "copy";
  if (item_size < 1) return errors::below_minimum(operation_name, "the item size", item_size, 1);
  if (destination_layout.shape() != source_layout.shape()) {
    return errors::different_shapes(operation_name, destination_layout.extents(),
                                    source_layout.extents());
  }
  const auto destination_bytes = get_required_bytes(operation_name, destination_layout, item_size);
  if (!destination_bytes) return destination_bytes.error();
  const auto source_bytes = get_required_bytes(operation_name, source_layout, item_size);
  if (!source_bytes) return source_bytes.error();
  if (*destination_bytes > std::ssize(destination)) {
    return errors::buffer_too_small("destination", *destination_bytes, destination.size());
  }
  if (*source_bytes > std::ssize(source)) {
    return errors::buffer_too_small("source", *source_bytes, source.size());
  }

  const auto make_self_overlap_error = [&] {
    return errors::destination_self_overlap(
        destination_layout.extents(), destination_layout.strides(), destination_layout.offset());
  };
  // More elements than addresses implies a duplicate, and there may be too many to enumerate.
  if (destination_layout.element_count() > destination_layout.required_size())
    return make_self_overlap_error();
  const auto to = destination_layout.addresses();
  if (!to) return to.error();
  std::vector<std::int64_t> sorted = *to;
  std::ranges::sort(sorted);
  if (std::ranges::adjacent_find(sorted) != sorted.end()) return make_self_overlap_error();

  const auto from = source_layout.addresses();
  std::vector<std::byte> items(from->size() * item_size);
  for (std::size_t i = 0; i < from->size(); ++i) {
    std::copy_n(&source[(*from)[i] * item_size], item_size, &items[i * item_size]);
  }
  for (std::size_t i = 0; i < to->size(); ++i) {
    std::copy_n(&items[i * item_size], item_size, &destination[(*to)[i] * item_size]);
  }
  return {};
}

}  // namespace stridewise::reference
