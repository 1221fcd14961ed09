#pragma once

// Typed access to parsed JSON, with errors that name the location.

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/text/text.hpp"
#include "stridewise/oracle/input_error.hpp"

namespace stridewise::oracle {

/// Throws InputError.
nlohmann::json parse_json(std::string_view text);

/// One line, in which invalid UTF-8 is replaced.
std::string to_json_line(const nlohmann::ordered_json& json);

/// `std::nullopt` unless the text is one JSON object.
std::optional<nlohmann::json> parse_object(std::string_view text);

/// A value and its path. It must not outlive its parent. A value of the wrong type throws
/// InputError.
class JsonCursor {
 public:
  explicit JsonCursor(const nlohmann::json& root) : value_(&root) {}

  const nlohmann::json& get_json() const { return *value_; }
  bool is_null() const { return value_->is_null(); }
  bool is_string() const { return value_->is_string(); }
  bool is_object() const { return value_->is_object(); }

  /// A required member.
  JsonCursor operator[](std::string_view key) const;
  /// A member, unless it is missing or null.
  std::optional<JsonCursor> find(std::string_view key) const;
  std::vector<std::string> get_keys() const;

  std::size_t size() const;
  JsonCursor at(std::size_t position) const { return {(*value_)[position], this, {}, position}; }

  std::int64_t get_integer() const;
  /// The integer, or `fallback` if int64 does not hold it.
  std::int64_t get_integer_or(std::int64_t fallback) const;
  bool get_boolean() const;
  const std::string& get_string() const;

  /// A list, with each entry passed through `convert`.
  template <class List>
  List get_list(auto&& convert) const {
    List entries;
    const std::size_t count = size();
    entries.reserve(count);
    for (std::size_t i = 0; i < count; ++i) entries.push_back(std::invoke(convert, at(i)));
    return entries;
  }

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  JsonCursor(const nlohmann::json& value, const JsonCursor* parent, std::string_view key,
             std::size_t position)
      : value_(&value), parent_(parent), key_(key), position_(position) {}

  const nlohmann::json* find_member(std::string_view key) const;
  std::optional<std::int64_t> try_get_int64() const;
  std::string get_path() const;
  [[noreturn]] void fail_type(std::string_view expected_type) const;

  const nlohmann::json* value_;
  const JsonCursor* parent_ = nullptr;
  std::string_view key_;
  std::size_t position_ = 0;
};

}  // namespace stridewise::oracle
