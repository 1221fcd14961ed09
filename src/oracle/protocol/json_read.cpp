#include <algorithm>
#include <format>

#include "core/join.hpp"
#include "generate/step_fields.hpp"
#include "oracle/protocol/json_members.hpp"
#include "oracle/text/json_cursor.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::oracle {
namespace {

/// Reads a value of any type that messages hold. A number outside int64 is an error, unless
/// `overflow_sentinel` is set.
struct Reader {
  std::optional<std::int64_t> overflow_sentinel = std::nullopt;

  void read(const JsonCursor& field, std::int64_t& value) const {
    value = overflow_sentinel ? field.get_integer_or(*overflow_sentinel) : field.get_integer();
  }
  static void read(const JsonCursor& field, bool& value) { value = field.get_boolean(); }
  static void read(const JsonCursor& field, std::string& value) { value = field.get_string(); }

  void read(const JsonCursor& field, IndexItem& item) const {
    if (field.is_object()) {
      item = Range{as<std::optional<std::int64_t>>(field["start"]),
                   as<std::optional<std::int64_t>>(field["stop"]),
                   as<std::optional<std::int64_t>>(field["step"])};
    } else if (!field.is_string()) {
      item = field.get_integer();
    } else if (const std::string name = normalize_name(field.get_string()); name == "new_axis") {
      item = new_axis;
    } else if (name == "ellipsis") {
      item = ellipsis;
    } else {
      field.fail(R"(must be an integer, a slice, "new_axis" or "ellipsis")");
    }
  }

  void read(const JsonCursor& field, Step& step) const {
    const std::string& name = field["op"].get_string();
    const auto kind = find_step_kind(normalize_name(name));
    if (!kind) {
      field.fail(std::format("has the unknown operation {}; the operations are {}", quote(name),
                             join(step_names, ", ")));
    }
    step = make_step(*kind);
    for_each_field(step,
                   [&](Field argument, auto& value) { this->read(field[argument.name], value); });
  }

  template <class T>
  void read(const JsonCursor& field, std::optional<T>& value) const {
    if (!field.is_null()) read(field, value.emplace());
  }

  template <class List>
    requires requires(List list) { list.reserve(1); }
  void read(const JsonCursor& field, List& list) const {
    list = field.get_list<List>(
        [&](const JsonCursor& entry) { return as<typename List::value_type>(entry); });
  }

  template <class T>
  T as(const JsonCursor& field) const {
    T value{};
    read(field, value);
    return value;
  }

  /// A visitor that fills in those members which `object` has.
  auto make_member_reader(const JsonCursor& object) const {
    return [this, &object](std::string_view key, auto& value) {
      if (const auto field = object.find(key)) this->read(*field, value);
    };
  }
};

Case read_case(const JsonCursor& object) {
  const Reader reader;
  Case test_case;
  reader.read(object["id"], test_case.id);
  reader.read(object["itemsize"], test_case.itemsize);
  reader.read(object["modulus"], test_case.modulus);
  reader.read(object["shape"], test_case.shape);
  reader.read(object["ops"], test_case.ops);
  if (test_case.itemsize < 1 || test_case.itemsize > max_itemsize) {
    object["itemsize"].fail(std::format("must be from 1 to {}", max_itemsize));
  }
  const std::int64_t max_modulus =
      int64_max >> (64 - 8 * std::min<std::int64_t>(test_case.itemsize, 8));
  if (test_case.modulus < 1 || test_case.modulus > max_modulus) {
    object["modulus"].fail(std::format("must be from 1 to {}, to fit the item size", max_modulus));
  }
  const std::string& name = object["ask"].get_string();
  const auto query = find_query(normalize_name(name));
  if (!query) {
    object["ask"].fail(
        std::format("is the unknown {}; the queries are {}", quote(name), join(query_names, ", ")));
  }
  test_case.query = *query;
  if (has_source(test_case.query)) reader.read(object["source"], test_case.source);
  const auto optional = reader.make_member_reader(object);
  if (is<queries::Describe>(test_case.query)) optional("index", test_case.index);
  optional("want_snippet", test_case.want_snippet);
  optional("snippet_only", test_case.snippet_only);
  return test_case;
}

void fill_reply(Reply& reply, const JsonCursor& object) {
  // No correct reply contains this number, so it represents every value outside int64.
  const Reader reader{int64_min};
  reader.read(object["id"], reply.id);
  const auto* last = std::begin(status_names) + static_cast<int>(ReplyStatus::crashed);
  const auto* status =
      std::find(std::begin(status_names), last, normalize_name(object["status"].get_string()));
  if (status == last)
    object["status"].fail("must be ok, rejected, unsupported, error or exception");
  reply.status = static_cast<ReplyStatus>(status - std::begin(status_names));
  if (const auto shape = object.find("shape")) {
    reply.view = {reader.as<Dims>(*shape)};
    visit_description(*reply.view, reader.make_member_reader(object));
  }
  visit_reply(reply, reader.make_member_reader(object));
}

Dialect read_dialect(const JsonCursor& object) {
  if (object["protocol"].get_integer() != protocol_version) {
    object["protocol"].fail(std::format("must be {}", protocol_version));
  }
  Dialect dialect;
  std::vector<std::string_view> known = {"protocol"};
  visit_dialect(dialect, [&](std::string_view key, auto& /*value*/) { known.push_back(key); });
  for (const std::string& key : object.get_keys()) {
    if (std::ranges::count(known, key) > 0) continue;
    object.fail(
        std::format("has the unknown field {}; the fields are {}", quote(key), join(known, ", ")));
  }
  for (const char* required : {"ops", "asks"}) object[required].size();
  const Reader reader{int64_max};
  visit_dialect(dialect, reader.make_member_reader(object));
  return dialect;
}

}  // namespace

Case parse_case(std::string_view line) {
  const nlohmann::json json = parse_json(trim(line));
  const JsonCursor holder(json);
  return read_case(holder.find("case").value_or(holder));
}

std::optional<Reply> parse_reply(std::string_view line) {
  const auto json = parse_object(line);
  const bool looks_like_reply = !json && trim(line).starts_with('{') && line.contains("\"id\"") &&
                                line.contains("\"status\"");
  if (!looks_like_reply &&
      !(json && JsonCursor(*json).find("id") && JsonCursor(*json).find("status")))
    return std::nullopt;
  Reply reply;
  try {
    if (!json) parse_json(trim(line));  // Throws, with the position of the syntax error.
    fill_reply(reply, JsonCursor(*json));
  } catch (const InputError& error) {
    reply = {.id = reply.id,
             .status = ReplyStatus::error,
             .message = std::format("in a reply, {}", error.what())};
  }
  return reply;
}

std::optional<Dialect> parse_greeting(std::string_view line) {
  // An import may have printed text without a newline. A greeting has no nested object.
  auto json = parse_object(line);
  const std::size_t start = line.rfind('{', line.rfind("\"protocol\""));
  if (!json && start != std::string_view::npos) json = parse_object(line.substr(start));
  if (!json || !JsonCursor(*json).find("protocol")) return std::nullopt;
  return read_dialect(JsonCursor(*json));
}

}  // namespace stridewise::oracle
