// The loop that replies to a stream of cases.

#include <format>

#include "oracle/text/text.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::oracle {

bool serve_json_lines(std::istream& input, std::FILE* output,
                      const std::function<Reply(const Case&)>& run_case) {
  constexpr std::size_t max_case_bytes = std::size_t{1} << 20;
  bool is_all_valid = true;
  for (const Line line : read_lines(input, max_case_bytes)) {
    try {
      if (line.is_truncated) throw InputError("the line is longer than the limit of 1 MiB");
      if (trim(line.text).empty()) continue;
      const std::string reply = to_json(run_case(parse_case(line.text))) + '\n';
      if (std::fputs(reply.c_str(), output) < 0 || std::fflush(output) != 0) return false;
    } catch (const InputError& error) {
      print_error(std::format("line {}: {}", line.number, error.what()));
      is_all_valid = false;
    }
  }
  return is_all_valid;
}

}  // namespace stridewise::oracle
