#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stridewise/dims.hpp"

namespace stridewise::oracle {

enum class ReplyStatus {
  ok,
  rejected,     ///< The library reported an error.
  unsupported,  ///< The adapter cannot run the case on its library.
  error,        ///< The adapter itself failed.
  exception,    ///< The library raised an exception that is not one of its errors.
  crashed,      ///< Never sent: the adapter's process ended.
  timed_out,    ///< Never sent: the timeout expired.
};

/// The metadata of a view. A field that a subject omits is not compared.
struct Description {
  Dims shape = {};
  std::optional<Dims> strides = std::nullopt;
  std::optional<std::int64_t> offset = std::nullopt;
  std::optional<bool> c_contiguous = std::nullopt;
  std::optional<bool> f_contiguous = std::nullopt;
  std::optional<std::int64_t> required_size = std::nullopt;
};

struct Reply {
  std::int64_t id = 0;
  ReplyStatus status = ReplyStatus::ok;
  std::optional<Description> view = std::nullopt;
  std::optional<std::int64_t> address = std::nullopt;
  std::optional<std::vector<std::int64_t>> values = std::nullopt;
  std::optional<std::vector<std::int64_t>> storage = std::nullopt;
  std::optional<bool> overlap = std::nullopt;
  /// The layout of the tensor that `read` returned.
  std::optional<Dims> read_shape = std::nullopt;
  std::optional<bool> read_contiguous = std::nullopt;
  std::optional<std::int64_t> at = std::nullopt;         ///< The step of `ops` that failed.
  std::optional<std::int64_t> source_at = std::nullopt;  ///< The step of `source` that failed.
  std::optional<std::string> reason = std::nullopt;      ///< The name of an ErrorCode.
  std::optional<std::string> message = std::nullopt;
  std::optional<std::string> snippet = std::nullopt;
};

/// Calls `visit(name, member pointer)` for each field that holds the result of a query.
void visit_query_results(auto&& visit) {
  visit("address", &Reply::address);
  visit("values", &Reply::values);
  visit("storage", &Reply::storage);
  visit("overlap", &Reply::overlap);
  visit("read_shape", &Reply::read_shape);
  visit("read_contiguous", &Reply::read_contiguous);
}

}  // namespace stridewise::oracle
