#include "copy/thread_pool.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "core/machine.hpp"

namespace stridewise::copy_internal {
namespace {

/// Waking a blocked thread takes as long as a small part, and copies often come in bursts.
constexpr std::chrono::microseconds spin_duration(200);

void spin_until(auto is_ready) {
  const auto deadline = std::chrono::steady_clock::now() + spin_duration;
  while (!is_ready() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

struct Job {
  void run_unclaimed_indices() {
    for (std::int64_t index = next_index++; index < count; index = next_index++) task(index);
  }

  const IndexedTask& task;
  std::int64_t count;
  /// The caller runs index 0, so that repeated copies keep their parts in the same caches.
  std::atomic<std::int64_t> next_index = 1;
  /// The workers that hold a pointer to this job.
  std::atomic<std::int64_t> worker_count = 0;
};

class ThreadPool {
 public:
  void run(Job& job) {
    enqueue(job);
    job.task(0);
    job.run_unclaimed_indices();
    const auto is_finished = [&] { return job.worker_count == 0; };
    spin_until(is_finished);
    std::unique_lock lock(mutex_);
    dequeue(job);
    requested_worker_count_ -= job.count - 1;
    worker_finished_.wait(lock, is_finished);
  }

  /// Joins the workers. Later jobs run on their calling threads.
  void stop() {
    std::vector<std::jthread> workers;
    const std::scoped_lock lock(mutex_);
    is_stopped_ = true;
    workers.swap(workers_);
    job_queued_.notify_all();
  }

 private:
  void enqueue(Job& job) {
    std::unique_lock lock(mutex_);
    requested_worker_count_ += job.count - 1;
    try {
      jobs_.push_back(&job);
      // Concurrent jobs get further workers only while there are CPUs for them.
      while (!is_stopped_ && std::ssize(workers_) < requested_worker_count_ &&
             std::ssize(workers_) < std::max(job.count, get_cpu_count()) - 1) {
        workers_.emplace_back([this] { run_worker(); });
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the caller runs the job.
    }
    lock.unlock();
    ++enqueue_count_;
    for (std::int64_t i = 1; i < job.count; ++i) job_queued_.notify_one();
  }

  void dequeue(Job& job) { std::erase(jobs_, &job); }

  void run_worker() {
    std::unique_lock lock(mutex_);
    while (!is_stopped_) {
      if (jobs_.empty()) {
        const std::uint64_t seen_count = enqueue_count_;
        lock.unlock();
        spin_until([&] { return enqueue_count_ != seen_count; });
        lock.lock();
        if (enqueue_count_ == seen_count && jobs_.empty() && !is_stopped_) job_queued_.wait(lock);
        continue;
      }
      Job& job = *jobs_.front();
      ++job.worker_count;
      lock.unlock();
      job.run_unclaimed_indices();
      lock.lock();
      dequeue(job);
      --job.worker_count;
      worker_finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable job_queued_;
  std::condition_variable worker_finished_;
  std::vector<Job*> jobs_;
  std::vector<std::jthread> workers_;
  std::int64_t requested_worker_count_ = 0;
  bool is_stopped_ = false;
  /// Read without `mutex_` by spinning workers.
  std::atomic<std::uint64_t> enqueue_count_ = 0;
};

ThreadPool& get_thread_pool() {
  // Never destroyed, because a detached thread may still copy while the process exits.
  alignas(ThreadPool) static std::byte storage[sizeof(ThreadPool)];
  static ThreadPool* const pool = [] {
    // A forked child has none of the workers, and one of them may have held the mutex.
    pthread_atfork(nullptr, nullptr, [] { new (storage) ThreadPool; });
    // This also runs at dlclose(), after which the workers' code is unmapped.
    std::atexit([] { get_thread_pool().stop(); });
    return new (storage) ThreadPool;
  }();
  return *pool;
}

/// Initialized at load time, so that no fork() can happen during the initialization.
[[maybe_unused]] const ThreadPool& initialized_thread_pool = get_thread_pool();

}  // namespace

void run_in_parallel(std::int64_t count, const IndexedTask& task) {
  Job job{task, count};
  get_thread_pool().run(job);
}

}  // namespace stridewise::copy_internal
