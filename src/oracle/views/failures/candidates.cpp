#include "oracle/views/failures/candidates.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "generate/step_fields.hpp"
#include "oracle/views/cases/adapt.hpp"

namespace stridewise::oracle {
namespace {

/// Candidate replacements for `value`. A huge value stays near a power of two, since its exact
/// value rarely matters, and keeps its sign, since a sign change is likely to trigger another bug.
std::vector<std::int64_t> get_integer_candidates(std::int64_t value) {
  const std::int64_t sign = value < 0 ? -1 : 1;
  const std::uint64_t size = magnitude(value);
  std::vector<std::int64_t> values = {sign, 2 * sign, 3 * sign};
  if (size > (1U << 20U)) {
    for (const int bits : {3, 8, 16, 30, 31, 32, 61, 62}) {
      values.push_back(sign * (std::int64_t{1} << bits));
      values.push_back(sign * ((std::int64_t{1} << bits) + (bits == 31 ? -1 : 1)));
    }
    return values;
  }
  values.insert(values.begin(), 0);
  if (value < 0) values.insert(values.end(), {1, 2, -value});
  for (std::uint64_t delta = size > 3 ? std::bit_floor(size) : 0; delta > 0; delta /= 2) {
    values.push_back(value - sign * static_cast<std::int64_t>(delta));
  }
  std::erase(values, value);
  return values;
}

void for_each_step(auto& test_case, auto&& visit) {
  for (auto& step : test_case.ops) visit(step);
  for (auto& step : test_case.source) visit(step);
}

/// The `as_strided` steps, which come first in their chains.
void for_each_as_strided(Case& test_case, auto&& visit) {
  for_each_step(test_case, [&](Step& step) {
    if (auto* strided = std::get_if<op::AsStrided>(&step)) visit(*strided);
  });
}

/// Makes the steps of a chain fit a first view that has lost one of its `rank` axes.
void remove_axis(Chain& chain, std::int64_t removed_axis, std::int64_t rank) {
  for (Step& step : chain) {
    if (auto* order = std::get_if<op::Permute>(&step)) {
      auto* found = std::ranges::find(order->axes, removed_axis);
      if (found == order->axes.end()) return;
      const std::int64_t index = found - order->axes.begin();
      order->axes.erase_at(index);
      for (std::int64_t& axis : order->axes) axis -= axis > removed_axis ? 1 : 0;
      removed_axis = index;
      continue;
    }
    for_each_integer(step, [&](Role role, std::int64_t& axis) {
      if (role == Role::axis && axis > removed_axis) --axis;
    });
    for_each_list(step, [&](Role /*role*/, Dims& list) {
      if (removed_axis < rank && std::ssize(list) >= rank)
        list.erase_at(list.size() - rank + removed_axis);
    });
    if (auto* indexing = std::get_if<op::Index>(&step)) {
      if (removed_axis < std::ssize(indexing->items)) indexing->items.erase_at(removed_axis);
    }
  }
}

/// Changes an extent, and with it the strides that step over the whole axis.
void resize_axis(op::AsStrided& strided, std::size_t axis, std::int64_t extent) {
  if (axis >= strided.shape.size() || strided.shape.size() != strided.strides.size()) return;
  const std::int64_t step = strided.strides[axis];
  if (magnitude(step) < int32_max && strided.shape[axis] < int32_max && step != 0 &&
      strided.shape[axis] > extent && extent > 0) {
    const std::int64_t axis_span = std::abs(step) * strided.shape[axis];
    for (std::int64_t& stride : strided.strides) {
      if (stride != step && stride % axis_span == 0) stride = stride / strided.shape[axis] * extent;
    }
  }
  strided.shape[axis] = extent;
}

class Candidates {
 public:
  Candidates(const EvaluatedCase& evaluated, const Capabilities& capabilities)
      : evaluated_(evaluated), test_case_(evaluated.test_case), capabilities_(capabilities) {}

  std::vector<Case> list() && {
    if (test_case_.index) add_candidate().index.reset();
    shorten_chain(&Case::ops, evaluated_.view);
    shorten_chain(&Case::source, evaluated_.source);
    tighten_base();
    drop_axes();
    resize_equal_values();
    divide_common_factors();
    edit_lists();
    edit_optionals();
    edit_integers();
    for (const std::int64_t size : capabilities_.itemsizes)
      cases_.push_back(with_itemsize(test_case_, size));
    return std::move(cases_);
  }

 private:
  Case& add_candidate() { return cases_.emplace_back(test_case_); }

