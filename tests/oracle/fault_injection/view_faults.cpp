#include <algorithm>
#include <limits>

#include "tests/oracle/fault_injection/fake_library.hpp"

namespace stridewise::fault_injection {
namespace {

using Outcome = std::optional<Result<View>>;
using std::int64_t;
using std::uint64_t;

/// A fault in one operation. `inject` gets the view, the operation and the correct result.
template <class Op>
Fault make_step_fault(std::string name, std::string signature,
                      Outcome (*inject)(const View&, Op&, const Result<View>&)) {
  return {std::move(name), std::move(signature),
          [inject](const View& view, const oracle::Step& step) {
            if (!std::holds_alternative<Op>(step)) return Outcome();
            Op op = std::get<Op>(step);
            return inject(view, op, apply_correct_step(view, step));
          }};
}
// Supplies the lambda's parameter list.
#define FAULT(Op, name, signature, ...)                                                      \
  make_step_fault<op::Op>(name, signature,                                                   \
                          []([[maybe_unused]] const View& view, [[maybe_unused]] op::Op& op, \
                             [[maybe_unused]] const Result<View>& result)                    \
                              ->Outcome __VA_ARGS__)

const Error rejection = {ErrorCode::bad_argument, "no"};

bool has_error(const Result<View>& result, ErrorCode code) {
  return !result && result.error().code == code;
}
int64_t get_rank(const View& view) { return std::ssize(view.shape); }
int64_t normalize_axis(const View& view, int64_t axis) {
  return axis < 0 ? axis + get_rank(view) : axis;
}
int64_t get_extent(const View& view, int64_t axis) {
  return view.shape[normalize_axis(view, axis)];
}
int64_t to_signed(uint64_t bits) { return static_cast<int64_t>(bits); }
bool has_negative_step(const op::Slice& op) { return op.range.step.value_or(1) < 0; }

int64_t get_wrapping_count(const Dims& shape) {
  uint64_t count = 1;
  for (const int64_t extent : shape) count *= extent;
  return to_signed(count);
}
bool has_negative(const Dims& dims) {
  return std::ranges::any_of(dims, [](int64_t n) { return n < 0; });
}

View with_extent(View view, int64_t axis, int64_t extent) {
  view.shape[normalize_axis(view, axis)] = extent;
  return view;
}

std::vector<Fault> list_slice_faults() {
  return {
      FAULT(Slice, "a reversed start is clamped to n",
            "slice:wrong:negative_steps+out_of_range_slices",
            {
              if (!result || !has_negative_step(op) || op.range.start < get_extent(view, op.axis))
                return {};
              const View longer = with_extent(view, op.axis, get_extent(view, op.axis) + 1);
              return to_layout(longer) ? apply_correct_step(longer, op) : result;
            }),
      FAULT(Slice, "a reversed stop is clamped to 0",
            "slice:wrong:negative_steps+negative_indices+out_of_range_slices",
            {
              if (result && has_negative_step(op) && op.range.stop &&
                  op.range.stop < -get_extent(view, op.axis))
                op.range.stop = 0;
              return apply_correct_step(view, op);
            }),
      FAULT(Slice, "a start before the front wraps twice",
            "slice:wrong:negative_indices+out_of_range_slices",
            {
              if (!result || !op.range.start || has_negative_step(op)) return {};
              if (*op.range.start < -get_extent(view, op.axis))
                *op.range.start += get_extent(view, op.axis);
              return apply_correct_step(view, op);
            }),
      FAULT(Slice, "the length rounds down", "slice:wrong:steps",
            {
              if (!result || op.range.step.value_or(1) < 2) return {};
              const auto dense =
                  apply_correct_step(view, slice(op.axis, {op.range.start, op.range.stop}));
              return with_extent(*result, op.axis, get_extent(*dense, op.axis) / *op.range.step);
            }),
      FAULT(Slice, "rounding up overflows", "slice:wrong:huge",
            {
              if (!result || op.range.step.value_or(1) < 2) return {};
              const auto dense =
                  apply_correct_step(view, slice(op.axis, {op.range.start, op.range.stop}));
              const int64_t sum = to_signed(get_extent(*dense, op.axis) +
                                            static_cast<uint64_t>(*op.range.step) - 1);
              return with_extent(*result, op.axis, std::max<int64_t>(sum / *op.range.step, 0));
            }),
      FAULT(Slice, "the lowest step is negated", "slice:wrong:huge",
            {
              if (!result || op.range.step != std::numeric_limits<int64_t>::min()) return {};
              return with_extent(*result, op.axis, 0);
            }),
      FAULT(Slice, "bounds are narrowed to int32", "slice:wrong:huge",
            {
              for (auto* bound : {&op.range.start, &op.range.stop}) {
                if (*bound) *bound = static_cast<std::int32_t>(**bound);
              }
              return apply_correct_step(view, op);
            }),
      FAULT(Slice, "step 0 counts as 1", "slice:accepted:steps+bad_argument",
            {
              if (op.range.step == 0) op.range.step = 1;
              return apply_correct_step(view, op);
            }),
      FAULT(Slice, "a stop past the end is rejected", "slice:refused:out_of_range_slices",
            {
              if (result && op.range.stop > get_extent(view, op.axis)) return rejection;
              return {};
            }),
      FAULT(Slice, "a second reversal keeps the sign", "slice:wrong:negative_steps",
            {
              if (!result || !has_negative_step(op) ||
                  view.strides[normalize_axis(view, op.axis)] >= 0)
                return {};
              View wrong = *result;
              wrong.strides[normalize_axis(view, op.axis)] = to_signed(
                  0 - static_cast<uint64_t>(wrong.strides[normalize_axis(view, op.axis)]));
              return wrong;
            }),
  };
}

std::vector<Fault> list_overflow_faults() {
  return {
      FAULT(View, "the count of a view wraps", "view:accepted:huge",
            {
              if (result || has_negative(op.shape) ||
                  get_wrapping_count(op.shape) != get_wrapping_count(view.shape) ||
                  has_error(result, ErrorCode::needs_copy)) {
                return {};
              }
              return View{op.shape, Dims(op.shape.size(), 1), view.offset};
            }),
      FAULT(BroadcastTo, "the count of a broadcast wraps", "broadcast_to:accepted:huge",
            {
              if (!has_error(result, ErrorCode::overflow) || get_wrapping_count(op.shape) < 0)
                return {};
              return View{op.shape, Dims(op.shape.size(), 0), view.offset};
            }),
      FAULT(AsStrided, "a span wraps", "as_strided:accepted:huge",
            {
              if (result || has_negative(op.shape) || op.shape.size() != op.strides.size())
                return {};
              uint64_t low = op.offset;
              uint64_t high = op.offset;
              for (std::size_t i = 0; i < op.shape.size(); ++i) {
                (op.strides[i] < 0 ? low : high) +=
                    static_cast<uint64_t>(op.strides[i]) * (op.shape[i] - 1);
              }
              if (!Shape::of(op.shape) || to_signed(low) < 0 ||
                  high >= static_cast<uint64_t>(get_wrapping_count(view.shape)))
                return {};
              return View{op.shape, op.strides, op.offset};
            }),
      FAULT(Select, "an index is narrowed to int32", "select:accepted:huge",
            {
              return result ? result
                            : apply_correct_step(
                                  view, select(op.axis, static_cast<std::int32_t>(op.index)));
            }),
      FAULT(Diagonal, "the lowest offset is negated", "diagonal:wrong:huge",
            {
              if (op.offset == std::numeric_limits<int64_t>::min()) op.offset = 0;
              return apply_correct_step(view, op);
            }),
  };
}

std::vector<Fault> list_validation_faults() {
  return {
      FAULT(Select, "index n is accepted", "select:accepted:clamped_index+out_of_bounds",
            {
              if (!has_error(result, ErrorCode::out_of_bounds) ||
                  op.index != get_extent(view, op.axis))
                return {};
              return apply_correct_step(with_extent(view, op.axis, op.index + 1), op);
            }),
      FAULT(Permute, "a repeated axis is accepted", "permute:accepted:bad_axis",
            {
              const auto exists = [&](int64_t axis) { return axis >= 0 && axis < get_rank(view); };
              if (!has_error(result, ErrorCode::bad_axis) || !std::ranges::all_of(op.axes, exists))
                return {};
              return view;
            }),
      FAULT(Permute, "only the sum of the axes is checked", "permute:accepted:bad_axis",
            { return !result && op.axes == Dims{1, 1, 1} && get_rank(view) == 3 ? view : result; }),
      FAULT(BroadcastTo, "leading unit axes are dropped", "broadcast_to:accepted:bad_rank",
            {
              if (!has_error(result, ErrorCode::bad_rank) || view.shape.empty() ||
                  view.shape[0] != 1)
                return {};
              return apply_correct_step(*apply_correct_step(view, squeeze(0)), op);
            }),
      FAULT(Squeeze, "any axis is squeezed", "squeeze:accepted:squeeze_any_extent+shape_mismatch",
            {
              return has_error(result, ErrorCode::shape_mismatch)
                         ? apply_correct_step(view, select(*op.axis, 0))
                         : result;
            }),
      FAULT(Unsqueeze, "the last axis index is rejected", "unsqueeze:refused",
            { return op.axis == get_rank(view) ? rejection : result; }),
      FAULT(AsStrided, "the storage may be one short", "as_strided:accepted:out_of_bounds",
            {
              if (!has_error(result, ErrorCode::out_of_bounds)) return {};
              return apply_correct_step({{get_wrapping_count(view.shape) + 1}, {1}}, op);
            }),
      FAULT(AsStrided, "only the highest address is checked",
            "as_strided:accepted:negative_strides+out_of_bounds",
            {
              if (!has_error(result, ErrorCode::out_of_bounds) || !has_negative(op.strides) ||
                  op.offset < 0 || to_layout({op.shape, op.strides, op.offset})) {
                return {};
              }
              return View{op.shape, op.strides, op.offset};
            }),
      FAULT(View, "only contiguous views are viewed", "view:refused",
            { return result && !to_layout(view)->is_c_contiguous() ? rejection : result; }),
      FAULT(View, "a view ignores gaps", "view:accepted:needs_copy",
            {
              if (!has_error(result, ErrorCode::needs_copy)) return {};
              return apply_correct_step(
                  {view.shape, Layout::row_major(view.shape)->strides(), view.offset}, op);
            }),
      FAULT(View, "two extents may be -1", "view:accepted:negative_extents+bad_argument",
            {
              if (std::ranges::count(op.shape, -1) == 2) *std::ranges::find(op.shape, -1) = 1;
              return apply_correct_step(view, op);
            }),
      FAULT(Unfold, "a window may be longer than its axis", "unfold:accepted:bad_argument",
            {
              if (!has_error(result, ErrorCode::bad_argument) || op.step < 1 || op.size < 0)
                return {};
              return op.size - 1 == get_extent(view, op.axis) ? Outcome(view) : Outcome();
            }),
      FAULT(BroadcastTo, "1 does not broadcast to 0", "broadcast_to:refused:empty",
            {
              return result && get_wrapping_count(op.shape) == 0 &&
                             get_wrapping_count(view.shape) != 0
                         ? rejection
                         : result;
            }),
      FAULT(Flip, "a zero in the middle is rejected", "flip:refused:empty",
            { return result && get_rank(view) == 3 && view.shape[1] == 0 ? rejection : result; }),
  };
}

std::vector<Fault> list_geometry_faults() {
  return {
      FAULT(Permute, "the inverse is applied", "permute:wrong",
            {
              return result ? apply_correct_step(view, permute(*inverse_permutation(op.axes)))
                            : result;
            }),
      FAULT(Flip, "a reversed axis stays reversed", "flip:wrong",
            { return result && view.strides[normalize_axis(view, op.axis)] < 0 ? view : result; }),
      FAULT(Diagonal, "the matrix is taken to be square", "diagonal:wrong",
            {
              if (!result || op.offset <= 0) return {};
              const int64_t side = std::min(get_extent(view, op.axis0), get_extent(view, op.axis1));
              return with_extent(*result, -1, std::max<int64_t>(side - op.offset, 0));
            }),
      FAULT(Diagonal, "the axes are sorted", "diagonal:wrong",
            {
              if (result && normalize_axis(view, op.axis0) > normalize_axis(view, op.axis1))
                std::swap(op.axis0, op.axis1);
              return apply_correct_step(view, op);
            }),
      FAULT(Unfold, "a remainder gets a window", "unfold:wrong:steps",
            {
              if (!result || (get_extent(view, op.axis) - op.size) % op.step == 0) return {};
              return with_extent(*result, normalize_axis(view, op.axis),
                                 result->shape[normalize_axis(view, op.axis)] + 1);
            }),
      FAULT(Select, "the input offset is dropped", "select:wrong",
            {
              return result ? Result<View>(View{
                                  result->shape, result->strides,
                                  to_signed(static_cast<uint64_t>(result->offset) - view.offset)})
                            : result;
            }),
      FAULT(BroadcastTo, "a unit axis keeps its stride", "broadcast_to:wrong",
            {
              if (!result || view.shape.empty() || view.shape.back() != 1) return {};
              View wrong = *result;
              wrong.strides.back() = view.strides.back();
              return wrong;
            }),
      FAULT(Transpose, "a negative axis counts from 4", "transpose:wrong:negative_axes+high_rank",
            {
              if (result && op.axis1 < 0 && get_rank(view) > 4 && op.axis1 >= -4) op.axis1 += 4;
              return apply_correct_step(view, op);
            }),
  };
}

}  // namespace

std::vector<Fault> list_view_faults() {
  std::vector<Fault> faults;
  for (const auto& group : {list_slice_faults(), list_overflow_faults(), list_validation_faults(),
                            list_geometry_faults()}) {
    faults.insert(faults.end(), group.begin(), group.end());
  }
  return faults;
}

}  // namespace stridewise::fault_injection
