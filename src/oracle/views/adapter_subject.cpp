// The oracle's side of the adapter protocol.

#include <format>
#include <ranges>
#include <utility>

#include "oracle/execute/worker_pool.hpp"
#include "stridewise/oracle/check.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::oracle {

namespace {

class AdapterSubject final : public Subject {
 public:
  explicit AdapterSubject(AdapterCommand command) {
    pool_ = WorkerPool::start(std::move(command),
                              [this](std::string_view line) { return accept_greeting(line); });
  }

  const Dialect& dialect() const override { return dialect_; }
  std::size_t get_process_count() const override { return pool_->get_size(); }
  void restart() override { pool_->restart_first_worker(); }
  std::optional<std::string> shut_down(Seconds timeout) override {
    return pool_->shut_down(timeout);
  }

  std::vector<std::optional<Reply>> run_batch(std::span<const Case* const> cases,
                                              Seconds timeout) override {
    std::vector<std::optional<Reply>> replies(cases.size());
    const auto on_line = [&](std::size_t index, std::string_view line) {
      std::optional<Reply> reply = parse_reply(line);
      if (!reply) return LineKind::log;
      const std::int64_t id = cases[index]->id;
      const bool has_expected_id = reply->id == id;
      if (!has_expected_id && reply->status != ReplyStatus::error) {
        reply = Reply{.status = ReplyStatus::error,
                      .message = std::format("the reply has id {}, expected {}", reply->id, id)};
      }
      replies[index] = std::move(reply);
      return has_expected_id ? LineKind::reply : LineKind::protocol_error;
    };
    const auto on_failure = [&](std::size_t index, WorkerFailure failure, std::string message) {
      const ReplyStatus status = failure == WorkerFailure::crashed     ? ReplyStatus::crashed
                                 : failure == WorkerFailure::timed_out ? ReplyStatus::timed_out
                                                                       : ReplyStatus::error;
      replies[index] = Reply{.status = status, .message = std::move(message)};
    };
    const auto requests =
        cases | std::views::transform([](const Case* test_case) { return to_json(*test_case); }) |
        std::ranges::to<std::vector>();
    if (!requests.empty()) pool_->run(requests, timeout, {on_line, on_failure});
    return replies;
  }

 private:
  bool accept_greeting(std::string_view line) {
    try {
      std::optional<Dialect> greeting = parse_greeting(line);
      if (greeting && !pool_) dialect_ = *greeting;
      return greeting.has_value();
    } catch (const InputError& error) {
      throw InputError(std::format("in the adapter's greeting, {}", error.what()));
    }
  }

  Dialect dialect_;
  std::unique_ptr<WorkerPool> pool_;
};

}  // namespace

std::unique_ptr<Subject> start_adapter(AdapterCommand command) {
  return std::make_unique<AdapterSubject>(std::move(command));
}

}  // namespace stridewise::oracle
