// The JSON Schema of a test vector, from the same lists of fields that read and write one.

#include <nlohmann/json.hpp>
#include <ranges>

#include "generate/step_fields.hpp"
#include "oracle/protocol/json_members.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::oracle {
namespace {

using Schema = nlohmann::ordered_json;

Schema make_reference(std::string_view name) { return {{"$ref", "#/$defs/" + std::string(name)}}; }
Schema make_list_schema(const Schema& item) { return {{"type", "array"}, {"items", item}}; }

template <class T>
Schema make_schema(const T& /*value*/) {
  if constexpr (std::is_same_v<T, std::int64_t>) {
    return make_reference("int64");
  } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::string>) {
    return {{"type", std::is_same_v<T, bool> ? "boolean" : "string"}};
  } else if constexpr (std::is_same_v<T, IndexItem>) {
    return make_reference("index_item");
  } else if constexpr (std::ranges::range<T>) {
    return make_list_schema(make_schema(typename T::value_type()));
  } else {
    return {{"anyOf", {make_schema(typename T::value_type()), {{"type", "null"}}}}};
  }
}

/// An object that needs each of `properties`.
Schema make_object_schema(const Schema& properties) {
  Schema required = Schema::array();
  for (const auto& property : properties.items()) required.push_back(property.key());
  return {{"type", "object"}, {"required", required}, {"properties", properties}};
}

Schema make_step_schema() {
  Schema alternatives;
  for (const Step& step : list_alternatives<Step>()) {
    Schema properties = {{"op", {{"const", get_step_name(step.index())}}}};
    for_each_field(step, [&](Field field, const auto& value) {
      properties[std::string(field.name)] = make_schema(value);
    });
    alternatives.push_back(make_object_schema(properties));
  }
  return {{"anyOf", alternatives}};
}

Schema make_reply_schema() {
  Schema schema = make_object_schema(
      {{"id", make_reference("int64")}, {"status", {{"enum", {"ok", "rejected"}}}}});
  schema["description"] =
      "The stride of an axis of extent 1 means nothing, and must not be compared.";
  const auto add = [&]<class T>(const char* key, const std::optional<T>& /*value*/) {
    schema["properties"][key] = make_schema(T());
  };
  const Reply reply;
  const Description view;
  add("shape", std::optional<Dims>());
  visit_description(view, add);
  visit_reply(reply, add);
  return schema;
}

}  // namespace

std::string make_vector_schema() {
  const Schema int64 = make_reference("int64");
  const Schema chain = make_list_schema(make_reference("step"));
  const Schema bound = make_schema(std::optional<std::int64_t>());
  Schema case_schema = make_object_schema(
      {{"id", int64},
       {"itemsize", {{"type", "integer"}, {"minimum", 1}, {"maximum", max_itemsize}}},
       {"modulus", int64},
       {"shape", make_list_schema(int64)},
       {"ops", chain},
       {"ask", {{"enum", query_names}}}});
  case_schema["properties"].update({{"source", chain}, {"index", make_list_schema(int64)}});

  Schema schema = {{"$schema", "https://json-schema.org/draft/2020-12/schema"},
                   {"title", "One line that `stridewise vectors` writes"}};
  schema.update(make_object_schema(
      {{"case", make_reference("case")},
       {"expect", make_reference("reply")},
       {"may_refuse",
        {{"type", "boolean"},
         {"description", "The case is valid but exceeds int32, so a rejection is allowed."}}}}));
  schema["$defs"] = {
      {"int64", {{"type", "integer"}, {"minimum", int64_min}, {"maximum", int64_max}}},
      {"index_item",
       {{"anyOf",
         {int64,
          {{"enum", {"new_axis", "ellipsis"}}},
          make_object_schema({{"start", bound}, {"stop", bound}, {"step", bound}})}}}},
      {"step", make_step_schema()},
      {"case", case_schema},
      {"reply", make_reply_schema()}};
  return schema.dump(1);
}

}  // namespace stridewise::oracle
