#include "stridewise/oracle/expression.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <format>
#include <utility>

#include "core/join.hpp"
#include "generate/step_fields.hpp"
#include "oracle/text/text.hpp"

namespace stridewise::oracle {
namespace {

struct SyntaxError {
  std::size_t position;
  std::string cause;
};

struct Argument {
  std::size_t position;
  std::string keyword = {};
  std::variant<std::optional<std::int64_t>, Dims> value = {};
};

void assign(auto& field, std::string_view name, const Argument& argument) {
  const auto* list = std::get_if<Dims>(&argument.value);
  const auto* number = std::get_if<0>(&argument.value);
  const auto make_type_error = [&](std::string_view expected_type) {
    return SyntaxError{argument.position, std::format("{} must be {}", name, expected_type)};
  };
  if constexpr (field_is<decltype(field), Dims>) {
    if (!list) throw make_type_error("a list, such as (2,3)");
    field = *list;
  } else if constexpr (field_is<decltype(field), std::int64_t>) {
    if (!number || !*number) throw make_type_error("an integer");
    field = **number;
  } else if constexpr (field_is<decltype(field), std::optional<std::int64_t>>) {
    if (!number) throw make_type_error("an integer or None");
    field = *number;
  }
}

/// Reads `permute(1,0)` as `permute((1,0))`.
void collect_variadic_list(const Step& step, std::vector<Argument>& arguments, std::size_t end) {
  std::size_t field_count = 0;
  std::size_t list_count = 0;
  for_each_field(step, [&](Field /*field*/, const auto& /*value*/) { ++field_count; });
  for_each_list(step, [&](Role /*role*/, const Dims& /*list*/) { ++list_count; });
  if (field_count != 1 || list_count != 1) return;
  Dims list;
  for (const Argument& argument : arguments) {
    if (!argument.keyword.empty() || argument.value.index() != 0) return;
    list.push_back(0);
    assign(list.back(), "each entry", argument);
  }
  arguments = {{end, "", list}};
}

void bind_arguments(Step& step, std::vector<Argument> arguments, std::size_t end) {
  const std::string_view operation = get_step_name(step.index());
  collect_variadic_list(step, arguments, end);
  std::vector<std::string_view> names;
  std::optional<SyntaxError> missing;
  for_each_field(step, [&](Field field, auto& value) {
    const std::string_view name = field.name;
    names.push_back(name);
    const auto match = std::ranges::find_if(arguments, [&](const Argument& argument) {
      return argument.keyword.empty() || argument.keyword == name;
    });
    if (match != arguments.end()) {
      assign(value, name, *match);
      arguments.erase(match);
    } else if (!field.is_optional && !missing) {
      missing = {end, std::format("{} needs the argument {}", operation, name)};
    }
  });
  if (!arguments.empty()) {
    const Argument& extra = arguments[0];
    const bool is_unknown = !extra.keyword.empty() && std::ranges::count(names, extra.keyword) == 0;
    throw SyntaxError{extra.position, std::format("this argument is {} {}({})",
                                                  is_unknown ? "not one of" : "one too many for",
                                                  operation, join(names, ", "))};
  }
  if (missing) throw SyntaxError(*missing);
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  Expression parse() {
    const std::size_t start = skip_whitespace();
    const std::optional<Query> query = find_query(parse_identifier());
    if (!query) position_ = start;
    Expression result{.shape = parse_list("a shape, such as (2,3)")};
    if (!query && try_consume(":")) {
      result.strides = parse_list("the strides, such as (3,1)");
      if (peek() == '+' || peek() == '-') result.offset = parse_integer();
    }
    result.steps = parse_chain();
    if (query) parse_rest_of_case(*query, result);
    if (skip_whitespace() < text_.size()) throw make_syntax_error("'.' and an operation, or '['");
    return result;
  }

  /// Set if the expression was a whole case.
  std::optional<Case> parsed_case;

 private:
  Chain parse_chain() {
    Chain steps;
    while (peek() == '[' || peek() == '.') {
      if (try_consume("["))
        steps.emplace_back(parse_index());
      else if (try_consume("."))
        steps.push_back(parse_call());
    }
    return steps;
  }

  void parse_rest_of_case(Query query, Expression& result) {
    Case& test_case =
        parsed_case.emplace(Case{.shape = result.shape, .ops = result.steps, .query = query});
    if (has_source(query) && try_consume(get_query_info(query).source_word)) {
      const std::size_t start = skip_whitespace();
      if (parse_list("the base") != result.shape)
        throw SyntaxError{start, "both chains must have the same base shape"};
      result.source = test_case.source = parse_chain();
    }
    if (try_consume("at")) test_case.index = parse_list("an index");
    if (try_consume(",")) {
      test_case.itemsize = parse_integer();
      test_case.modulus = get_modulus(test_case.itemsize);
      expect("-byte items", "'-byte items'");
    }
  }

  /// The position of the next character that is not white space.
  std::size_t skip_whitespace() {
    position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
    return position_;
  }
  unsigned char peek() { return skip_whitespace() < text_.size() ? text_[position_] : '\0'; }

  bool try_consume(std::string_view token) {
    const bool found = text_.substr(skip_whitespace()).starts_with(token);
    if (found) position_ += token.size();
    return found;
  }

  SyntaxError make_syntax_error(std::string_view description) {
    const bool at_end = skip_whitespace() == text_.size();
    return {position_,
            std::format("expected {}{}", description, at_end ? ", but the text ends" : "")};
  }
  void expect(std::string_view token, std::string_view description) {
    if (!try_consume(token)) throw make_syntax_error(description);
  }

  std::string parse_identifier() {
    const std::size_t start = skip_whitespace();
    if (std::isalpha(peek()) == 0) return {};
    const auto is_identifier_character = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_';
    };
    while (position_ < text_.size() && is_identifier_character(text_[position_])) ++position_;
    return normalize_name(text_.substr(start, position_ - start));
  }

