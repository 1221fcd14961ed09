#include "oracle/text/json_cursor.hpp"

#include <cmath>
#include <format>

namespace stridewise::oracle {
namespace {

constexpr int max_depth = 32;

/// The parser has no such limit, and takes a hundred bytes of memory for each open bracket.
bool exceeds_max_depth(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth >= 0; ++i) {
    const char c = text[i];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      if (++depth > max_depth) return true;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return false;
}

}  // namespace

nlohmann::json parse_json(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError{"invalid JSON: it has a zero byte, as UTF-16 does; save it as UTF-8"};
  }
  if (exceeds_max_depth(text))
    throw InputError{std::format("JSON nested more than {} deep", max_depth)};
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& error) {
    const std::string_view what = error.what();
    throw InputError{std::format("invalid JSON at column {}: {}", error.byte,
                                 sanitize_text(what.substr(what.find(": ") + 2), 200))};
  } catch (const nlohmann::json::out_of_range&) {
    throw InputError{"a number is far outside int64"};
  }
}

std::string to_json_line(const nlohmann::ordered_json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace);
}

std::optional<nlohmann::json> parse_object(std::string_view text) {
  text = trim(text);
  if (!text.starts_with('{') || exceeds_max_depth(text)) return std::nullopt;
  nlohmann::json parsed = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!parsed.is_object()) return std::nullopt;
  return {std::move(parsed)};
}

const nlohmann::json* JsonCursor::find_member(std::string_view key) const {
  if (!is_object()) fail_type("an object");
  if (const auto exact = value_->find(key); exact != value_->end()) return &*exact;
  for (auto other = value_->begin(); other != value_->end(); ++other) {
    if (other.key().size() == key.size() && normalize_name(other.key()) == key) return &*other;
  }
  return nullptr;
}

JsonCursor JsonCursor::operator[](std::string_view key) const {
  const nlohmann::json* found = find_member(key);
  if (found == nullptr) fail(std::format("is missing the field \"{}\"", key));
  return {*found, this, key, 0};
}

std::optional<JsonCursor> JsonCursor::find(std::string_view key) const {
  const nlohmann::json* found = find_member(key);
  if (found == nullptr || found->is_null()) return std::nullopt;
  return JsonCursor(*found, this, key, 0);
}

std::vector<std::string> JsonCursor::get_keys() const {
  if (!is_object()) fail_type("an object");
  std::vector<std::string> names;
  for (auto entry = value_->begin(); entry != value_->end(); ++entry) {
    names.push_back(normalize_name(entry.key()));
  }
  return names;
}

std::size_t JsonCursor::size() const {
  if (!value_->is_array()) fail_type("a list");
  return value_->size();
}

std::optional<std::int64_t> JsonCursor::try_get_int64() const {
  if (value_->is_number_unsigned() && value_->get<std::uint64_t>() > std::uint64_t{INT64_MAX}) {
    return std::nullopt;
  }
  if (value_->is_number_integer()) return value_->get<std::int64_t>();
  if (!value_->is_number_float()) fail_type("an integer");
  const auto real = value_->get<double>();
  if (std::abs(real) >= 0x1p63) return std::nullopt;
  if (real != std::trunc(real)) fail("must be an integer, but has a fraction");
  if (std::abs(real) >= 0x1p53) fail("is not exact with a point or an exponent; write its digits");
  return static_cast<std::int64_t>(real);
}

std::int64_t JsonCursor::get_integer() const {
  const auto number = try_get_int64();
  if (!number) fail("is outside int64");
  return *number;
}

std::int64_t JsonCursor::get_integer_or(std::int64_t fallback) const {
  return try_get_int64().value_or(fallback);
}

bool JsonCursor::get_boolean() const {
  if (!value_->is_boolean()) fail_type("true or false");
  return value_->get<bool>();
}

const std::string& JsonCursor::get_string() const {
  if (!is_string()) fail_type("a string");
  return value_->get_ref<const std::string&>();
}

std::string JsonCursor::get_path() const {
  if (parent_ == nullptr) return {};
  const std::string outer = parent_->get_path();
  if (key_.empty()) return std::format("{}[{}]", outer, position_);
  return std::format("{}{}{}", outer, outer.empty() ? "" : ".", key_);
}

void JsonCursor::fail(std::string_view problem) const {
  throw InputError{std::format("{} {}", parent_ == nullptr ? "the line" : get_path(), problem)};
}

void JsonCursor::fail_type(std::string_view expected_type) const {
  fail(std::format("must be {}, but its type is {}", expected_type, value_->type_name()));
}

}  // namespace stridewise::oracle