  void shorten_chain(Chain Case::* member, const ChainTrace& trace) {
    const Chain& chain = test_case_.*member;
    const auto without_first = [&](std::ptrdiff_t count) {
      return Chain(chain.begin() + count, chain.end());
    };
    for (std::ptrdiff_t k = std::ssize(chain) - (trace.error() ? 1 : 0); k > 0; --k) {
      const reference::Layout& layout = trace.states()[k].layout;
      if (test_case_.source.empty()) {  // A fresh base in place of the first steps.
        Case& rebased = add_candidate();
        rebased.shape = layout.extents();
        rebased.ops = without_first(k);
      }
      if (k > 1) {
        Chain& collapsed = add_candidate().*member = without_first(k - 1);
        collapsed[0] = as_strided(layout.extents(), layout.strides(), layout.offset());
      }
    }
    for (std::ptrdiff_t k = 0; k < std::ssize(chain); ++k) {
      Chain& shorter = add_candidate().*member;
      shorter.erase(shorter.begin() + k);
      if (member == &Case::source && k < std::ssize(test_case_.ops)) {
        Case both = cases_.back();
        both.ops.erase(both.ops.begin() + k);
        cases_.push_back(std::move(both));
      }
    }
  }

  /// Moves the views that `as_strided` makes down to address 0, and cuts the base off after them.
  void tighten_base() {
    std::vector<const reference::Layout*> strided_layouts;
    for (const auto& [chain, trace] :
         {std::pair{&test_case_.ops, &evaluated_.view}, {&test_case_.source, &evaluated_.source}}) {
      if (chain->empty() || !is<op::AsStrided>(chain->front())) continue;
      const reference::Layout& strided = trace->states()[1].layout;
      if (!strided.is_empty() && (chain->size() > 1 || !trace->error()))
        strided_layouts.push_back(&strided);
    }
    if (strided_layouts.empty()) return;
    const std::int64_t lowest =
        std::min(*strided_layouts[0]->lowest_address(), *strided_layouts.back()->lowest_address());
    const std::int64_t end =
        std::max(strided_layouts[0]->required_size(), strided_layouts.back()->required_size());
    for (const std::int64_t shift : {lowest, std::int64_t{0}}) {
      Case& tight = add_candidate();
      tight.shape = pad_to_supported_rank({end - shift}, capabilities_);
      for_each_as_strided(tight, [&](op::AsStrided& strided) {
        strided.offset -= strided.offset < shift ? 0 : shift;
      });
    }
  }

  void drop_axes() {
    const bool starts_with_as_strided =
        !test_case_.ops.empty() && is<op::AsStrided>(test_case_.ops[0]);
    const std::int64_t rank =
        std::ssize(starts_with_as_strided ? std::get<op::AsStrided>(test_case_.ops[0]).shape
                                          : test_case_.shape);
    for (std::int64_t axis = 0; axis < rank; ++axis) {
      Case& lower = add_candidate();
      if (!starts_with_as_strided) lower.shape.erase_at(axis);
      remove_axis(lower.ops, axis, rank);
      remove_axis(lower.source, axis, rank);
    }
    if (test_case_.shape.empty()) add_candidate().shape = {2};
    for (const std::int64_t axis : {0, 1, 2}) {  // Equal axes may have to stay equal.
      Case& same = add_candidate();
      if (same.shape.empty()) same.shape = {2};
      for_each_number(same, [&](Role role, std::int64_t& number) {
        if (role == Role::axis) number = axis;
      });
    }
  }

  /// Equal numbers often have to stay equal.
  void resize_equal_values() {
    if (!test_case_.ops.empty() && is<op::AsStrided>(test_case_.ops[0])) {
      const Dims& shape = std::get<op::AsStrided>(test_case_.ops[0]).shape;
      for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        for (const std::int64_t extent : get_integer_candidates(shape[axis])) {
          for_each_as_strided(add_candidate(),
                              [&](op::AsStrided& strided) { resize_axis(strided, axis, extent); });
        }
      }
    }
    std::set<std::int64_t> numbers(test_case_.shape.begin(), test_case_.shape.end());
    for (const std::int64_t extent : evaluated_.view.layout().extents()) numbers.insert(extent);
    for (const std::int64_t stride : evaluated_.view.layout().strides()) numbers.insert(stride);
    for (const std::int64_t original : numbers) {
      for (const std::int64_t value : get_integer_candidates(original)) {
        if (original > 8 && value >= 0) {  // So do their differences.
          for_each_number(add_candidate(), [&](Role /*role*/, std::int64_t& number) {
            if (number > original - 4 && number - original < 4) number -= original - value;
          });
        }
        for_each_number(add_candidate(), [&](Role role, std::int64_t& number) {
          if (number == original && role != Role::axis && (original > 1 || role == Role::shape))
            number = value;
        });
      }
    }
  }

