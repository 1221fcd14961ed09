// Tests the reference and the optimized code against the model on every case of a small input
// space. With an argument N it checks every Nth layout of each shape.

#include <tbb/parallel_for_each.h>

#include <atomic>
#include <charconv>
#include <format>
#include <print>
#include <stdexcept>

#include "properties/exhaustive/input_space.hpp"
#include "properties/harness/agreement.hpp"
#include "stridewise/overlap.hpp"
#include "stridewise/reference/overlap.hpp"

namespace stridewise::properties {
namespace {

using namespace input_space;

/// The same layout in the model, the reference and the optimized code.
struct LayoutTriple {
  model::Layout modeled;
  reference::Layout exact;
  Layout fast;

  /// Chooses the offset so that the lowest address is `lowest`.
  LayoutTriple(const Dims& shape, const Dims& strides, std::int64_t lowest) {
    const model::Layout at_zero = *model::Layout::of(shape, order::Strides{strides});
    const std::int64_t offset = lowest + at_zero.address(Dims(shape.size())).value_or(0);
    modeled = model::Layout::strided(shape, strides, offset).value();
    exact = reference::Layout::strided(shape, strides, offset).value();
    fast = Layout::strided(shape, strides, offset).value();
  }

  friend std::string to_string(const LayoutTriple& triple) { return to_string(triple.fast); }
};

/// Counts cases, and throws at the first on which the three differ.
class Checker {
 public:
  std::int64_t get_case_count() const { return case_count_; }

  void check_orders(const Dims& shape) {
    for (const Order& order : list_orders(shape.size())) {
      compare(model::Layout::of(shape, order), reference::Layout::of(shape, order),
              Layout::of(shape, order),
              [&] { return to_canonical_string(shape) + " in " + to_string(order); });
    }
  }

  void check_operations(const LayoutTriple& layouts, const std::vector<Operation>& operations) {
    for (const Operation& operation : operations) {
      compare(layouts.modeled | operation, layouts.exact | operation, layouts.fast | operation,
              [&] { return to_string(layouts) + to_string(operation); });
    }
  }

  void check_addresses(const LayoutTriple& layouts, const std::vector<Dims>& indices) {
    for (const Dims& index : indices) {
      compare(layouts.modeled.address(index), layouts.exact.address(index),
              layouts.fast.address(index),
              [&] { return to_string(layouts) + ".address" + to_canonical_string(index); });
    }
  }

  void check_queries(const LayoutTriple& layouts) {
    const auto describe_call = [&](std::string_view name, auto... argument) {
      return [&layouts, name, argument...] {
        return to_string(layouts) + notation::call(name, {to_canonical_string(argument)...});
      };
    };
    for (const auto name : {find_mismatched_query(layouts.modeled, layouts.exact),
                            find_mismatched_query(layouts.modeled, layouts.fast)}) {
      if (!name.empty()) throw std::runtime_error(describe_call(name)());
    }
    ++case_count_;
    for (const std::int64_t axis : list_positions(layouts.fast.rank())) {
      record_case(are_axis_queries_equal(layouts.modeled, layouts.exact, axis) &&
                      are_axis_queries_equal(layouts.modeled, layouts.fast, axis),
                  describe_call("stride", axis));
    }
    const std::int64_t required = layouts.modeled.required_size();
    for (const std::int64_t size : make_range(required - 1, required)) {
      compare(layouts.modeled.check_fits(size), layouts.exact.check_fits(size),
              layouts.fast.check_fits(size), describe_call("check_fits", size));
    }
    for (const std::int64_t address : make_range(-1, required)) {
      record_case(is_correct(find_index(layouts.exact, address), layouts.modeled, address) &&
                      is_correct(find_index(layouts.fast, address), layouts.modeled, address),
                  describe_call("find_index", address));
    }
    record_case(is_correct(find_self_overlap(layouts.exact), layouts.modeled) &&
                    is_correct(find_self_overlap(layouts.fast), layouts.modeled),
                describe_call("find_self_overlap"));

    const Dims& shape = layouts.fast.extents();
    const Dims& strides = layouts.fast.strides();
    const std::int64_t below = layouts.fast.offset() - 1;
    compare(model::Layout::strided(shape, strides, below),
            reference::Layout::strided(shape, strides, below),
            Layout::strided(shape, strides, below),
            [&] { return notation::layout(shape, strides, below); });
  }

