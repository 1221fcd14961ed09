// The commands that print the reference's results, and test no subject.

#include <format>
#include <fstream>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "stridewise/oracle/expression.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::cli {
namespace {

oracle::Dialect load_dialect(const VectorsRequest& request) {
  const bool has_subject = !request.subject.name.empty() || !request.subject.command.empty();
  if (has_subject && request.dialect) throw InputError("give --dialect or an adapter, not both");
  if (has_subject) return start_subject(request.subject, nullptr)->dialect();
  if (!request.dialect) return oracle::get_full_dialect();
  const std::string text =
      request.dialect->starts_with('{') ? *request.dialect : read_input(*request.dialect);
  try {
    if (auto dialect = oracle::parse_greeting(text)) return std::move(*dialect);
  } catch (const InputError& error) {
    throw InputError(std::format("in the dialect, {}", error.what()));
  }
  throw InputError(R"(--dialect needs a greeting: a JSON object with "protocol":1)");
}

}  // namespace

int run_vectors(const VectorsRequest& request) {
  if (request.prints_schema) {
    std::cout << oracle::make_vector_schema() << '\n';
    return 0;
  }
  for (const oracle::TestVector& vector :
       generate_vectors(load_dialect(request), request.cases, request.seed)) {
    if (!(std::cout << to_json(vector) << '\n')) break;
  }
  return 0;
}

int run_eval(const std::string& file, oracle::Engine engine) {
  std::ifstream opened = file == "-" ? std::ifstream() : oracle::open_input_file(file);
  const auto run_case = [&](const oracle::Case& test_case) { return evaluate(test_case, engine); };
  return oracle::serve_json_lines(file == "-" ? std::cin : opened, stdout, run_case) ? 0 : 2;
}

int run_explain(const std::string& text) {
  std::cout << explain(oracle::parse_expression(text));
  return 0;
}

}  // namespace stridewise::cli
