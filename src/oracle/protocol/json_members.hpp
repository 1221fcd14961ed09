#pragma once

// The optional members of messages by their names in JSON, for reading and for writing.

#include "stridewise/oracle/reply.hpp"

namespace stridewise::oracle {

void visit_description(auto& view, auto&& visit) {
  visit("strides", view.strides);
  visit("offset", view.offset);
  visit("c_contiguous", view.c_contiguous);
  visit("f_contiguous", view.f_contiguous);
  visit("required_size", view.required_size);
}

void visit_reply(auto& reply, auto&& visit) {
  visit_query_results([&](const char* key, auto member) { visit(key, reply.*member); });
  visit("at", reply.at);
  visit("source_at", reply.source_at);
  visit("reason", reply.reason);
  visit("message", reply.message);
  visit("snippet", reply.snippet);
}

void visit_dialect(auto& dialect, auto&& visit) {
  visit("library", dialect.library);
  visit("version", dialect.version);
  visit("ops", dialect.ops);
  visit("asks", dialect.asks);
  visit("itemsizes", dialect.itemsizes);
  visit("lacks", dialect.lacks);
  visit("lenient", dialect.lenient);
  visit("copies", dialect.copies);
  visit("read_only", dialect.read_only);
  visit("ranks", dialect.ranks);
  visit("max_argument", dialect.max_argument);
  visit("layout_only", dialect.layout_only);
  visit("lazy", dialect.lazy);
}

inline constexpr int protocol_version = 1;

/// In the order of ReplyStatus. An adapter may send only the first five.
inline constexpr const char* status_names[] = {"ok",        "rejected", "unsupported", "error",
                                               "exception", "crashed",  "timed_out"};

}  // namespace stridewise::oracle