  bool try_consume_none() {
    const std::size_t start = skip_whitespace();
    const std::string name = parse_identifier();
    if (name == "none" || name == "null" || name == "newaxis") return true;
    position_ = start;
    return false;
  }

  bool is_at_integer() { return peek() == '-' || peek() == '+' || std::isdigit(peek()) != 0; }

  std::int64_t parse_integer() {
    const std::size_t start = skip_whitespace();
    const bool negative = try_consume("-");
    if (!negative) try_consume("+");
    if (std::isdigit(peek()) == 0) throw make_syntax_error("an integer");
    std::uint64_t size = 0;
    const auto [end, error] =
        std::from_chars(text_.data() + position_, text_.data() + text_.size(), size);
    if (error != std::errc() || size > magnitude(negative ? int64_min : int64_max)) {
      throw SyntaxError{start, "this number is outside int64"};
    }
    position_ = end - text_.data();
    return static_cast<std::int64_t>(negative ? 0 - size : size);
  }

  /// Entries between commas up to `close`; a comma may follow the last.
  void parse_entries(std::string_view close, auto&& entry) {
    while (!try_consume(close)) {
      entry();
      if (try_consume(",")) continue;
      expect(close, std::format("',' or '{}'", close));
      return;
    }
  }

  Dims parse_list(std::string_view description) {
    const bool square = try_consume("[");
    if (!square) expect("(", description);
    Dims values;
    parse_entries(square ? "]" : ")", [&] { values.push_back(parse_integer()); });
    return values;
  }

  std::optional<std::int64_t> parse_bound() {
    if (try_consume_none() || !is_at_integer()) return std::nullopt;
    return parse_integer();
  }

  IndexItem parse_index_item() {
    if (try_consume("...")) return ellipsis;
    const bool is_none = try_consume_none();
    Range range{.start = is_none ? std::nullopt : parse_bound()};
    if (try_consume(":")) {
      range.stop = parse_bound();
      if (try_consume(":")) range.step = parse_bound();
      return range;
    }
    if (is_none) return new_axis;
    if (!range.start) throw make_syntax_error("an integer, a slice, None or '...'");
    return *range.start;
  }

  op::Index parse_index() {
    op::Index result;
    parse_entries("]", [&] { result.items.push_back(parse_index_item()); });
    return result;
  }

  Argument parse_argument() {
    Argument result{skip_whitespace()};
    if (try_consume_none()) return result;
    result.keyword = parse_identifier();
    if (!result.keyword.empty() && !try_consume("=")) {
      throw SyntaxError{result.position, "expected an integer, a list or None"};
    }
    if (is_at_integer()) {
      result.value = parse_integer();
    } else if (!try_consume_none()) {
      result.value = parse_list("an integer, a list or None");
    }
    return result;
  }

  Step parse_call() {
    const std::size_t start = skip_whitespace();
    const std::string name = parse_identifier();
    if (name.empty()) throw make_syntax_error("the name of an operation");
    const auto kind = find_step_kind(name);
    if (!kind) {
      throw SyntaxError{start, std::format("unknown operation {}; the operations are {}",
                                           quote(name), join(step_names, ", "))};
    }
    Step step = make_step(*kind);
    expect("(", "'('");
    if (is<op::Index>(step)) throw SyntaxError{start, "indexing is written in brackets: [1, ::2]"};
    std::vector<Argument> arguments;
    parse_entries(")", [&] { arguments.push_back(parse_argument()); });
    bind_arguments(step, std::move(arguments), position_ - 1);
    return step;
  }

  std::string_view text_;
  std::size_t position_ = 0;
};

/// Everything before an error is ASCII, so bytes count as columns.
std::string format_syntax_error(std::string_view text, const SyntaxError& error) {
  constexpr std::size_t context = 100;
  const std::size_t first = error.position - std::min(error.position, context);
  std::string excerpt(text.substr(first));
  std::ranges::replace_if(excerpt, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  return std::format("column {}: {}\n  {}\n  {}^", error.position + 1, error.cause,
                     sanitize_text(excerpt, 2 * context), std::string(error.position - first, ' '));
}

std::pair<Expression, std::optional<Case>> parse_notation(std::string_view text) {
  if (text.starts_with('\xEF')) text = trim(text);
  try {
    Parser parser(text);
    return {parser.parse(), std::move(parser.parsed_case)};
  } catch (const SyntaxError& error) {
    throw InputError(format_syntax_error(text, error));
  }
}

}  // namespace

Expression parse_expression(std::string_view text) { return parse_notation(text).first; }

Case parse_case_notation(std::string_view text) {
  std::optional<Case> test_case = parse_notation(text).second;
  if (!test_case || test_case->itemsize < 1 || test_case->itemsize > max_itemsize) {
    throw InputError(
        std::format("{} is not a case with an item size from 1 to {}", quote(text), max_itemsize));
  }
  return std::move(*test_case);
}

}  // namespace stridewise::oracle
