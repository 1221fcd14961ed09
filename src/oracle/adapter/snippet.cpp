#include "oracle/adapter/snippet.hpp"

#include <algorithm>
#include <format>

#include "core/join.hpp"
#include "generate/step_fields.hpp"
#include "stridewise/reference/layout.hpp"

namespace stridewise::oracle {
namespace {

using Values = std::map<std::string_view, std::string>;

/// Replaces each `$name` that has a value. Other text may follow a name directly.
std::string substitute_variables(std::string_view text, const Values& values) {
  std::string result;
  for (std::size_t dollar_index = text.find('$'); dollar_index != std::string_view::npos;
       dollar_index = text.find('$')) {
    result += text.substr(0, dollar_index);
    text.remove_prefix(dollar_index + 1);
    // Backwards, so that "index" is tried before "in".
    const auto value = std::find_if(values.rbegin(), values.rend(), [&](const auto& entry) {
      return text.starts_with(entry.first);
    });
    result += value == values.rend() ? "$" : value->second;
    if (value != values.rend()) text.remove_prefix(value->first.size());
  }
  return result += text;
}

Result<reference::Layout> apply_step(const reference::Layout& layout, const auto& op) {
  return layout | op;
}

Result<reference::Layout> apply_step(const reference::Layout& layout, const op::Reshape& op) {
  return reference::Layout::row_major(layout.extents()) | view(op.shape);
}

class SnippetWriter {
 public:
  explicit SnippetWriter(const Snippets& snippets) : snippets_(snippets) {}

  std::optional<std::string> write(const Case& test_case) && {
    const auto base = reference::Layout::row_major(test_case.shape);
    if (!base) return std::nullopt;
    append_line("base", {{"out", "base"},
                         {"shape", format_value(test_case.shape)},
                         {"rank", std::to_string(test_case.shape.size())},
                         {"itemsize", format_value(test_case.itemsize)}});
    Values last = {{"in", add_chain(test_case.ops, *base, "v")},
                   {"value", format_value(test_case.modulus)}};
    last["source"] = add_chain(test_case.source, *base, "s");
    append_line(get_query_name(test_case.query), last);
    return is_complete_ ? std::optional(std::move(text_)) : std::nullopt;
  }

 private:
  std::string render_template(std::string_view name, const Values& values = {}) {
    const auto found = snippets_.find(name);
    is_complete_ &= found != snippets_.end();
    return is_complete_ ? substitute_variables(found->second, values) : "";
  }

  void append_line(std::string_view name, const Values& values) {
    text_ += render_template(name, values) + '\n';
  }

  std::string add_chain(const Chain& chain, reference::Layout layout, std::string_view prefix) {
    std::string tensor = "base";
    for (std::size_t i = 0; i < chain.size(); ++i) {
      Values values = {{"in", tensor}};
      values["out"] = tensor = std::format("{}{}", prefix, i + 1);
      const bool is_squeeze_all =
          is<op::Squeeze>(chain[i]) && !std::get<op::Squeeze>(chain[i]).axis;
      for_each_field(chain[i], [&](Field field, const auto& value) {
        if (!is_squeeze_all) values[field.name] = this->format_value(value);
      });
      layout = std::visit([&](const auto& op) { return apply_step(layout, op); }, chain[i])
                   .value_or(layout);
      values["rank"] = std::to_string(layout.rank());
      append_line(is_squeeze_all ? "squeeze_all" : get_step_name(chain[i].index()), values);
    }
    return tensor;
  }

  /// C++ has no literal for the minimum of int64.
  static std::string format_value(std::int64_t value) {
    return value == int64_min ? "INT64_MIN" : std::to_string(value);
  }
  std::string format_value(const std::optional<std::int64_t>& value) {
    return value ? format_value(*value) : render_template("none");
  }
  std::string format_value(const IndexItem& item) {
    if (const auto* index = std::get_if<std::int64_t>(&item)) return format_value(*index);
    const auto* range = std::get_if<Range>(&item);
    if (range == nullptr)
      return render_template(std::holds_alternative<NewAxis>(item) ? "new_axis" : "ellipsis");
    return render_template("range", {{"start", format_value(range->start)},
                                     {"stop", format_value(range->stop)},
                                     {"step", format_value(range->step)}});
  }
  template <class T>
  std::string format_value(const InlineVector<T>& list) {
    std::vector<std::string> parts;
    for (const T& entry : list) parts.push_back(format_value(entry));
    return std::format("{}", join(parts, ", "));
  }

  const Snippets& snippets_;
  std::string text_;
  bool is_complete_ = true;
};

}  // namespace

std::optional<std::string> write_snippet(const Case& test_case, const Snippets& snippets) {
  return SnippetWriter(snippets).write(test_case);
}

}  // namespace stridewise::oracle
