// Construction and the operations.

#include "c_api/marshalling.hpp"

using namespace stridewise;
using namespace stridewise::c_api;

namespace {

Range read_range(const stridewise_range& range) {
  return {range.has_start ? std::optional(range.start) : std::nullopt,
          range.has_stop ? std::optional(range.stop) : std::nullopt, range.step};
}

IndexItem read_item(const stridewise_index_item& item) {
  switch (item.kind) {
    case STRIDEWISE_INTEGER: return item.integer;
    case STRIDEWISE_RANGE: return read_range(item.range);
    case STRIDEWISE_NEW_AXIS: return new_axis;
    case STRIDEWISE_ELLIPSIS: return ellipsis;
    default:
      throw_error({ErrorCode::bad_argument,
                   "index: item.kind (" + std::to_string(item.kind) + ") is not a valid kind"});
  }
}

IndexItems read_items(const stridewise_index_item* items, std::size_t count) {
  // The longest valid list drops `max_rank` axes, adds as many, and has an ellipsis.
  if (count > 2 * max_rank + 1) {
    throw_error({ErrorCode::bad_rank, "index: count (" + std::to_string(count) +
                                          ") is above the limit of " +
                                          std::to_string(2 * max_rank + 1)});
  }
  IndexItems converted;
  for (const stridewise_index_item& item : make_span(items, count, "items"))
    converted.push_back(read_item(item));
  return converted;
}

}  // namespace

stridewise_status stridewise_strided(const int64_t* extents, const int64_t* strides, size_t rank,
                                     int64_t offset, stridewise_layout* result) {
  return call_and_store_result(result, [&] {
    return Layout::strided(read_dims(extents, rank, "extents"), read_dims(strides, rank, "strides"),
                           offset);
  });
}

stridewise_status stridewise_row_major(const int64_t* extents, size_t rank,
                                       stridewise_layout* result) {
  return call_and_store_result(
      result, [&] { return Layout::row_major(read_dims(extents, rank, "extents")); });
}

stridewise_status stridewise_column_major(const int64_t* extents, size_t rank,
                                          stridewise_layout* result) {
  return call_and_store_result(
      result, [&] { return Layout::column_major(read_dims(extents, rank, "extents")); });
}

stridewise_status stridewise_batched_column_major(const int64_t* extents, size_t rank,
                                                  stridewise_layout* result) {
  return call_and_store_result(result, [&] {
    return Layout::of(read_dims(extents, rank, "extents"), order::BatchedColumnMajor{});
  });
}

stridewise_status stridewise_channels_last(const int64_t* extents, size_t rank,
                                           stridewise_layout* result) {
  return call_and_store_result(result, [&] {
    return Layout::of(read_dims(extents, rank, "extents"), order::ChannelsLast{});
  });
}

stridewise_status stridewise_padded_rows(const int64_t* extents, size_t rank, int64_t pitch,
                                         stridewise_layout* result) {
  return call_and_store_result(result, [&] {
    return Layout::of(read_dims(extents, rank, "extents"), order::PaddedRows{pitch});
  });
}

stridewise_status stridewise_axis_order(const int64_t* extents, const int64_t* axes, size_t rank,
                                        stridewise_layout* result) {
  return call_and_store_result(result, [&] {
    return Layout::of(read_dims(extents, rank, "extents"),
                      order::AxisOrder{read_dims(axes, rank, "axes")});
  });
}

stridewise_status stridewise_with_strides(const int64_t* extents, const int64_t* strides,
                                          size_t rank, stridewise_layout* result) {
  return call_and_store_result(result, [&] {
    return Layout::of(read_dims(extents, rank, "extents"),
                      order::Strides{read_dims(strides, rank, "strides")});
  });
}

stridewise_status stridewise_as_strided(const stridewise_layout* layout, const int64_t* extents,
                                        const int64_t* strides, size_t rank, int64_t offset,
                                        stridewise_layout* result) {
  return call_and_store_result(result, [&] {
    return read_layout(layout) | as_strided(read_dims(extents, rank, "extents"),
                                            read_dims(strides, rank, "strides"), offset);
  });
}

stridewise_status stridewise_permute(const stridewise_layout* layout, const int64_t* axes,
                                     size_t count, stridewise_layout* result) {
  return call_and_store_result(
      result, [&] { return read_layout(layout) | permute(read_dims(axes, count, "axes")); });
}

stridewise_status stridewise_transpose(const stridewise_layout* layout, int64_t axis0,
                                       int64_t axis1, stridewise_layout* result) {
  return call_and_store_result(result,
                               [&] { return read_layout(layout) | transpose(axis0, axis1); });
}

stridewise_status stridewise_move_axis(const stridewise_layout* layout, int64_t source,
                                       int64_t destination, stridewise_layout* result) {
  return call_and_store_result(
      result, [&] { return read_layout(layout) | move_axis(source, destination); });
}

