// The parser of the notation, and `stridewise explain` on the input that it accepts.

#include "stridewise/oracle/expression.hpp"

#include "fuzz/harness/text.hpp"
#include "properties/harness/generators.hpp"

namespace stridewise::fuzz {
namespace {

using namespace oracle;

std::string format_expression(const Expression& expression) {
  const auto& [shape, strides, offset, steps, source] = expression;
  if (source)
    return to_string(
        Case{.shape = shape, .ops = steps, .query = queries::Copy(), .source = *source});
  std::string text = strides ? notation::layout(shape, *strides, offset) : to_string(shape);
  for (const Step& step : steps) text += to_string(step);
  return text;
}

bool check_expression(ChoiceSource& choices) {
  const reference::Layout base = generate_layout(choices, properties::generate_scale(choices));
  Expression expression{.shape = base.extents(), .steps = generate_chain(choices, base.extents())};
  if (choices.next_bool(2)) {
    expression.strides = base.strides();
    expression.offset = base.offset();
  } else if (choices.next_bool(4)) {
    expression.source = generate_chain(choices, base.extents());
  }
  const auto read =
      check_reader(choices, format_expression(expression), parse_expression, format_expression);
  if (read && choices.next_bool(4)) require_printable_message(explain(*read));
  return read.has_value();
}

const Target target("expression", check_expression);

}  // namespace
}  // namespace stridewise::fuzz
