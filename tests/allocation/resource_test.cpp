// Copies with no memory or no threads, after fork(), and within oneTBB tasks.

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

#include "copy/strategies/workspace.hpp"
#include "copy/thread_pool.hpp"
#include "stridewise.h"
#include "stridewise/copy.hpp"
#include "tests/allocation/allocator.hpp"

namespace {
std::atomic<int> remaining_thread_count = INT32_MAX;
}

// ASan must see the creation of every thread that is joined.
extern "C" [[gnu::weak]] decltype(pthread_create) __interceptor_pthread_create;

extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*start)(void*), void* argument) noexcept {
  if (remaining_thread_count-- <= 0) return EAGAIN;
  if (__interceptor_pthread_create != nullptr)
    return __interceptor_pthread_create(thread, attributes, start, argument);
  return reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"))(
      thread, attributes, start, argument);
}

namespace stridewise {
namespace {

/// A transpose that is large enough for tiles and for threads.
struct Transpose {
  static constexpr int extent = 1030;

  Transpose() { std::ranges::iota(source, 0); }

  bool run(unsigned threads) {
    std::ranges::fill(destination, -1);
    if (!copy(std::span(destination), rows, source, columns, {threads})) return false;
    for (int i = 0; i < extent; ++i) {
      const int j = i * 7 % extent;
      if (destination[i * extent + j] != j * extent + i) return false;
    }
    return true;
  }

  Layout rows = Layout::row_major({extent, extent}).value();
  Layout columns = Layout::column_major({extent, extent}).value();
  std::vector<int> source = std::vector<int>(extent * extent);
  std::vector<int> destination = source;
};

/// Whether `check` returns true in a forked child, which starts with no worker threads.
bool passes_in_child(const auto& check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(check() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

TEST(Resources, CopiesInACancelledTaskGroup) {
  Transpose transpose;
  tbb::task_group group;
  bool succeeded = false;
  group.run_and_wait([&] {
    group.cancel();
    succeeded = transpose.run(2);
  });
  EXPECT_TRUE(succeeded);
}

TEST(Resources, CopyRunsNoCallerTask) {
  const tbb::global_control control(tbb::global_control::max_allowed_parallelism, 4);
  std::vector<Transpose> transposes(9);
  tbb::task_arena(4).execute([&] {
    tbb::parallel_for(0, 9, [&](int index) {
      thread_local bool is_copying = false;
      EXPECT_FALSE(std::exchange(is_copying, true));
      for (int repeat = 0; repeat < 4; ++repeat) EXPECT_TRUE(transposes[index].run(0));
      is_copying = false;
    });
  });
}

TEST(Resources, ForkedChildCreatesNewWorkers) {
  const std::jthread load([](const std::stop_token& stop) {
    while (!stop.stop_requested()) copy_internal::run_in_parallel(3, [](std::int64_t) {});
  });
  for (int repeat = 0; repeat < 200; ++repeat) {
    ASSERT_TRUE(passes_in_child([] {
      std::atomic<int> started_count = 0;
      copy_internal::run_in_parallel(2, [&](std::int64_t) {
        for (++started_count; started_count < 2;) std::this_thread::yield();
      });
      return true;
    }));
  }
}

TEST(Resources, CompletesWhenThreadCreationFails) {
  Transpose transpose;
  for (const int thread_count : {0, 1, 3}) {
    EXPECT_TRUE(passes_in_child([&] {
      remaining_thread_count = thread_count;
      std::atomic<std::int64_t> sum = 0;
      copy_internal::run_in_parallel(8, [&](std::int64_t index) { sum += 1 << index; });
      return sum == 255 && remaining_thread_count < 0 && transpose.run(0);
    })) << thread_count;
  }
}

TEST(Resources, DisjointCopySucceedsWithoutAllocation) {
  Transpose transpose;
  EXPECT_TRUE(passes_in_child([&] {
    const std::vector<copy_internal::Workspace> workspaces(
        copy_internal::Workspace::static_block_count);
    const ScopedAllocationFailure failure;
    return transpose.run(2);
  }));
}

TEST(Resources, AllocationFailureReturnsOutOfMemory) {
  // The solver allocates for these 20 axes.
  const Layout rows = Layout::row_major(Dims(20, 2)).value();
  const Layout columns = Layout::column_major(Dims(20, 2)).value();
  const CopyPlan plan = CopyPlan::of(rows, columns, 1).value();
  std::vector<std::byte> memory(1 << 20);
  memory[1] = std::byte{1};
  const std::vector<std::byte> before = memory;
  const stridewise_layout c_layout = {1, 0, {3}, {1}};
  stridewise_plan* c_plan = nullptr;

  const auto [copied, planned, ran, status] = [&] {
    const ScopedAllocationFailure failure;
    return std::tuple(copy(memory, rows, memory, columns, 1), CopyPlan::of(rows, columns, 1),
                      plan.run(memory, memory),
                      stridewise_plan_create(&c_layout, &c_layout, 1, &c_plan));
  }();
  EXPECT_EQ(copied.error().code, ErrorCode::out_of_memory);
  EXPECT_EQ(planned.error().code, ErrorCode::out_of_memory);
  EXPECT_EQ(ran.error().code, ErrorCode::out_of_memory);
  EXPECT_EQ(status, STRIDEWISE_SYSTEM_ERROR);
  EXPECT_TRUE(memory == before);
}

}  // namespace
}  // namespace stridewise
