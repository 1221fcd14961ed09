#pragma once

#include <string>

#include "stridewise/oracle/case.hpp"
#include "stridewise/oracle/reply.hpp"
#include "stridewise/oracle/report.hpp"

namespace stridewise::oracle {

// The id in the JSON is 1, so that a report does not depend on the order of the probes.

Rendering render_case(Case test_case);

/// The text has the layout in `reply`, and whatever else differs from `other`.
Rendering render_reply(Reply reply, const Reply& other);

}  // namespace stridewise::oracle
