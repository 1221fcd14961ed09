// The queries, overlap included.

#include "c_api/marshalling.hpp"
#include "core/errors.hpp"
#include "stridewise/overlap.hpp"

using namespace stridewise;
using namespace stridewise::c_api;

namespace {

static_assert(STRIDEWISE_DEFAULT_STEPS == WorkBudget{}.steps);
static_assert(STRIDEWISE_YES == static_cast<int>(Answer::yes) &&
              STRIDEWISE_UNDECIDED == static_cast<int>(Answer::undecided));

/// Calls `find`, which returns a Result<Overlap>, and writes that.
template <class Find>
stridewise_status call_and_store_overlap(stridewise_overlap* result, Find find) {
  return call_and_get_status([&]() -> Result<void> {
    stridewise_overlap& overlap = require_non_null(result, "result");
    const Result<Overlap> found = find();
    if (!found) return found.error();
    overlap.answer = static_cast<stridewise_answer>(found->answer);
    write_result(found->first, overlap.first);
    write_result(found->second, overlap.second);
    return {};
  });
}

}  // namespace

stridewise_status stridewise_describe(const stridewise_layout* layout,
                                      stridewise_properties* result) {
  return call_and_get_status([&]() -> Result<void> {
    stridewise_properties& properties = require_non_null(result, "result");
    const Layout checked = read_layout(layout);
    write_result(checked.memory_order(), properties.memory_order);
    properties.element_count = checked.element_count();
    properties.lowest_address = checked.lowest_address().value_or(-1);
    properties.highest_address = checked.highest_address().value_or(-1);
    properties.required_size = checked.required_size();
    properties.is_c_contiguous = checked.is_c_contiguous();
    properties.is_f_contiguous = checked.is_f_contiguous();
    properties.is_dense = checked.is_dense();
    properties.strides_descend = checked.strides_descend();
    return {};
  });
}

stridewise_status stridewise_check_fits(const stridewise_layout* layout, int64_t storage_size) {
  return call_and_get_status([&] { return read_layout(layout).check_fits(storage_size); });
}

stridewise_status stridewise_address(const stridewise_layout* layout, const int64_t* index,
                                     size_t count, int64_t* result) {
  return call_and_store_result(
      result, [&] { return read_layout(layout).address(read_dims(index, count, "index")); });
}

stridewise_status stridewise_addresses(const stridewise_layout* layout, int64_t* results,
                                       size_t capacity) {
  return call_and_get_status([&]() -> Result<void> {
    const std::span<int64_t> output = make_span(results, capacity, "results");
    const AddressRange addresses = read_layout(layout).addresses();
    if (std::cmp_less(capacity, addresses.size())) {
      return errors::storage_too_small("addresses", addresses.size(), std::ssize(output));
    }
    std::ranges::copy(addresses, output.begin());
    return {};
  });
}

stridewise_status stridewise_equivalent(const stridewise_layout* a, const stridewise_layout* b,
                                        bool* result) {
  return call_and_store_result(
      result, [&] { return Result<bool>(equivalent(read_layout(a, "a"), read_layout(b, "b"))); });
}

stridewise_status stridewise_to_string(const stridewise_layout* layout, char* text,
                                       size_t capacity) {
  return call_and_get_status([&]() -> Result<void> {
    require_non_null(text, "text");
    const std::string formatted = to_string(read_layout(layout));
    if (capacity <= formatted.size()) {
      return errors::storage_too_small("to_string", std::ssize(formatted) + 1,
                                       static_cast<int64_t>(capacity));
    }
    std::copy_n(formatted.c_str(), formatted.size() + 1, text);
    return {};
  });
}

stridewise_status stridewise_find_overlap(const stridewise_layout* a, int64_t a_item_size,
                                          const stridewise_layout* b, int64_t b_item_size,
                                          int64_t steps, stridewise_overlap* result) {
  return call_and_store_overlap(result, [&] {
    return find_overlap(read_layout(a, "a"), a_item_size, read_layout(b, "b"), b_item_size,
                        {steps});
  });
}

stridewise_status stridewise_find_self_overlap(const stridewise_layout* layout, int64_t steps,
                                               stridewise_overlap* result) {
  return call_and_store_overlap(result,
                                [&] { return find_self_overlap(read_layout(layout), {steps}); });
}

stridewise_status stridewise_find_index(const stridewise_layout* layout, int64_t address,
                                        int64_t steps, stridewise_overlap* result) {
  return call_and_store_overlap(result, [&] {
    FoundIndex found = find_index(read_layout(layout), address, {steps});
    return Overlap{found.answer, std::move(found.index)};
  });
}