  /// Takes one factor out of the base and out of a shape that must have as many elements.
  void divide_common_factors() {
    if (test_case_.ops.empty()) return;
    for_each_list(test_case_.ops.back(), [&](Role role, const Dims& list) {
      for (std::size_t i = 0; role == Role::shape && i < test_case_.shape.size(); ++i) {
        for (std::size_t j = 0; j < list.size(); ++j) {
          const std::int64_t common = list[j] > 1 ? std::gcd(test_case_.shape[i], list[j]) : 1;
          for (const std::int64_t factor : {common, std::int64_t{2}, std::int64_t{3}}) {
            if (factor == 1 || common % factor != 0) continue;
            Case& divided = add_candidate();
            divided.shape[i] /= factor;
            for_each_list(divided.ops.back(), [&](Role other, Dims& same) {
              if (other == role) same[j] /= factor;
            });
          }
        }
      }
    });
  }

  static void for_each_number(Case& test_case, auto&& visit) {
    for (std::int64_t& extent : test_case.shape) visit(Role::shape, extent);
    for_each_step(test_case, [&](Step& step) { for_each_integer(step, visit); });
    if (!test_case.index) return;
    for (std::int64_t& position : *test_case.index) visit(Role::index, position);
  }

  /// Adds a candidate for each field that `visit_fields` visits and each value from `get_edits`.
  void edit_each(auto&& visit_fields, auto&& get_edits) {
    Case edited = test_case_;
    visit_fields(edited, [&](Role role, auto& field) {
      const auto original = field;
      for (const auto& value : get_edits(role, original)) {
        field = value;
        cases_.push_back(edited);
      }
      field = original;
    });
  }

  template <class T>
  static auto make_field_visitor() {
    return [](Case& test_case, auto&& visit) {
      if constexpr (std::is_same_v<T, Dims>) visit(Role::shape, test_case.shape);
      for_each_step(test_case, [&](Step& step) {
        for_each_field(step, [&](Field field, auto& value) {
          if constexpr (field_is<decltype(value), T>) visit(field.role, value);
        });
      });
    };
  }

  void edit_lists() {
    edit_each(make_field_visitor<Dims>(), [&](Role role, const Dims& list) {
      std::vector<Dims> edits;
      for (std::size_t i = 0; i < list.size(); ++i) {
        edits.emplace_back(list).erase_at(i);
        if (role != Role::shape || i == 0 || list[i] < 2 || list[i - 1] < 2) continue;
        Dims& merged = edits.emplace_back(edits.back());
        merged[i - 1] = volume({list[i - 1], list[i]});
      }
      if (role == Role::shape) edits.push_back(evaluated_.view.layout().extents());
      return edits;
    });
    edit_each(make_field_visitor<IndexItems>(), [](Role /*role*/, const IndexItems& items) {
      std::vector<IndexItems> edits;
      for (std::size_t i = 0; i < items.size(); ++i) {
        edits.emplace_back(items).erase_at(i);
        edits.emplace_back(items)[i] = Range{};
        if (!std::holds_alternative<Range>(items[i])) continue;
        for (const auto part : {&Range::start, &Range::stop, &Range::step}) {
          (std::get<Range>(edits.emplace_back(items)[i]).*part).reset();
        }
      }
      return edits;
    });
  }

  void edit_optionals() {
    using Optional = std::optional<std::int64_t>;
    edit_each(make_field_visitor<Optional>(), [](Role /*role*/, const Optional& value) {
      return std::vector<Optional>(value ? 1 : 0);
    });
  }

  void edit_integers() {
    // Adding one of these to a number that counts from the end makes it count from the front.
    std::set<std::int64_t> ranks;
    std::set<std::int64_t> extents;
    for (const ViewState& state : evaluated_.view.states()) {
      ranks.insert(std::ssize(state.layout.extents()));
      extents.insert(state.layout.extents().begin(), state.layout.extents().end());
    }
    edit_each([](Case& test_case, auto&& visit) { for_each_number(test_case, visit); },
              [&](Role role, std::int64_t value) {
                std::vector<std::int64_t> values = get_integer_candidates(value);
                if (value >= 0) return values;
                for (const std::int64_t count : role == Role::axis ? ranks : extents) {
                  if (value + count >= 0) values.push_back(value + count);
                }
                return values;
              });
  }

  const EvaluatedCase& evaluated_;
  const Case& test_case_;
  const Capabilities& capabilities_;
  std::vector<Case> cases_;
};

}  // namespace

Case with_itemsize(Case test_case, std::int64_t itemsize) {
  test_case.itemsize = itemsize;
  test_case.modulus = get_modulus(itemsize);
  return test_case;
}

std::vector<Case> list_candidates(const EvaluatedCase& evaluated,
                                  const Capabilities& capabilities) {
  return Candidates(evaluated, capabilities).list();
}

}  // namespace stridewise::oracle
