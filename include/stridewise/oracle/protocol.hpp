#pragma once

// Cases, replies and greetings as lines of JSON. docs/protocol.md defines them. The parsers throw
// InputError.

#include <cstdio>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "stridewise/export.hpp"
#include "stridewise/oracle/case.hpp"
#include "stridewise/oracle/dialect.hpp"
#include "stridewise/oracle/input_error.hpp"
#include "stridewise/oracle/reply.hpp"

namespace stridewise::oracle {

/// A case with its expected reply.
struct TestVector {
  Case test_case;
  Reply expected;
  bool may_refuse = false;  ///< The case is valid but exceeds int32, so a rejection is allowed.
};

STRIDEWISE_API std::string to_json(const Case& test_case);
STRIDEWISE_API std::string to_json(const Reply& reply);
STRIDEWISE_API std::string to_json(const Dialect& dialect);
STRIDEWISE_API std::string to_json(const TestVector& vector);

/// The JSON Schema of a TestVector.
STRIDEWISE_API std::string make_vector_schema();

/// A case, or any object that holds one under "case": a finding, a known failure or a vector.
STRIDEWISE_API Case parse_case(std::string_view line);

/// `std::nullopt` if `line` is not a reply. A malformed reply gets the status `error` and the
/// cause.
STRIDEWISE_API std::optional<Reply> parse_reply(std::string_view line);

/// `std::nullopt` if `line` does not end in a greeting.
STRIDEWISE_API std::optional<Dialect> parse_greeting(std::string_view line);

/// Writes a reply for each case of `input`, and for each invalid line its number and the cause to
/// standard error. Returns whether every line was valid and every reply was written.
STRIDEWISE_API bool serve_json_lines(std::istream& input, std::FILE* output,
                                     const std::function<Reply(const Case&)>& run_case);

}  // namespace stridewise::oracle
