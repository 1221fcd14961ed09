// Chains of operations over all of int64: the optimized code against the reference, on results,
// error codes and every query.

#include "fuzz/harness/target.hpp"
#include "properties/harness/agreement.hpp"
#include "properties/harness/generators.hpp"

namespace stridewise::fuzz {
namespace {

using namespace properties;

void check_one_query(ChoiceSource& choices, const reference::Layout& exact, const Layout& fast) {
  switch (choices.next_index(8)) {
    case 0: {
      const std::int64_t axis = generate_position(choices, std::ssize(exact.extents()));
      log_value("axis", axis);
      return require(are_axis_queries_equal(exact, fast, axis), "both give one extent and stride");
    }
    case 1: {
      const Dims index = generate_any_index(choices, exact.extents());
      log_value("index", index);
      return require(are_equivalent(exact.address(index), fast.address(index)),
                     "both give one address");
    }
    case 2: {
      const std::int64_t size = fast.required_size() - choices.next_in_range(0, 2);
      log_value("storage size", size);
      return require(are_equivalent(exact.check_fits(size), fast.check_fits(size)),
                     "both fit one storage");
    }
    case 3:
      return require(
          fast.element_count() > 64 || std::ranges::equal(*exact.addresses(), fast.addresses()),
          "both list the same addresses");
    case 4: {
      const std::string_view query = find_mismatched_query(exact, fast);
      return require(query.empty(), "both give one answer to " + std::string(query));
    }
    default: return;
  }
}

/// Builds the case only while a FailureLog is active, since most inputs are never logged.
void log_next_step(oracle::Case& logged_case, const reference::Layout& input,
                   const Operation& operation) {
  log_case([&] {
    // In a case, as_strided can only come first. It takes nothing from its input but the size.
    if (std::holds_alternative<op::AsStrided>(operation))
      logged_case = {.shape = {input.required_size()}};
    std::visit([&](const auto& op) { logged_case.ops.emplace_back(op); }, operation);
    return logged_case;
  });
}

bool check_chain(ChoiceSource& choices) {
  const Scale scale = generate_scale(choices);
  reference::Layout exact = oracle::generate_layout(choices, scale);
  oracle::Case logged_case;
  if (FailureLog::get_current() != nullptr) {
    log_next_step(logged_case, exact, as_strided(exact.extents(), exact.strides(), exact.offset()));
  }
  auto fast = as<Layout>(exact);
  bool accepted = false;
  for (auto steps = choices.next_in_range(1, 4); steps > 0; --steps) {
    const Operation operation = oracle::generate_operation(choices, exact, scale);
    log_next_step(logged_case, exact, operation);
    auto expected = exact | operation;
    auto actual = fast | operation;
    log_value("reference", expected);
    log_value("optimized", actual);
    if (!are_equivalent(expected, actual)) {
      const auto name = std::visit([](const auto& op) { return op.name; }, operation);
      throw Mismatch("both give one result for " + std::string(name));
    }
    if (!expected) return accepted;
    accepted = true;
    exact = std::move(*expected);
    fast = std::move(*actual);
  }
  check_one_query(choices, exact, fast);
  return true;
}

const Target target("chain", check_chain);

}  // namespace
}  // namespace stridewise::fuzz
