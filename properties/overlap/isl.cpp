// A "no" has no witness, and the reference cannot enumerate a large layout, so it is tested against
// isl.

#include <isl/ctx.h>
#include <isl/set.h>

#include <format>
#include <memory>

#include "properties/harness/law.hpp"
#include "properties/overlap/checks.hpp"

namespace stridewise::properties::overlap {
namespace {

/// The index of one element as unknowns, in isl's notation.
struct Element {
  std::string unknowns;
  std::string bounds = "true";
  std::string address;

  Element(const Layout& layout, char name) : address(std::to_string(layout.offset())) {
    for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
      unknowns += std::format("{}{}{}", axis == 0 ? "" : ", ", name, axis);
      bounds += std::format(" and 0 <= {}{} < {}", name, axis, layout.extents()[axis]);
      address += std::format(" + {}*{}{}", layout.strides()[axis], name, axis);
    }
  }
};

Answer query_isl(const Element& x, const Element& y, const std::string& condition) {
  static const std::unique_ptr<isl_ctx, void (*)(isl_ctx*)> context(isl_ctx_alloc(), isl_ctx_free);
  const std::string text = std::format("{{ [{}, {}] : {} and {} and {} }}", x.unknowns, y.unknowns,
                                       x.bounds, y.bounds, condition);
  isl_set* const set = isl_set_read_from_str(context.get(), text.c_str());
  const isl_bool empty = isl_set_is_empty(set);
  isl_set_free(set);
  require(empty != isl_bool_error, "isl answers");
  return empty == isl_bool_true ? Answer::no : Answer::yes;
}

/// Runs a law that returns the agreed answer, and requires that neither answer is rare.
void for_both_answers(int runs, Answer (*law)(ChoiceSource&)) {
  int run_count = 0;
  int no_count = 0;
  for_all(
      [&](ChoiceSource& choices) {
        no_count += law(choices) == Answer::no ? 1 : 0;
        ++run_count;
      },
      runs);
  EXPECT_GT(no_count, run_count / 5);
  EXPECT_GT(run_count - no_count, run_count / 5);
}

TEST(Overlap, AgreesWithIsl) {
  for_both_answers(400, [](ChoiceSource& choices) {
    const LayoutPair pair = generate_close_pair(choices, {4, choices.pick({14, 20, 28})});
    log_value("pair", pair);
    const Element x(pair.a, 'x');
    const Element y(pair.b, 'y');
    const Answer answer = query_overlap(pair);
    require(answer == query_isl(x, y,
                                std::format("-{0} < {0}*({1}) - {2}*({3}) < {2}", pair.a_item_size,
                                            x.address, pair.b_item_size, y.address)),
            "isl gives the same answer");
    return answer;
  });
}

TEST(SelfOverlap, AgreesWithIsl) {
  for_both_answers(200, [](ChoiceSource& choices) {
    const Layout layout =
        generate_hard_layout(choices, {4, choices.pick({24, 36})}, std::int64_t{1} << 62);
    log_value("layout", layout);
    const Element x(layout, 'x');
    const Element y(layout, 'y');
    const Answer answer = query_overlap(layout);
    require(answer == query_isl(x, y,
                                std::format("{} = {} and {} << {}", x.address, y.address,
                                            x.unknowns, y.unknowns)),
            "isl gives the same answer");
    return answer;
  });
}

}  // namespace
}  // namespace stridewise::properties::overlap
