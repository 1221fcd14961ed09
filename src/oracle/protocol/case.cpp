#include "stridewise/oracle/case.hpp"

#include <format>

#include "stridewise/notation.hpp"
#include "stridewise/oracle/dialect.hpp"

namespace stridewise::oracle {

std::string to_string(const Dims& base, const Chain& chain) {
  std::string text = stridewise::to_string(base);
  for (const Step& step : chain) text += stridewise::to_string(step);
  return text;
}

std::string to_string(const Case& test_case) {
  std::string text = std::format("{} {}", get_query_name(test_case.query),
                                 to_string(test_case.shape, test_case.ops));
  if (has_source(test_case.query)) {
    text += std::format(" {} {}", get_query_info(test_case.query).source_word,
                        to_string(test_case.shape, test_case.source));
  }
  if (test_case.index) text += " at " + stridewise::to_string(*test_case.index);
  return std::format("{}, {}-byte items", text, test_case.itemsize);
}

Dialect get_full_dialect() {
  return {.library = "reference",
          .version = STRIDEWISE_VERSION,
          .ops = {step_names.begin(), step_names.end()},
          .asks = {query_names.begin(), query_names.end()},
          .itemsizes = {1, 2, 4, 8}};
}

}  // namespace stridewise::oracle
