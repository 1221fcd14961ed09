#pragma once

// Runs a stream of cases in batches, and delivers the results in the order of the stream. Whether
// a case is skipped depends only on earlier results, so the number of workers changes no result.

#include <algorithm>
#include <deque>
#include <functional>
#include <generator>
#include <optional>
#include <vector>

#include "oracle/execute/clock.hpp"

namespace stridewise::oracle {

/// A case in the stream, with what it says about the run's coverage.
template <class Case>
struct ScheduledCase {
  Case test_case;
  bool is_core = false;
  /// The fraction of the deterministic cases up to this one.
  double deterministic_fraction = 0;
};

/// `Check::run_batch` runs the cases. `Listener` has `should_stop()`, `should_skip(case)`,
/// `on_batch(duration, replies)` and `on_case(scheduled, reply)`; the reply of a skipped case is
/// empty, and false ends the run.
template <class Check, class Listener>
void run_in_batches(Check& check, std::generator<ScheduledCase<typename Check::Case>> cases,
                    Listener& listener) {
  // Batches hide the cost of a round trip, and are short enough to end a run on time. In process,
  // there is no round trip, and small batches stay in the cache.
  constexpr Seconds batch_duration(0.05);
  const std::size_t max_batch_size = std::max<std::size_t>(16, 256 * check.get_process_count());
  std::size_t batch_size = 1;

  struct Pending {
    ScheduledCase<typename Check::Case> scheduled;
    std::optional<typename Check::Reply> reply = std::nullopt;
  };
  std::deque<Pending> queue;
  std::vector<Pending*> batch;
  std::vector<const typename Check::Case*> batch_cases;
  for (auto next = cases.begin(); !listener.should_stop();) {
    for (; queue.size() < batch_size && next != cases.end(); ++next) queue.push_back({*next});
    if (queue.empty()) return;

    batch.clear();
    batch_cases.clear();
    for (Pending& pending : queue) {
      if (batch.size() == batch_size || pending.reply ||
          listener.should_skip(pending.scheduled.test_case))
        continue;
      batch.push_back(&pending);
      batch_cases.push_back(&pending.scheduled.test_case);
    }
    const Clock::time_point start = Clock::now();
    auto replies = check.run_batch(batch_cases);
    const Seconds duration = Clock::now() - start;
    batch_size = std::clamp<std::size_t>(
        duration < batch_duration ? batch_size * 2 : batch_size / 2, 1, max_batch_size);
    listener.on_batch(duration, replies);
    for (std::size_t i = 0; i < batch.size(); ++i) batch[i]->reply = std::move(replies[i]);

    for (; !queue.empty(); queue.pop_front()) {
      Pending& pending = queue.front();
      if (listener.should_skip(pending.scheduled.test_case)) {
        pending.reply.reset();
      } else if (!pending.reply) {
        break;
      }
      if (!listener.on_case(std::move(pending.scheduled), std::move(pending.reply))) return;
    }
  }
}

}  // namespace stridewise::oracle
