#pragma once

// The kit's view of a library, with its types erased. Users need only kit.hpp.

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stridewise/export.hpp"
#include "stridewise/oracle/subject.hpp"
#include "stridewise/result.hpp"

namespace stridewise::oracle {

/// Reproducer code templates, by the name of an operation or query, "base" or "none".
using Snippets = std::map<std::string, std::string, std::less<>>;

/// Throws to mark the current case as unsupported by the library.
[[noreturn]] STRIDEWISE_API void unsupported();

struct QueryOperands {
  std::size_t view;
  std::size_t source;
  std::span<std::byte> output;  ///< For a query that reads: the buffer for the view's items.
  std::span<std::byte> value;   ///< One item that holds the case's modulus.
};

/// A library for one type of item. It numbers its tensors as they are made; the base is 0.
class STRIDEWISE_API Binding {
 public:
  virtual ~Binding() = default;

  virtual Result<void> make_base(std::span<std::byte> data, const Case& test_case) = 0;
  virtual Result<void> apply(std::size_t tensor, const Step& step) = 0;
  virtual Description describe(std::size_t tensor) = 0;
  virtual Result<void> run_query(const Case& test_case, const QueryOperands& operands,
                                 Reply& reply) = 0;
  /// Copies the base's storage to `data`, if the library has its own copy.
  virtual void fetch_storage(std::span<std::byte> data) = 0;
  virtual void drop_tensors() = 0;

  Dialect dialect;
  Snippets snippets;
  bool floating = false;   ///< Items hold their values as numbers, since some bits would be NaN.
  bool any_size = false;   ///< Items are runs of bytes, of whatever size a case has.
  bool sanitized = false;  ///< AddressSanitizer watches the buffers, so they get no guard bytes.
};

STRIDEWISE_API std::unique_ptr<InProcessSubject> make_kit_subject(
    std::vector<std::unique_ptr<Binding>> bindings);

}  // namespace stridewise::oracle
