#include <algorithm>
#include <numeric>

#include "tests/oracle/fault_injection/fake_library.hpp"

namespace stridewise::fault_injection {
namespace {

using oracle::Description;
using oracle::Query;
namespace queries = oracle::queries;

Fault make_metadata_fault(std::string name, std::string signature,
                          void (*inject)(const Layout&, Description&)) {
  return {.name = std::move(name), .signature = std::move(signature), .describe = inject};
}

/// A fast path of one query, taken when `guard` holds.
Fault make_fast_path_fault(Query query, std::string name, std::string signature,
                           bool (*guard)(const Transfer&), void (*path)(Transfer&)) {
  return {.name = std::move(name), .signature = std::move(signature), .transfer = [=](Transfer& t) {
            if (t.query.index() == query.index() && !t.to.is_empty() && guard(t)) path(t);
          }};
}

void copy_as_block(Transfer& t) {
  std::iota(t.to_offsets.begin(), t.to_offsets.end(), t.to_offsets[0]);
  if (!oracle::is<queries::Write>(t.query))
    std::iota(t.from_offsets.begin(), t.from_offsets.end(), t.from_offsets[0]);
}
void skip_last_element(Transfer& t) { t.to_offsets.pop_back(); }
void copy_without_buffer(Transfer& t) { t.reads_first = false; }

bool is_transposed(const Transfer& t) {
  return t.from.rank() == 2 && t.from.is_f_contiguous() && !t.from.is_c_contiguous();
}
std::int64_t get_row_length(const Transfer& t) {
  return t.to.is_scalar() ? 1 : t.to.extents().back();
}
std::size_t count_loops(const Layout& layout) { return (layout | coalesce())->rank(); }

std::vector<Fault> list_metadata_faults() {
  return {
      make_metadata_fault("an offset breaks contiguity", "contiguity:wrong:contiguous",
                          [](const Layout& layout, Description& d) {
                            if (layout.offset() != 0 && !layout.is_empty()) d.c_contiguous = false;
                          }),
      make_metadata_fault("a unit axis's stride counts", "contiguity:wrong:contiguous",
                          [](const Layout& layout, Description& d) {
                            if (!layout.is_empty())
                              d.c_contiguous = layout.strides() ==
                                               Layout::row_major(layout.extents())->strides();
                          }),
      make_metadata_fault(
          "dense counts as contiguous", "contiguity:wrong:scattered",
          [](const Layout& layout, Description& d) { d.c_contiguous = layout.is_dense(); }),
      make_metadata_fault("an empty view is not F-contiguous", "contiguity:wrong:empty+contiguous",
                          [](const Layout& layout, Description& d) {
                            if (layout.is_empty()) d.f_contiguous = false;
                          }),
      make_metadata_fault("an empty view needs one element", "required_size:wrong:empty",
                          [](const Layout& layout, Description& d) {
                            d.required_size = std::max<std::int64_t>(layout.required_size(), 1);
                          }),
  };
}

std::vector<Fault> list_fast_path_faults() {
  using T = const Transfer&;
  return {
      make_fast_path_fault(
          queries::Read(), "a blocked transpose ignores the pitch", "read:wrong",
          [](T t) {
            return t.from.rank() == 2 && t.from.strides()[0] == 1 &&
                   t.from.strides()[1] > t.to.extents()[0] &&
                   std::ranges::min(t.to.extents()) >= 16;
          },
          skip_last_element),
      make_fast_path_fault(
          queries::Read(), "three planes of bytes lose their tail", "read:wrong:itemsize_1",
          [](T t) {
            return t.itemsize == 1 && t.from.rank() == 3 && get_row_length(t) == 3 &&
                   t.from.strides()[1] == 1 && t.to.extents()[1] >= 16;
          },
          skip_last_element),
      make_fast_path_fault(
          queries::Copy(), "a transposed destination loses a tile's last row",
          "copy:wrong:itemsize_4",
          [](T t) {
            return t.itemsize == 4 && t.to.rank() == 2 && t.to.is_f_contiguous() &&
                   t.to.extents()[0] == 15 && get_row_length(t) > 8;
          },
          skip_last_element),
      make_fast_path_fault(
          queries::Copy(), "equal strides are copied as a block", "copy:wrong",
          [](T t) { return t.to.strides() == t.from.strides(); }, copy_as_block),
      make_fast_path_fault(
          queries::Copy(), "there is no temporary", "copy:wrong:overlapping_copy",
          [](T /*t*/) { return true; }, copy_without_buffer),
      make_fast_path_fault(
          queries::Copy(), "only equal offsets count as overlap", "copy:wrong:overlapping_copy",
          [](T t) { return t.to.offset() != t.from.offset(); }, copy_without_buffer),
      make_fast_path_fault(
          queries::Copy(), "a long forward copy has no temporary",
          "copy:wrong:overlapping_copy+large",
          [](T t) { return t.to.element_count() > 4096 && t.to.is_c_contiguous(); },
          copy_without_buffer),
      make_fast_path_fault(
          queries::Write(), "a unit last stride is filled as a block", "write:wrong",
          [](T t) { return t.to.rank() > 1 && t.to.strides().back() == 1; }, copy_as_block),
      make_fast_path_fault(
          queries::Read(), "a dense view is read as a block", "read:wrong",
          [](T t) { return t.from.is_dense(); }, copy_as_block),
      make_fast_path_fault(
          queries::Read(), "half of each 8-byte item is moved", "read:wrong:itemsize_8",
          [](T t) { return t.itemsize == 8 && !t.from.is_c_contiguous(); },
          [](Transfer& t) { t.bytes_moved = 4; }),
      make_fast_path_fault(
          queries::Write(), "2-byte items are filled as bytes", "write:wrong:itemsize_2",
          [](T t) { return t.itemsize == 2; }, [](Transfer& t) { t.bytes_moved = 1; }),
      make_fast_path_fault(
          queries::Read(), "there are only six loops", "read:wrong:high_rank",
          [](T t) { return count_loops(t.from) > 6; }, skip_last_element),
      make_fast_path_fault(
          queries::Copy(), "there are only eight loops", "copy:wrong:high_rank",
          [](T t) { return count_loops(t.from) > 8; }, skip_last_element),
      make_fast_path_fault(
          queries::Read(), "threads lose a remainder", "read:wrong:large",
          [](T t) {
            return t.to.element_count() > 8192 && t.to.element_count() % 4 != 0 &&
                   !t.from.is_c_contiguous();
          },
          skip_last_element),
      make_fast_path_fault(
          queries::Read(), "one row past a tile of 32 is lost", "read:wrong:large",
          [](T t) {
            return is_transposed(t) && t.to.extents()[0] == 33 && get_row_length(t) >= 32;
          },
          skip_last_element),
      make_fast_path_fault(
          queries::Read(), "a tile of 64 bytes is one short", "read:wrong:large+itemsize_1",
          [](T t) {
            return is_transposed(t) && t.itemsize == 1 && get_row_length(t) % 64 == 63 &&
                   t.to.extents()[0] >= 64;
          },
          skip_last_element),
      make_fast_path_fault(
          queries::Copy(), "whole tiles of 16 lose their corner", "copy:wrong:itemsize_2",
          [](T t) {
            return is_transposed(t) && t.itemsize == 2 && get_row_length(t) % 16 == 0 &&
                   t.to.extents()[0] % 16 == 0;
          },
          skip_last_element),
      make_fast_path_fault(
          queries::Read(), "a reversed row of 129 loses its tail", "read:wrong:negative_strides",
          [](T t) { return get_row_length(t) == 129 && t.from.strides().back() == -1; },
          skip_last_element),
  };
}

}  // namespace

std::vector<Fault> list_data_faults() {
  std::vector<Fault> faults = list_metadata_faults();
  std::ranges::copy(list_fast_path_faults(), std::back_inserter(faults));
  faults.push_back({.name = "intersecting ranges count as overlap",
                    .signature = "overlap:wrong",
                    .overlap = [](const Layout& a, const Layout& b) {
                      return !a.is_empty() && !b.is_empty() &&
                             a.lowest_address() <= b.highest_address() &&
                             b.lowest_address() <= a.highest_address();
                    }});
  return faults;
}

}  // namespace stridewise::fault_injection
