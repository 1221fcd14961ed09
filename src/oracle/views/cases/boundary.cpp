#include "oracle/views/cases/boundary.hpp"

#include <algorithm>
#include <format>
#include <string>

#include "oracle/views/cases/adapt.hpp"
#include "stridewise/oracle/expression.hpp"

namespace stridewise::oracle {
namespace {

struct BoundarySpec {
  std::string_view view;
  Query query = queries::Read();
  std::string_view source = {};  ///< Steps from the same base.
};
using Group = std::vector<BoundarySpec>;

Group list_slice_cases() {
  return {
      {"(2,3)"},
      {"(5,3).slice(0,1,4)"},
      {"(5,3).slice(0,step=2)"},
      {"(5,3).slice(0,step=-1)"},
      {"(6,3).slice(0,4,0,-3)"},
      {"(5,3).slice(0,-2,-1)"},
      {"(5,3).slice(0,1,7)"},
      {"(5,3).slice(0,-7,3)"},
      {"(5,3).slice(0,5,None,-1)"},
      {"(5,3).slice(0,7,-7,-2)"},
      {"(5,3).slice(0,-6,None,-1)"},
      {"(5,3).slice(0,3,-1,-1)"},
      {"(5,3).slice(0,3,1)"},
      {"(5,3).slice(0,2,2,2)"},
      {"(5,3).slice(0,step=0)"},
      {"(5,3).slice(0,0,4294967298)"},
      {"(5,3).slice(0,step=2147483647)"},
      {"(5,3).slice(0,step=4294967297)"},
      {"(5,3).slice(0,1,None,9223372036854775807)"},
      {"(5,3).slice(0,step=-9223372036854775808)"},
      {"(5,3).slice(0,-9223372036854775808,9223372036854775807)"},
      {"(5,3).slice(0,9223372036854775807,-9223372036854775808,-1)"},
      {"(1).broadcast_to(9007199254740993).slice(0,step=2)"},
      {"(9007199254740993).slice(0,step=2)"},
      {"(4,3,2)[1:, None, ..., -1]"},
  };
}

Group list_view_cases() {
  return {
      {"(2,3,4).permute(1,2,0)"},
      {"(3,4).select(1,-1)"},
      {"(3,4).flip(0).flip(1).flip(0)"},
      {"(7,2).slice(0,step=-2).slice(0,1,None,-1)"},
      {"(2,3,4).transpose(0,-1)"},
      {"(2,3,4).move_axis(0,2)"},
      {"(3,5).diagonal(0,1,1)"},
      {"(5,3).diagonal(0,1,-3)"},
      {"(3,2,5).diagonal(2,0,1)"},
      {"(2,3).diagonal(0,1,4)"},
      {"(2,3).diagonal(0,1,-2147483648)"},
      {"(8,2).unfold(0,3,2)"},
      {"(3,1,1).squeeze()"},
      {"(3,4).unsqueeze(-1)"},
      {"(3,1).broadcast_to(2,3,4)"},
      {"(3,1).broadcast_with(4)"},
      {"(4,6).view(2,-1,3)"},
      {"(4,6).slice(1,0,4).view(2,2,2,2)"},
      {"(2,3).permute(1,0).reshape(6)"},
      {"(2,3,4).flatten(1,2).unflatten(1,(2,-1))"},
      {"(12).as_strided((3,1,4),(4,7,1))"},
      {"(12).as_strided((3,4),(1,3))"},
      {"(4,3).slice(0,1,3)"},
      {"(6).as_strided((2,2),(-3,1),3)"},
  };
}

Group list_invalid_cases() {
  return {
      {"(3,4).select(0,3)"},
      {"(3,4).select(0,-4)"},
      {"(3,4).select(0,4294967296)"},
      {"(3,4).slice(2)"},
      {"(3,4).permute(0,0)"},
      {"(3,4).permute(0)"},
      {"(3,4).transpose(0,2)"},
      {"(3,4).flip(-3)"},
      {"(3,4).squeeze(0)"},
      {"(3,4).unsqueeze(3)"},
      {"(3,4).broadcast_to(3,8)"},
      {"(3,4).broadcast_to(1,4)"},
      {"(1,4).broadcast_to(4)"},
      {"(3,4).diagonal(1,1)"},
      {"(3,4).unfold(0,4,1)"},
      {"(3,4).unfold(0,2,0)"},
      {"(3,4).view(5,-1)"},
      {"(3,4).view(-3,-4)"},
      {"(3,4).permute(1,0).view(12)"},
      {"(6).as_strided((2,3),(3,1),1)"},
      {"(6).as_strided((3),(-1),1)"},
      // Counts and spans that wrap around 2^64 onto a valid value.
      {"(4).view(4611686018427387905,4)"},
      {"(2,4294967298).slice(1,0,2).view(4)"},
      {"(0).view(4294967296,4294967296)"},
      {"(1).broadcast_to(4294967296,4294967296)"},
      {"(4).as_strided((5),(4611686018427387904))"},
      {"(4).as_strided((2,2,2),(9223372036854775807,9223372036854775807,2))"},
  };
}

Group list_empty_cases() {
  return {
      {"(0,3).permute(1,0)"},      {"(3,0).slice(0,1)"},        {"(2,0,3).flip(1)"},
      {"(0,3).slice(0,step=-1)"},  {"(3,0).select(0,1)"},       {"(0,3).select(0,0)"},
      {"(3,0).view(0,5)"},         {"(0,3).view(-1,3)"},        {"(0,3).view(0,-1)"},
      {"(1,3).broadcast_to(0,3)"}, {"(0,3).broadcast_to(2,3)"}, {"(3,0).diagonal()"},
      {"(3).unfold(0,0,1)"},       {"().unsqueeze(0)"},         {"(4).as_strided((0,2),(100,1),7)"},
      {"(0).as_strided((2),(1))"},
  };
}

Group list_copy_cases() {
  return {
      {"(4,5).slice(1,0,3)", queries::Write()},
      {"(12,5).slice(0,0,6).slice(1,0,3)", queries::Copy(), ".slice(0,6).slice(1,0,3)"},
      {"(8,2).slice(0,1)", queries::Copy(), ".slice(0,0,7)"},
      {"(8,2).slice(0,0,7)", queries::Copy(), ".slice(0,1)"},
      {"(8).slice(0,step=2)", queries::Overlap(), ".slice(0,1,None,2)"},
      {"(5).slice(0,step=2)", queries::Copy(), ".slice(0,None,3)"},
      {"(4,4)", queries::Copy(), ".permute(1,0)"},
      {"(9).slice(0,step=-2)", queries::Write()},
      {"(6)", queries::Copy(), ".slice(0,step=-1)"},
      {"(9).slice(0,step=3)", queries::Overlap(), ".slice(0,4,None,2)"},
      {"(2,2,2,2,2,2,2,2,2).permute(8,7,6,5,4,3,2,1,0)"},
      {"(2,3,2,3,2,2).permute(5,4,3,2,1,0)"},
      {"(33,17).permute(1,0)"},
      {"(31,63).permute(1,0)"},
      {"(65,65).permute(1,0)"},
      {"(64,32).permute(1,0)"},
      {"(97,103).permute(1,0)"},
      {"(10002).slice(0,1,None,2)"},
      {"(5001).slice(0,1)", queries::Copy(), ".slice(0,0,5000)"},
  };
}

Case make_boundary_case(const BoundarySpec& spec, std::int64_t itemsize) {
  Expression view = parse_expression(spec.view);
  Case test_case = make_case(itemsize, view.shape, spec.query);
  test_case.ops = std::move(view.steps);
  test_case.source = parse_expression(std::format("(){}", spec.source)).steps;
  return test_case;
}

/// Few elements, far apart. The smallest item takes addresses past each limit, and the ordinary
/// one only byte offsets.
std::vector<Case> make_wide_cases(const Capabilities& capabilities) {
  std::vector<Case> cases;
  for (const std::int64_t itemsize :
       {std::ranges::min(capabilities.itemsizes), capabilities.itemsizes[0]}) {
    if (!cases.empty() && cases[0].itemsize == itemsize) break;
    for (const int rows : {9, 17}) {
      for (const char* suffix : {"", ".permute(1,0)", ".flip(0)", ".slice(0,-1)"}) {
        const std::int64_t columns = (std::int64_t{1} << 28) / itemsize;
        const std::string view = std::format("({},{}).slice(1,5,8){}", rows, columns, suffix);
        cases.push_back(make_boundary_case({view}, itemsize));
      }
    }
  }
  return cases;
}

}  // namespace

std::vector<EvaluatedCase> make_boundary_cases(const Capabilities& capabilities) {
  std::vector<EvaluatedCase> evaluated_cases;
  const auto add = [&](Case test_case) {
    if (auto evaluated = adapt_to_capabilities(std::move(test_case), capabilities))
      evaluated_cases.push_back(std::move(*evaluated));
  };
  // The groups are interleaved, so that a run which ends early covers some of each.
  const Group groups[] = {list_slice_cases(), list_view_cases(), list_invalid_cases(),
                          list_empty_cases(), list_copy_cases()};
  for (std::size_t row = 0; row < std::ranges::max(groups, {}, &Group::size).size(); ++row) {
    for (const Group& group : groups) {
      if (row >= group.size()) continue;
      const std::size_t size =
          &group == std::end(groups) - 1 ? row % capabilities.itemsizes.size() : 0;
      add(make_boundary_case(group[row], capabilities.itemsizes[size]));
    }
  }
  if (capabilities.wide) std::ranges::for_each(make_wide_cases(capabilities), add);
  return evaluated_cases;
}

}  // namespace stridewise::oracle
