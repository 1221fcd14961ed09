#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "layout/arithmetic.hpp"
#include "stridewise/overlap_answer.hpp"

namespace stridewise::solver {

/// The remaining part of a WorkBudget. Every loop of the solver consumes ticks, each about one
/// division or one matrix entry, so a step takes about the same time at any problem size.
class StepBudget {
 public:
  static constexpr std::int64_t ticks_per_step = 8;

  explicit StepBudget(WorkBudget budget)
      : ticks_(std::clamp<std::int64_t>(budget.steps, 0, int64_max / ticks_per_step) *
               ticks_per_step),
        should_stop_(budget.should_stop) {}

  void consume(std::size_t ticks) {
    ticks_ -= static_cast<std::int64_t>(ticks);
    if (ticks_ < next_poll_ticks_) [[unlikely]]
      poll();
  }

  /// Stops this attempt, because a number has overflowed its type.
  void mark_overflow() { has_overflowed_ = true; }

  /// True after exhaustion, overflow or cancellation. Results computed after that are invalid.
  bool is_stopped() const { return ticks_ < 0 || has_overflowed_ || is_cancelled_; }

  /// Runs `attempt` with at most `ticks` of the remaining ticks. An overflow in it does not stop
  /// this budget.
  template <class Attempt>
  Answer run_with_limit(std::int64_t ticks, Attempt attempt) {
    StepBudget sub_budget = *this;
    const std::int64_t granted_ticks = sub_budget.ticks_ = std::min(ticks, ticks_);
    sub_budget.next_poll_ticks_ = granted_ticks - (ticks_ - next_poll_ticks_);
    const Answer answer = attempt(sub_budget);
    is_cancelled_ = sub_budget.is_cancelled_;
    consume(granted_ticks - sub_budget.ticks_);
    return answer;
  }

 private:
  static constexpr std::int64_t poll_interval_ticks = ticks_per_step << 20;

  [[gnu::cold]] void poll() {
    next_poll_ticks_ = ticks_ - poll_interval_ticks;
    is_cancelled_ = is_cancelled_ || (should_stop_ != nullptr && (*should_stop_)());
  }

  std::int64_t ticks_;
  const std::function<bool()>* should_stop_;
  std::int64_t next_poll_ticks_ = ticks_ - poll_interval_ticks;
  bool is_cancelled_ = false;
  bool has_overflowed_ = false;
};

}  // namespace stridewise::solver
