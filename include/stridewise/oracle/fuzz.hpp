#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "stridewise/export.hpp"
#include "stridewise/oracle/kit.hpp"
#include "stridewise/oracle/known.hpp"
#include "stridewise/oracle/report.hpp"

namespace stridewise::oracle {

/// Turns a fuzzer's inputs into cases for one subject.
class STRIDEWISE_API Fuzzer {
 public:
  /// Exits with status 2 if the dialect or `known` is invalid.
  Fuzzer(std::unique_ptr<InProcessSubject> subject, const std::vector<KnownFailure>& known);
  ~Fuzzer();

  /// The shrunk failure that `input` causes, unless it is known.
  std::optional<Finding> try_input(std::span<const std::uint8_t> input);

  /// Like `try_input`, but prints the finding and its case, and aborts.
  void run(std::span<const std::uint8_t> input);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The fuzzer of a whole program. It ignores the failures in the text `known` and in the files
/// that STRIDEWISE_KNOWN lists, one on each line, and a crash prints the case that caused it.
STRIDEWISE_API std::unique_ptr<Fuzzer> start_fuzzer(std::unique_ptr<InProcessSubject> subject,
                                                    std::string_view known);

}  // namespace stridewise::oracle

/// Defines a libFuzzer target from the text of a file of known failures, and kit structs. The
/// sanitizers call the first two functions.
#define STRIDEWISE_FUZZ_TARGET(known, ...)                                                        \
  extern "C" void __asan_on_error() { stridewise::oracle::print_current_case(); }                 \
  extern "C" void __ubsan_on_report() { stridewise::oracle::print_current_case(); }               \
  extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {             \
    static const auto fuzzer =                                                                    \
        stridewise::oracle::start_fuzzer(stridewise::oracle::make_subject<__VA_ARGS__>(), known); \
    fuzzer->run({data, size});                                                                    \
    return 0;                                                                                     \
  }
