#include "oracle/views/failures/signature.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <vector>

#include "core/join.hpp"
#include "oracle/text/text.hpp"
#include "stridewise/oracle/input_error.hpp"

namespace stridewise::oracle {
namespace {

constexpr std::string_view itemsize_prefix = "itemsize_";

/// Removes the text up to a separator from `text`, and returns it.
std::string_view consume_token(std::string_view& text, char separator) {
  const std::string_view first = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(first.size() + 1, text.size()));
  return first;
}

bool is_site(std::string_view name) {
  constexpr auto others = std::to_array<std::string_view>(
      {"base", "contiguity", "required_size", "address", "subject"});
  return find_step_kind(name) || find_query(name) || std::ranges::count(others, name) > 0;
}

}  // namespace

std::optional<std::size_t> find_matching_state(const Chain& chain, const ChainTrace& trace,
                                               const Signature& signature) {
  for (std::size_t k = 0; k < trace.states().size(); ++k) {
    const std::string_view site = k == 0 ? "base" : get_step_name(chain[k - 1].index());
    if (trace.states()[k].features.includes(signature.conditions) && site == signature.site)
      return k;
  }
  return std::nullopt;
}

std::string_view get_query_site(const Case& test_case) {
  return test_case.index ? "address" : get_query_name(test_case.query);
}

FeatureSet get_conditions(FeatureSet features) {
  using enum Feature;
  // The other features of a wrapping number depend on its exact value, so they are dropped.
  if (features.has(huge)) return {huge};
  if (features.has(negative_steps)) features = features - FeatureSet{steps, negative_strides};
  return features - FeatureSet{checks, past_limit};
}

bool subsumes(const Signature& general, const Signature& specific) {
  // A wrong intermediate value often fails one of the library's own checks, or hides the need to
  // copy.
  const bool may_follow =
      specific.outcome == Outcome::refused ||
      (specific.outcome == Outcome::accepted && specific.conditions.has(Feature::needs_copy));
  const bool same_effect =
      general.outcome == specific.outcome || (general.outcome == Outcome::wrong && may_follow);
  FeatureSet implied = specific.conditions;
  if (implied.has(Feature::negative_steps)) implied |= {Feature::steps, Feature::negative_strides};
  return general.site == specific.site && same_effect && implied.includes(general.conditions) &&
         general.conditions.has(Feature::huge) == specific.conditions.has(Feature::huge) &&
         (general.itemsize == 0 || general.itemsize == specific.itemsize);
}

bool matches_signature(const EvaluatedCase& evaluated, const Signature& signature) {
  const Case& test_case = evaluated.test_case;
  if (signature.itemsize != 0 && signature.itemsize != test_case.itemsize) return false;
  if (get_query_site(test_case) == signature.site || signature.site == "contiguity" ||
      signature.site == "required_size") {
    const FeatureSet reply_features = {Feature::contiguous, Feature::scattered,
                                       Feature::result_layout};
    return evaluated.is_valid() &&
           evaluated.features.includes(signature.conditions - reply_features);
  }
  return find_matching_state(test_case.ops, evaluated.view, signature) ||
         find_matching_state(test_case.source, evaluated.source, signature);
}

std::string to_string(const Signature& signature) {
  std::vector<std::string_view> conditions = get_feature_names(signature.conditions);
  const std::string itemsize = std::format("{}{}", itemsize_prefix, signature.itemsize);
  if (signature.itemsize != 0) conditions.emplace_back(itemsize);
  return std::format("{}:{}{}{}", signature.site,
                     outcome_names.at(static_cast<std::size_t>(signature.outcome)),
                     conditions.empty() ? "" : ":", join(conditions, "+"));
}

Signature parse_signature(std::string_view text) {
  const auto make_error = [whole = text] {
    return InputError("the known failure " + quote(whole) +
                      " is not a valid signature; copy it from a report");
  };
  Signature signature{std::string(consume_token(text, ':'))};
  signature.outcome =
      static_cast<Outcome>(find_name(outcome_names, consume_token(text, ':')).value_or(0));
  if (!is_failure(signature.outcome) || !is_site(signature.site)) throw make_error();
  while (!text.empty()) {
    const std::string_view name = consume_token(text, '+');
    const char* end = name.data() + name.size();
    if (const auto feature = find_feature(name)) {
      signature.conditions.add(*feature);
    } else if (!name.starts_with(itemsize_prefix) ||
               std::from_chars(name.data() + itemsize_prefix.size(), end, signature.itemsize).ptr !=
                   end ||
               signature.itemsize < 1) {
      throw make_error();
    }
  }
  return signature;
}

}  // namespace stridewise::oracle
