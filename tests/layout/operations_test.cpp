// One table of examples for every operation: results, errors and their precedence, and the edges
// of int64.

#include <set>
#include <vector>

#include "tests/layout/examples.hpp"

namespace stridewise::examples {
namespace {

struct Example {
  Fields layout;
  Operation operation;
  std::string_view expected;
};

const Fields scalar{{}, {}, 5};
const Fields five{{5}, {1}};
const Fields matrix{{2, 3}, {3, 1}};
const Fields transposed{{3, 2}, {1, 3}};
const Fields box{{2, 3, 4}, {12, 4, 1}};
const Fields column{{3, 1}, {1, min_int64}};
const Fields large_stride_pair{{2}, {two_62}};
const Fields longest{{max_int64}, {1}};
const Fields empty{{0, 3}, {max_int64, min_int64}, min_int64};

std::vector<Example> get_rearranging_examples() {
  return {
      {box, as_strided({2, 2}, {-3, 20}, 3), "(2,2):(-3,20)+3"},
      {box, as_strided({2}, {24}),
       "out_of_bounds: as_strided: needs storage for 25 elements, but has 24"},
      {box, as_strided({2}, {max_int64}), "overflow"},
      {empty, as_strided({0}, {9}, -9), "(0)"},
      {empty, as_strided({}, {}), "out_of_bounds"},

      {box, permute({2, 0, 1}), "(4,2,3):(1,12,4)+0"},
      {box, permute({-1, -2, -3}), "(4,3,2):(1,4,12)+0"},
      {scalar, permute({}), "():()+5"},
      {box, permute({9, 9}), "bad_rank: permute: 2 axes given for rank 3"},
      {box, permute({0, 1, 3}), "bad_axis: permute: axis 3 is out of range for rank 3"},
      {box, permute({0, 2, -1}), "bad_axis: permute: axis 2 is named twice"},
      {make_unit_fields(64), permute(Dims(64, 63)), "bad_axis"},

      {box, transpose(0, -1), "(4,3,2):(1,4,12)+0"},
      {box, transpose(1, 1), "(2,3,4):(12,4,1)+0"},
      {box, transpose(0, min_int64), "bad_axis"},
      {scalar, transpose(0, 0), "bad_axis"},

      {box, move_axis(0, -1), "(3,4,2):(4,1,12)+0"},
      {box, move_axis(2, 0), "(4,2,3):(1,12,4)+0"},
      {box, move_axis(0, 3), "bad_axis"},

      {column, squeeze(), "(3):(1)+0"},
      {column, squeeze(-1), "(3):(1)+0"},
      {make_unit_fields(64), squeeze(), "():()+0"},
      {column, squeeze(0), "shape_mismatch: squeeze: axis 0 has extent 3, not 1"},
      {empty, squeeze(0), "shape_mismatch"},
      {scalar, squeeze(0), "bad_axis"},

      {matrix, unsqueeze(-1), "(2,3,1):(3,1,_)+0"},
      {matrix, unsqueeze(-3), "(1,2,3):(_,3,1)+0"},
      {large_stride_pair, unsqueeze(0), "(1,2):(_,4611686018427387904)+0"},
      {matrix, unsqueeze(3), "bad_axis"},
      {make_unit_fields(64), unsqueeze(99),
       "bad_rank: unsqueeze: rank 65 is above the limit of 64"},

      {column, broadcast_to({2, 3, 4}), "(2,3,4):(0,1,0)+0"},
      {column, broadcast_to({3, 0}), "(3,0)"},
      {scalar, broadcast_to({max_int64}), "(9223372036854775807):(0)+5"},
      {matrix, broadcast_to({-3}), "bad_rank"},
      {scalar, broadcast_to(Dims(65, 1)), "bad_rank"},
      {matrix, broadcast_to({-1, 4}), "bad_argument"},
      {matrix, broadcast_to({2, 4}),
       "shape_mismatch: cannot broadcast (2,3) to (2,4): axis 1 has extent 3"},
      {matrix, broadcast_to({max_int64, 2, 1}), "shape_mismatch"},
      {empty, broadcast_to({1, 3}), "shape_mismatch"},
      {matrix, broadcast_to({two_62, 2, 3}), "overflow"},
      {empty, broadcast_to({two_62, 0, 3}), "overflow"},

      {column, broadcast_with({2, 1, 4}), "(2,3,4):(0,1,0)+0"},
      {matrix, broadcast_with({1}), "(2,3):(3,1)+0"},
      {matrix, broadcast_with(Dims(65, -1)), "bad_rank"},
      {matrix, broadcast_with({-1, 4}), "bad_argument"},
      {matrix, broadcast_with({max_int64, max_int64}), "shape_mismatch"},
      {column, broadcast_with({two_62}), "overflow"},
  };
}

std::vector<Example> get_indexing_examples() {
  return {
      {five, slice(0, {1, 4}), "(3):(1)+1"},
      {five, slice(0, {-2}), "(2):(1)+3"},
      {five, slice(0, {.step = 2}), "(3):(2)+0"},
      {five, slice(0, {.step = -2}), "(3):(-2)+4"},
      {five, slice(0, {3, -9, -1}), "(4):(-1)+3"},
      {five, slice(0, {3, -1, -1}), "(0)"},
      {five, slice(0, {5}), "(0)"},
      {five, slice(0, {min_int64, max_int64}), "(5):(1)+0"},
      {five, slice(0, {max_int64, min_int64, -1}), "(5):(-1)+4"},
      {five, slice(0, {.step = min_int64}), "(1):(_)+4"},
      {large_stride_pair, slice(0, {1, {}, max_int64}), "(1):(_)+4611686018427387904"},
      {large_stride_pair, slice(0, {2}), "(0)"},
      {longest, slice(0, {.step = max_int64 - 1}), "(2):(9223372036854775806)+0"},
      {longest, slice(0, {.step = -1}), "(9223372036854775807):(-1)+9223372036854775806"},
      {empty, slice(1, {2, {}, -2}), "(0,2)"},
      {five, slice(1, {.step = 0}), "bad_axis"},
      {five, slice(-1, {.step = 0}), "bad_argument: slice: the step on axis 0 is 0"},

      {box, select(1, -1), "(2,4):(12,1)+8"},
      {empty, select(1, 2), "(0)"},
      {box, select(3, 9), "bad_axis"},
      {box, select(1, 3), "out_of_bounds: select: index 3 is out of range for axis 1 of extent 3"},
      {longest, select(0, min_int64), "out_of_bounds"},
      {empty, select(0, 0), "out_of_bounds"},

      {matrix, flip(1), "(2,3):(3,-1)+2"},
      {column, flip(1), "(3,1):(1,_)+0"},
      {empty, flip(1), "(0,3)"},
      {scalar, flip(0), "bad_axis"},

      {box, index({}), "(2,3,4):(12,4,1)+0"},
      {box, index({1, new_axis, ellipsis, Range{.step = -2}}), "(1,3,2):(_,4,-2)+15"},
      {box, index({ellipsis, -1, new_axis}), "(2,3,1):(12,4,_)+3"},
      {matrix, index({1, ellipsis, 2}), "():()+5"},
      {empty, index({Range{}, 2}), "(0)"},
      {five, index({0, ellipsis, ellipsis, 0}), "bad_rank"},
      {make_unit_fields(64), index({new_axis}), "bad_rank"},
      {five, index({9, ellipsis, ellipsis}), "bad_argument: index: only one ellipsis is allowed"},
      {matrix, index({9, Range{.step = 0}}), "bad_argument"},
      {matrix, index({Range{0, 0}, 3}), "out_of_bounds"},

      {box, diagonal(1, 2), "(2,3):(12,5)+0"},
      {box, diagonal(1, 2, 2), "(2,2):(12,5)+2"},
      {box, diagonal(2, 1, 2), "(2,1):(12,_)+8"},
      {box, diagonal(0, 2, -1), "(3,1):(4,_)+12"},
      {matrix, diagonal(0, 1, 3), "(0)"},
      {matrix, diagonal(0, 1, min_int64), "(0)"},
      {matrix, diagonal(0, 1, max_int64), "(0)"},
      {column, diagonal(0, 1, -2), "(1):(_)+2"},
      {five, diagonal(7, 7), "bad_rank: diagonal: needs rank 2 or more, not 1"},
      {matrix, diagonal(1, -1), "bad_axis"},

      {five, unfold(0, 3), "(3,3):(1,1)+0"},
      {five, unfold(0, 2, 2), "(2,2):(2,1)+0"},
      {five, unfold(0, 0, 2), "(3,0)"},
      {large_stride_pair, unfold(0, 2, max_int64), "(1,2):(_,4611686018427387904)+0"},
      {empty, unfold(0, 0), "(1,3,0)"},
      {longest, unfold(0, 0, 2), "(4611686018427387904,0)"},
      {make_unit_fields(64), unfold(99, -1), "bad_rank"},
      {five, unfold(1, -1), "bad_axis"},
      {five, unfold(0, 6), "bad_argument: unfold: a window of 6 does not fit axis 0 of extent 5"},
      {five, unfold(0, 2, 0), "bad_argument: unfold: step must be at least 1, not 0"},
      {longest, unfold(0, 0), "overflow: unfold: the extent of axis 0 would be above 2^63-1"},
      {longest, unfold(0, 2), "overflow"},
  };
}

std::vector<Example> get_reshaping_examples() {
  const Fields padded{{2, 3, 4}, {15, 5, 1}};
  return {
      {box, view({4, -1}), "(4,6):(6,1)+0"},
      {padded, view({3, 2, 2, 2}), "(3,2,2,2):(10,5,2,1)+0"},
      {transposed, view({3, 1, 2}), "(3,1,2):(1,_,3)+0"},
      {{{2, 3}, {-3, -1}, 5}, view({6}), "(6):(-1)+5"},
      {{{2, 3}, {0, 0}}, view({3, 2}), "(3,2):(0,0)+0"},
      {large_stride_pair, view({1, 2}), "(1,2):(_,4611686018427387904)+0"},
      {scalar, view({-1, 1}), "(1,1):(_,_)+5"},
      {empty, view({-1, 7}), "(0,7)"},
      {box, view(Dims(65, -2)), "bad_rank"},
      {box, view({-2, 5}), "bad_argument"},
      {box, view({-1, -1}), "bad_argument"},
      {empty, view({-1, 0}),
       "bad_argument: view: -1 in (-1,0) is ambiguous beside another -1 or a 0"},
      {transposed, view({5}), "shape_mismatch: view: 6 elements do not make shape (5)"},
      {box, view({-1, 5}), "shape_mismatch"},
      // The product is 24 modulo 2^64.
      {box, view({two_62 + 6, 4}), "shape_mismatch"},
      {box, view({-1, two_32, two_32}), "shape_mismatch"},
      {empty, view({two_32, two_32}), "shape_mismatch"},
      {empty, view({two_32, two_32, 0}), "overflow"},
      {empty, view({two_32, two_32, -1}), "overflow"},
      {transposed, view({6}),
       "needs_copy: view: no strides give (3,2):(1,3)+0 the shape (6); it needs a copy"},
      {padded, view({4, 6}), "needs_copy"},
      {{{2, 2}, {0, two_62}}, view({4}), "needs_copy"},

      {box, flatten(), "(24):(1)+0"},
      {padded, flatten(0, 1), "(6,4):(5,1)+0"},
      {scalar, flatten(), "(1):(_)+5"},
      {empty, flatten(), "(0)"},
      {scalar, flatten(0, 1), "bad_axis"},
      {box, flatten(-1, 1), "bad_axis: flatten: the first axis, 2, comes after the last, 1"},
      {padded, flatten(1, 2), "needs_copy"},

      {padded, unflatten(2, {2, -1}), "(2,3,2,2):(15,5,2,1)+0"},
      {column, unflatten(1, {}), "(3):(1)+0"},
      {empty, unflatten(0, {-1, 5}), "(0,5,3)"},
      {matrix, unflatten(9, Dims(64, 1)), "bad_rank"},
      {matrix, unflatten(2, {-2}), "bad_axis"},
      {matrix, unflatten(0, {-1, -1}), "bad_argument"},
      {empty, unflatten(1, {2, 2}), "shape_mismatch"},
      {empty, unflatten(0, {0, two_62}), "overflow"},

      {box, reinterpret(1, 4), "(2,3,1):(3,1,_)+0"},
      {padded, reinterpret(4, 2), "(2,3,8):(30,10,1)+0"},
      {matrix, reinterpret(2, 3), "(2,2):(2,1)+0"},
      {column, reinterpret(2, 1), "(3,2):(2,1)+0"},
      {transposed, reinterpret(4, 4), "(3,2):(1,3)+0"},
      {scalar, reinterpret(4, 4), "():()+5"},
      {empty, reinterpret(2, 3), "(0,2)"},
      {{{two_62}, {1}}, reinterpret(two_32, two_62), "(4294967296):(1)+0"},
      {scalar, reinterpret(0, 4), "bad_rank"},
      {scalar, reinterpret(0, 0), "bad_argument"},
      {transposed, reinterpret(1, 4), "shape_mismatch"},
      {longest, reinterpret(2, 1), "overflow"},
      {large_stride_pair, reinterpret(two_62, 1), "overflow"},
      {{{2}, {1}, two_62}, reinterpret(2, 1), "overflow"},
      {large_stride_pair, reinterpret(2, 1), "needs_copy"},
      {padded, reinterpret(1, 2), "needs_copy"},
      {{{4}, {1}, 1}, reinterpret(1, 2), "needs_copy"},

      {box, coalesce(), "(24):(1)+0"},
      {padded, coalesce(), "(6,4):(5,1)+0"},
      {transposed, coalesce(), "(3,2):(1,3)+0"},
      {{{2, 1, 3}, {-3, 99, -1}, 5}, coalesce(), "(6):(-1)+5"},
      {{{2, 3}, {0, 0}}, coalesce(), "(6):(0)+0"},
      {make_unit_fields(3), coalesce(), "():()+0"},
      {empty, coalesce(), "(0)"},
  };
}

std::vector<Example> get_all_examples() {
  std::vector<Example> all;
  for (const auto& part :
       {get_rearranging_examples(), get_indexing_examples(), get_reshaping_examples()}) {
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

STRIDEWISE_SUITE(Operations);

TYPED_TEST(Operations, Examples) {
  for (const Example& example : get_all_examples()) {
    expect_result(example.layout.as<TypeParam>().value() | example.operation, example.expected,
                  example.layout.format_fields() + to_string(example.operation));
  }
}

TYPED_TEST(Operations, BadRankTakesPrecedenceForOverlongLists) {
  for (const Fields& layout : {scalar, five, empty, make_unit_fields(max_rank)}) {
    for (const std::int64_t entry : {-2, -1, 0, 1}) {
      const Dims list(max_rank + 1, entry);
      for (const Operation& operation : std::initializer_list<Operation>{
               as_strided(list, list, -1), permute(list), broadcast_to(list), broadcast_with(list),
               view(list), unflatten(0, list), unflatten(99, list)}) {
        expect_result(layout.as<TypeParam>().value() | operation, "bad_rank",
                      layout.format_fields() + to_string(operation));
      }
    }
  }
}

TEST(OperationExamples, CoverEveryOperation) {
  std::set<std::size_t> seen;
  for (const Example& example : get_all_examples()) seen.insert(example.operation.index());
  EXPECT_EQ(seen.size(), std::variant_size_v<Operation>);
}

TYPED_TEST(Operations, ChainPropagatesFirstError) {
  const Result<TypeParam> base = TypeParam::row_major({2, 3, 4});
  expect_result(base | permute({2, 0, 1}) | slice(0, {.step = -2}), "(2,2,3):(-2,12,4)+3", "ok");
  expect_result(base | select(0, 2) | flip(9), "out_of_bounds", "two errors");
}

}  // namespace
}  // namespace stridewise::examples
