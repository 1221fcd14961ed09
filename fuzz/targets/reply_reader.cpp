// The readers of what an adapter prints: its greeting and its replies.

#include "fuzz/harness/text.hpp"
#include "stridewise/oracle/generate.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::fuzz {
namespace {

using namespace oracle;

Reply generate_reply(ChoiceSource& choices) {
  Reply reply{.id = generate_edge_value(choices),
              .status = choices.pick({ReplyStatus::ok, ReplyStatus::rejected,
                                      ReplyStatus::unsupported, ReplyStatus::exception})};
  if (choices.next_bool(2)) {
    const reference::Layout layout = generate_layout(choices, Scale::any);
    reply.view = {layout.extents(),     layout.strides(),     layout.offset(),
                  choices.next_bool(2), choices.next_bool(2), layout.required_size()};
  }
  for (auto* list : {&reply.values, &reply.storage}) {
    if (!choices.next_bool(3)) continue;
    const std::size_t count = choices.next_index(5);
    list->emplace(count, generate_edge_value(choices));
  }
  for (auto* number : {&reply.address, &reply.at, &reply.source_at}) {
    if (choices.next_bool(4)) *number = generate_edge_value(choices);
  }
  for (auto* text : {&reply.reason, &reply.message, &reply.snippet}) {
    if (choices.next_bool(4)) *text = generate_ascii(choices);
  }
  if (choices.next_bool(4)) reply.overlap = choices.next_bool(2);
  return reply;
}

Reply read_reply(std::string_view line) {
  const std::optional<Reply> reply = parse_reply(line);
  if (!reply) throw InputError("the line is not a reply");
  require(reply->status != ReplyStatus::crashed && reply->status != ReplyStatus::timed_out,
          "only the oracle reports a crash or a timeout");
  return *reply;
}

Dialect generate_dialect(ChoiceSource& choices) {
  Dialect dialect = get_full_dialect();
  dialect.library = generate_ascii(choices);
  dialect.ops.resize(choices.next_index(4));
  if (choices.next_bool(2)) dialect.lacks = {choices.pick({"empty", "as_strided.checks"})};
  if (choices.next_bool(2)) dialect.ranks = {0, choices.next_in_range(1, 64)};
  if (choices.next_bool(2)) dialect.max_argument = generate_edge_value(choices);
  dialect.lazy = choices.next_bool(2);
  return dialect;
}

Dialect read_greeting(std::string_view line) {
  if (auto dialect = parse_greeting(line)) return *dialect;
  throw InputError("the line is not a greeting");
}

bool check_reply_reader(ChoiceSource& choices) {
  const auto write = [](const auto& message) { return to_json(message); };
  if (choices.next_bool(4)) {
    return check_reader(choices, write(generate_dialect(choices)), read_greeting, write)
        .has_value();
  }
  return check_reader(choices, write(generate_reply(choices)), read_reply, write).has_value();
}

const Target target("reply_reader", check_reply_reader);

}  // namespace
}  // namespace stridewise::fuzz
