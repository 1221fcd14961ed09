#pragma once

#include <variant>

#include "oracle/views/queries/copy.hpp"
#include "oracle/views/queries/describe.hpp"
#include "oracle/views/queries/overlap.hpp"
#include "oracle/views/queries/read.hpp"
#include "oracle/views/queries/write.hpp"

namespace stridewise::oracle {

auto visit_semantics(Query query, auto visit) {
  return std::visit([&]<class Q>(Q /*query*/) { return visit(QuerySemantics<Q>()); }, query);
}

}  // namespace stridewise::oracle
