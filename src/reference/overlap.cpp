#include "stridewise/reference/overlap.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "reference/exact.hpp"

namespace stridewise::reference {
namespace {

struct Element {
  std::int64_t address;
  std::int64_t position;  ///< In row-major order.
  auto operator<=>(const Element&) const = default;
};

/// Every element by increasing address, or `std::nullopt` if there are more than the budget allows.
std::optional<std::vector<Element>> list_sorted_elements(const Layout& layout, WorkBudget budget) {
  if (layout.element_count() > std::min(budget.steps, max_listed)) return std::nullopt;
  const auto addresses = layout.addresses();
  std::vector<Element> list;
  list.reserve(addresses->size());
  for (const std::int64_t address : *addresses) list.push_back({address, std::ssize(list)});
  std::ranges::sort(list);
  return list;
}

Dims unravel_index(const Layout& layout, const Element& element) {
  Dims index(layout.rank());
  std::int64_t position = element.position;
  for (std::size_t i = layout.rank(); i-- > 0; position /= layout.extents()[i]) {
    index[i] = position % layout.extents()[i];
  }
  return index;
}

}  // namespace

Result<Overlap> find_overlap(const Layout& a, std::int64_t a_item_size, const Layout& b,
                             std::int64_t b_item_size, WorkBudget budget) {
  constexpr std::string_view operation_name = "overlap";
  if (const std::int64_t size = std::min(a_item_size, b_item_size); size < 1) {
    return errors::below_minimum(operation_name,
                                 size == a_item_size ? "a_item_size" : "b_item_size", size, 1);
  }
  if (auto bytes = get_required_bytes(operation_name, a, a_item_size); !bytes) return bytes.error();
  if (auto bytes = get_required_bytes(operation_name, b, b_item_size); !bytes) return bytes.error();
  if (a.is_empty() || b.is_empty()) return Overlap{Answer::no};
  const auto from_a = list_sorted_elements(a, budget);
  const auto from_b = list_sorted_elements(b, budget);
  if (!from_a || !from_b) return Overlap{Answer::undecided};

  // Merges both lists, skipping whichever element ends before the other begins. No product exceeds
  // the required bytes, which fit int64.
  auto x = from_a->begin();
  auto y = from_b->begin();
  while (x != from_a->end() && y != from_b->end()) {
    if ((x->address + 1) * a_item_size <= y->address * b_item_size) {
      ++x;
    } else if ((y->address + 1) * b_item_size <= x->address * a_item_size) {
      ++y;
    } else {
      return Overlap{Answer::yes, unravel_index(a, *x), unravel_index(b, *y)};
    }
  }
  return Overlap{Answer::no};
}

Overlap find_self_overlap(const Layout& layout, WorkBudget budget) {
  if (layout.is_empty()) return {Answer::no};
  const auto list = list_sorted_elements(layout, budget);
  if (!list) return {Answer::undecided};
  const auto duplicate = std::ranges::adjacent_find(*list, {}, &Element::address);
  if (duplicate == list->end()) return {Answer::no};
  return {Answer::yes, unravel_index(layout, duplicate[0]), unravel_index(layout, duplicate[1])};
}

FoundIndex find_index(const Layout& layout, std::int64_t address, WorkBudget budget) {
  if (layout.is_empty()) return {Answer::no};
  const auto list = list_sorted_elements(layout, budget);
  if (!list) return {Answer::undecided};
  const auto found = std::ranges::find(*list, address, &Element::address);
  if (found == list->end()) return {Answer::no};
  return {Answer::yes, unravel_index(layout, *found)};
}

}  // namespace stridewise::reference