stridewise_status stridewise_slice(const stridewise_layout* layout, int64_t axis,
                                   stridewise_range range, stridewise_layout* result) {
  return call_and_store_result(
      result, [&] { return read_layout(layout) | slice(axis, read_range(range)); });
}

stridewise_status stridewise_select(const stridewise_layout* layout, int64_t axis, int64_t index,
                                    stridewise_layout* result) {
  return call_and_store_result(
      result, [&] { return read_layout(layout) | stridewise::select(axis, index); });
}

stridewise_status stridewise_flip(const stridewise_layout* layout, int64_t axis,
                                  stridewise_layout* result) {
  return call_and_store_result(result, [&] { return read_layout(layout) | flip(axis); });
}

stridewise_status stridewise_index(const stridewise_layout* layout,
                                   const stridewise_index_item* items, size_t count,
                                   stridewise_layout* result) {
  return call_and_store_result(
      result, [&] { return read_layout(layout) | stridewise::index(read_items(items, count)); });
}

stridewise_status stridewise_squeeze(const stridewise_layout* layout, int64_t axis,
                                     stridewise_layout* result) {
  return call_and_store_result(result, [&] { return read_layout(layout) | squeeze(axis); });
}

stridewise_status stridewise_squeeze_all(const stridewise_layout* layout,
                                         stridewise_layout* result) {
  return call_and_store_result(result, [&] { return read_layout(layout) | squeeze(); });
}

stridewise_status stridewise_unsqueeze(const stridewise_layout* layout, int64_t axis,
                                       stridewise_layout* result) {
  return call_and_store_result(result, [&] { return read_layout(layout) | unsqueeze(axis); });
}

stridewise_status stridewise_broadcast_to(const stridewise_layout* layout, const int64_t* extents,
                                          size_t rank, stridewise_layout* result) {
  return call_and_store_result(result, [&] {
    return read_layout(layout) | broadcast_to(read_dims(extents, rank, "extents"));
  });
}

stridewise_status stridewise_broadcast_with(const stridewise_layout* layout, const int64_t* extents,
                                            size_t rank, stridewise_layout* result) {
  return call_and_store_result(result, [&] {
    return read_layout(layout) | broadcast_with(read_dims(extents, rank, "extents"));
  });
}

stridewise_status stridewise_view(const stridewise_layout* layout, const int64_t* extents,
                                  size_t rank, stridewise_layout* result) {
  return call_and_store_result(
      result, [&] { return read_layout(layout) | view(read_dims(extents, rank, "extents")); });
}

stridewise_status stridewise_flatten(const stridewise_layout* layout, int64_t first_axis,
                                     int64_t last_axis, stridewise_layout* result) {
  return call_and_store_result(
      result, [&] { return read_layout(layout) | flatten(first_axis, last_axis); });
}

stridewise_status stridewise_unflatten(const stridewise_layout* layout, int64_t axis,
                                       const int64_t* extents, size_t count,
                                       stridewise_layout* result) {
  return call_and_store_result(result, [&] {
    return read_layout(layout) | unflatten(axis, read_dims(extents, count, "extents"));
  });
}

stridewise_status stridewise_diagonal(const stridewise_layout* layout, int64_t axis0, int64_t axis1,
                                      int64_t offset, stridewise_layout* result) {
  return call_and_store_result(
      result, [&] { return read_layout(layout) | diagonal(axis0, axis1, offset); });
}

stridewise_status stridewise_unfold(const stridewise_layout* layout, int64_t axis, int64_t size,
                                    int64_t step, stridewise_layout* result) {
  return call_and_store_result(result,
                               [&] { return read_layout(layout) | unfold(axis, size, step); });
}

stridewise_status stridewise_reinterpret(const stridewise_layout* layout, int64_t from_size,
                                         int64_t to_size, stridewise_layout* result) {
  return call_and_store_result(
      result, [&] { return read_layout(layout) | reinterpret(from_size, to_size); });
}

stridewise_status stridewise_broadcast(const stridewise_layout* layouts, size_t count,
                                       stridewise_layout* results) {
  return call_and_store_result(
      results, [&] { return broadcast(read_layouts(layouts, count, "layouts")); }, count,
      "results");
}

stridewise_status stridewise_coalesce(const stridewise_layout* layouts, size_t count,
                                      stridewise_layout* results) {
  return call_and_store_result(
      results, [&] { return coalesce(read_layouts(layouts, count, "layouts")); }, count, "results");
}

stridewise_status stridewise_inverse_permutation(const int64_t* axes, size_t count,
                                                 int64_t* results) {
  return call_and_store_result(
      results, [&] { return inverse_permutation(read_dims(axes, count, "axes")); }, count,
      "results");
}
