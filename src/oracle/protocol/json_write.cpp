#include <nlohmann/json.hpp>

#include "generate/step_fields.hpp"
#include "oracle/protocol/json_members.hpp"
#include "oracle/text/json_cursor.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::oracle {
namespace {

using Json = nlohmann::ordered_json;

struct Writer {
  template <class T>
  static Json encode(const T& value) {
    if constexpr (requires { value.has_value(); }) {
      return value ? encode(*value) : Json();
    } else if constexpr (requires { value.begin(); } && !field_is<T, std::string>) {
      Json list = Json::array();
      list.get_ref<Json::array_t&>().reserve(value.size());
      for (const auto& entry : value) list.push_back(encode(entry));
      return list;
    } else {
      return value;
    }
  }

  /// A visitor that adds each member to `object`, except an empty optional.
  static auto make_member_writer(Json& object) {
    return [&object](const char* key, const auto& value) {
      if (Json json = encode(value); !json.is_null()) object[key] = std::move(json);
    };
  }

  static Json encode(const IndexItem& item) {
    if (const auto* range = std::get_if<Range>(&item)) {
      return {{"start", encode(range->start)},
              {"stop", encode(range->stop)},
              {"step", encode(range->step)}};
    }
    if (const auto* index = std::get_if<std::int64_t>(&item)) return *index;
    return std::holds_alternative<NewAxis>(item) ? "new_axis" : "ellipsis";
  }

  static Json encode(const Step& step) {
    Json object = make_object(5);
    object["op"] = get_step_name(step.index());
    for_each_field(step, [&](Field field, const auto& value) {
      object[std::string(field.name)] = encode(value);
    });
    return object;
  }

  static Json encode(const Case& test_case) {
    Json object = make_object(10);
    const auto add = make_member_writer(object);
    add("id", test_case.id);
    add("itemsize", test_case.itemsize);
    add("modulus", test_case.modulus);
    add("shape", test_case.shape);
    add("ops", test_case.ops);
    add("ask", std::string(get_query_name(test_case.query)));
    if (has_source(test_case.query)) add("source", test_case.source);
    add("index", test_case.index);
    if (test_case.want_snippet) add("want_snippet", true);
    if (test_case.snippet_only) add("snippet_only", true);
    return object;
  }

  static Json encode(const Reply& reply) {
    Json object = make_object(16);
    object["id"] = reply.id;
    object["status"] = status_names[static_cast<int>(reply.status)];
    if (reply.view) {
      object["shape"] = encode(reply.view->shape);
      visit_description(*reply.view, make_member_writer(object));
    }
    visit_reply(reply, make_member_writer(object));
    return object;
  }

  /// An ordered object copies all its members when it grows.
  static Json make_object(std::size_t member_count) {
    Json object = Json::object();
    object.get_ref<Json::object_t&>().reserve(member_count);
    return object;
  }
};

}  // namespace

std::string to_json(const Case& test_case) { return to_json_line(Writer::encode(test_case)); }
std::string to_json(const Reply& reply) { return to_json_line(Writer::encode(reply)); }

std::string to_json(const Dialect& dialect) {
  Json object = {{"protocol", protocol_version}};
  visit_dialect(dialect, Writer::make_member_writer(object));
  return to_json_line(object);
}

std::string to_json(const TestVector& vector) {
  Json object = Writer::make_object(3);
  object["case"] = Writer::encode(vector.test_case);
  object["expect"] = Writer::encode(vector.expected);
  object["may_refuse"] = vector.may_refuse;
  return to_json_line(object);
}

}  // namespace stridewise::oracle