  void check_pair(const LayoutTriple& a, const LayoutTriple& b) {
    const auto describe_call = [&](std::string_view name) {
      return [&, name] { return std::format("{} of {} and {}", name, to_string(a), to_string(b)); };
    };
    const std::array modeled{a.modeled, b.modeled};
    const std::array exact{a.exact, b.exact};
    const std::array fast{a.fast, b.fast};
    compare(broadcast(modeled), broadcast(exact), broadcast(fast), describe_call("broadcast"));
    compare(coalesce(modeled), coalesce(exact), coalesce(fast), describe_call("coalesce"));
    for (const auto& [m, n] : {std::pair{1, 1}, {2, 3}, {4, 1}}) {
      record_case(is_correct(find_overlap(a.exact, m, b.exact, n), a.modeled, m, b.modeled, n) &&
                      is_correct(find_overlap(a.fast, m, b.fast, n), a.modeled, m, b.modeled, n),
                  describe_call("overlap"));
    }
  }

 private:
  void record_case(bool condition, const auto& describe) {
    if (!condition) throw std::runtime_error(describe());
    ++case_count_;
  }

  void compare(const auto& modeled, const auto& exact, const auto& fast, const auto& describe) {
    record_case(are_equivalent(modeled, exact) && are_equivalent(modeled, fast), [&] {
      return std::format("{}\n  model:     {}\n  reference: {}\n  optimized: {}", describe(),
                         to_canonical_string(modeled), to_canonical_string(exact),
                         to_canonical_string(fast));
    });
  }

  std::int64_t case_count_ = 0;
};

std::vector<Dims> list_strides(std::size_t rank) {
  return list_tuples(make_range(-max_input_stride, max_input_stride), rank);
}

/// The second operands for a layout below the maximum rank: every layout of rank 0 or 1, and some
/// of the same shape.
std::vector<LayoutTriple> list_second_operands(const Dims& shape) {
  std::vector<LayoutTriple> second_operands;
  for (const Dims& other : list_tuples_up_to(make_range(0, max_input_extent), 1)) {
    for (const Dims& strides : list_strides(other.size()))
      second_operands.emplace_back(other, strides, 1);
  }
  for (const Dims& strides : list_tuples({-2, -1, 0, 1, 3}, shape.size())) {
    second_operands.emplace_back(shape, strides, 1);
  }
  return second_operands;
}

/// Argument handling does not depend on strides, so at the maximum rank only a few strides get
/// every argument.
bool gets_every_argument(const Dims& strides) {
  return strides.size() < max_input_rank ||
         std::ranges::all_of(strides, [](std::int64_t s) { return s == 1 || s == -4; });
}

std::int64_t check_shape(const Dims& shape, std::size_t sample_interval) {
  Checker checker;
  checker.check_orders(shape);
  const auto modeled = model::Layout::of(shape);
  if (!modeled) return checker.get_case_count();

  const std::vector<Operation> all = list_operations(shape);
  const std::vector<Operation> deduplicated = deduplicate_operations(all, shape);
  const std::vector<Dims> indices = list_indices(shape);
  const bool low_rank = shape.size() < max_input_rank;
  const std::vector<LayoutTriple> second_operands =
      low_rank ? list_second_operands(shape) : std::vector<LayoutTriple>{};
  const std::vector<Dims> strides = list_strides(shape.size());
  // Vary the start with the shape, so that a sampled run does not always test the same strides.
  const std::size_t start = all.size() % std::min(sample_interval, strides.size());
  for (std::size_t i = start; i < strides.size(); i += sample_interval) {
    for (const std::int64_t lowest : make_range(0, low_rank ? 2 : 0)) {
      const LayoutTriple layout(shape, strides[i], lowest);
      const bool uses_all_arguments = lowest == 0 && gets_every_argument(strides[i]);
      checker.check_queries(layout);
      checker.check_operations(layout, uses_all_arguments ? all : deduplicated);
      if (uses_all_arguments) checker.check_addresses(layout, indices);
      for (const LayoutTriple& second_operand : second_operands)
        checker.check_pair(layout, second_operand);
    }
  }
  return checker.get_case_count();
}

int check_input_space(std::size_t sample_interval) {
  std::atomic<std::int64_t> case_count = 0;
  try {
    tbb::parallel_for_each(
        list_tuples_up_to(make_range(-1, max_input_extent), max_input_rank),
        [&](const Dims& shape) { case_count += check_shape(shape, sample_interval); });
  } catch (const std::exception& disagreement) {
    std::println("They disagree on {}", disagreement.what());
    return 1;
  }
  std::println("Model, reference and optimized code agree on {} cases.", case_count.load());
  return 0;
}

}  // namespace
}  // namespace stridewise::properties

int main(int argc, char** argv) {
  const std::string text = argc > 1 ? argv[1] : "1";
  std::size_t sample_interval = 0;
  const char* end = text.data() + text.size();
  if (argc > 2 || std::from_chars(text.data(), end, sample_interval).ptr != end ||
      sample_interval == 0) {
    std::println(stderr, "usage: {} [N]\nChecks every Nth layout; N is 1 by default.", argv[0]);
    return 2;
  }
  return stridewise::properties::check_input_space(sample_interval);
}
