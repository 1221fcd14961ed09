// Tests for what comparing results cannot detect: stores that rewrite a byte's value, and data
// races. Under TSan, the Threads tests detect every such store, not only one that loses a race.

#include <gtest/gtest.h>
#include <pthread.h>

#include <atomic>
#include <cstring>
#include <functional>
#include <latch>
#include <thread>
#include <vector>

#include "copy/strategies/workspace.hpp"
#include "copy/thread_pool.hpp"
#include "properties/copy/copy_case.hpp"
#include "properties/copy/guarded_memory.hpp"
#include "properties/copy/supported_kernels.hpp"
#include "properties/harness/generators.hpp"
#include "stridewise/copy.hpp"
#include "stridewise/oracle/kit.hpp"
#include "stridewise/overlap.hpp"
#include "stridewise/reference/copy.hpp"

namespace stridewise::properties {
namespace {

using Buffer = std::vector<std::byte>;

/// A kernel case on plain buffers, with the reference's result.
struct CopyFixture {
  explicit CopyFixture(std::uint64_t seed) {
    oracle::SeededChoiceSource choices(seed, 1);
    test_case = generate_kernel_case(choices);
    to.resize(test_case.destination.required_size() * test_case.item_size);
    from.resize(test_case.source.required_size() * test_case.item_size);
    fill_random(from, seed);
    expected = to;
    EXPECT_TRUE(reference::copy(expected, as<reference::Layout>(test_case.destination), from,
                                as<reference::Layout>(test_case.source), test_case.item_size));
    const auto& targets = get_supported_kernels();
    test_case.tuning.kernels = targets[seed % targets.size()];
  }

  copy_internal::PreparedCopyPtr make_plan() const {
    return prepare_copy(test_case.destination, test_case.source, test_case.item_size,
                        test_case.tuning)
        .value();
  }

  CopyCase test_case;
  Buffer to;
  Buffer from;
  Buffer expected;
};

TEST(Threads, PartsRunConcurrentlyOnCallerThreads) {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    CopyFixture fixture(seed);
    const auto plan = fixture.make_plan();
    const auto count = static_cast<std::int64_t>(2 + seed % 3);
    {
      std::vector<std::jthread> threads;
      threads.reserve(count);
      for (std::int64_t index = 0; index < count; ++index) {
        threads.emplace_back(
            [&, index] { EXPECT_TRUE(plan->run_part(fixture.to, fixture.from, {index, count})); });
      }
    }
    ASSERT_TRUE(fixture.to == fixture.expected) << to_string(fixture.test_case);
  }
}

TEST(Threads, ConcurrentCopiesShareTheThreadPool) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CopyFixture fixture(seed);
    fixture.test_case.tuning.bytes_per_thread = 1;
    const auto plan = fixture.make_plan();
    Buffer other = fixture.to;
    std::jthread thread([&] { EXPECT_TRUE(plan->run(other, fixture.from, {.threads = 0})); });
    EXPECT_TRUE(plan->run(fixture.to, fixture.from, {.threads = 2}));
    thread.join();
    ASSERT_TRUE(fixture.to == fixture.expected && other == fixture.expected)
        << to_string(fixture.test_case);
  }
}

TEST(Threads, ThePoolRunsEachIndexOnceAndInParallel) {
  constexpr std::int64_t count = 5;
  for (int repeat = 0; repeat < 200; ++repeat) {
    std::latch all_started(count);
    std::vector<int> run_counts(count);
    copy_internal::run_in_parallel(count, [&](std::int64_t index) {
      ++run_counts[index];
      all_started.arrive_and_wait();
    });
    ASSERT_EQ(run_counts, std::vector(count, 1));
  }
}

TEST(Threads, OnePlanRunsOnSeveralThreads) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CopyFixture fixture(seed);
    const auto plan = fixture.make_plan();
    Buffer other = fixture.to;
    std::jthread thread([&] { EXPECT_TRUE(plan->run(other, fixture.from)); });
    EXPECT_TRUE(plan->run(fixture.to, fixture.from));
    thread.join();
    ASSERT_TRUE(fixture.to == fixture.expected && other == fixture.expected)
        << to_string(fixture.test_case);
  }
}

/// The first and last byte of each gap in the destination.
std::vector<std::int64_t> get_gap_boundaries(const CopyCase& test_case) {
  std::vector<char> addressed(test_case.destination.required_size());
  for (const std::int64_t address : test_case.destination.addresses()) addressed[address] = 1;
  std::vector<std::int64_t> boundaries;
  for (std::int64_t i = 1; i < std::ssize(addressed); ++i) {
    if (addressed[i] == addressed[i - 1]) continue;
    const std::int64_t byte = i * test_case.item_size - addressed[i];
    if (boundaries.empty() || boundaries.back() != byte) boundaries.push_back(byte);
  }
  return boundaries;
}

TEST(Threads, AnotherThreadMayWriteTheGaps) {
  int gap_case_count = 0;
  for (std::uint64_t seed = 0; seed < 1200; ++seed) {
    CopyFixture fixture(seed);
    if (fixture.test_case.destination.is_dense()) continue;
    ++gap_case_count;
    const std::vector<std::int64_t> gaps = get_gap_boundaries(fixture.test_case);
    const auto plan = fixture.make_plan();
    // `gap_writer` increments the gap bytes. A store of a stale value would lose an increment.
    constexpr int rounds = 8;
    std::atomic<bool> is_finished = false;
    std::jthread gap_writer([&] {
      volatile auto* bytes = reinterpret_cast<unsigned char*>(fixture.to.data());
      for (int round = 0; round < rounds; ++round) {
        for (const std::int64_t gap : gaps) bytes[gap] = bytes[gap] + 1;
      }
      is_finished.store(true, std::memory_order_relaxed);
    });
    do {
      EXPECT_TRUE(plan->run(fixture.to, fixture.from));
    } while (!is_finished.load(std::memory_order_relaxed));
    gap_writer.join();
    for (const std::int64_t gap : gaps) fixture.expected[gap] = std::byte{rounds};
    ASSERT_TRUE(fixture.to == fixture.expected) << to_string(fixture.test_case);
  }
  EXPECT_GT(gap_case_count, 100);
}

TEST(Memory, DoesNotAccessProtectedPagesBetweenRows) {
  constexpr std::int64_t rows = 67;
  const auto page = static_cast<std::int64_t>(GuardedMemory::get_page_size());
  GuardedMemory memory(2 * rows * page);
  for (std::int64_t row = 0; row < rows; ++row) memory.protect_page(2 * row + 1);
  Buffer from(rows * page);
  fill_random(from, 0);
  for (const copy_internal::Kernels* kernels : get_supported_kernels()) {
    copy_internal::Tuning tuning = make_lowest_thresholds();
    tuning.kernels = kernels;
    for (const std::int64_t size : {1, 2, 4, 8, 16}) {
      for (const std::int64_t columns : {3, 21, 64, 77}) {
        // Rows that start or end at a protected page, from transposed, stepped and broadcast ones.
        for (const std::int64_t offset : {std::int64_t{0}, page / size - columns}) {
          const Layout to = Layout::strided({rows, columns}, {2 * page / size, 1}, offset).value();
          for (const Dims& strides : {Dims{1, rows}, Dims{2 * columns, 2}, Dims{1, 0}}) {
            const Layout source = Layout::strided({rows, columns}, strides).value();
            ASSERT_TRUE(copy(memory.bytes(), to, from, source, size, {}, tuning));
            EXPECT_EQ(std::memcmp(&memory.bytes()[*to.highest_address() * size],
                                  &from[*source.highest_address() * size], size),
                      0);
          }
        }
      }
    }
  }
}

TEST(Memory, ReadsOnlyPagesThatHoldElements) {
  constexpr std::int64_t page_count = 40;
  const auto page = static_cast<std::int64_t>(GuardedMemory::get_page_size());
  GuardedMemory memory((2 * page_count - 1) * page - 1);
  fill_random(memory.bytes(), 0);
  const Buffer unprotected(memory.bytes().begin(), memory.bytes().end());
  for (std::int64_t index = 1; index < page_count; ++index) memory.protect_page(2 * index - 1);

  for (std::uint64_t seed = 0; seed < 4000; ++seed) {
    oracle::SeededChoiceSource choices(seed);
    // A few short axes that start or end at a page boundary, and up to two axes across the pages.
    const std::int64_t size = choices.pick({1, 1, 2, 4, 8});
    Dims extents = {choices.next_in_range(1, 5), choices.next_in_range(2, choices.pick({4, 40}))};
    Dims strides = {choices.next_in_range(1, 2), 0};
    strides[1] = strides[0] * extents[0] + choices.next_in_range(0, 2);
    const std::int64_t span = Layout::strided(extents, strides).value().required_size();
    const std::int64_t plane_count = choices.next_in_range(1, 4);
    for (const auto& [extent, pitch] :
         {std::pair(plane_count, page_count / plane_count), {page_count / plane_count, 1}}) {
      extents.push_back(extent);
      strides.push_back(2 * pitch * page / size);
    }
    Layout source =
        Layout::strided(extents, strides, choices.next_bool(4) ? 0 : page / size - span).value();
    for (int i = 0; i < 2; ++i)
      source =
          (source | transpose(choices.next_in_range(0, 3), choices.next_in_range(0, 3))).value();
    if (choices.next_bool(3)) source = (source | flip(choices.next_in_range(0, 3))).value();

    const Layout dense = Layout::row_major(source.extents()).value();
    Buffer expected(dense.element_count() * size);
    ASSERT_TRUE(reference::copy(expected, as<reference::Layout>(dense), unprotected,
                                as<reference::Layout>(source), size));
    for (const copy_internal::Kernels* kernels : get_supported_kernels()) {
      copy_internal::Tuning tuning = make_lowest_thresholds();
      tuning.kernels = kernels;
      Buffer actual(expected.size());
      ASSERT_TRUE(copy(actual, dense, memory.bytes(), source, size, {}, tuning));
      ASSERT_TRUE(actual == expected) << source << " on " << kernels->target;
    }
  }
}

/// Runs `body` on a thread with a stack of 64 KiB, below which an overflow hits protected pages.
void run_on_small_stack(std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  // ASan pads every local variable.
  pthread_attr_setstacksize(&attributes, (STRIDEWISE_SANITIZED ? 512 : 64) << 10);
  pthread_attr_setguardsize(&attributes, 1 << 20);
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread = {};
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &body), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST(Memory, EveryCopyRunsOnA64KiBStack) {
  run_on_small_stack([] {
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
      oracle::SeededChoiceSource choices(seed, 2);
      const CopyCase test_case =
          seed % 10 == 0 ? generate_non_temporal_case(choices) : generate_kernel_case(choices);
      EXPECT_NO_THROW(check_copy(test_case)) << to_string(test_case);
    }
    // The overlap solver recurses once for each axis.
    Dims strides;
    oracle::SeededChoiceSource choices(0);
    for (int axis = 0; axis < 50; ++axis)
      strides.push_back(choices.next_in_range(1LL << 50, 1LL << 51));
    EXPECT_NE(find_self_overlap(Layout::strided(Dims(50, 2), strides).value()).answer, Answer::no);
  });
}

TEST(Memory, CopiesWhileEveryStaticWorkspaceIsInUse) {
  const std::vector<copy_internal::Workspace> workspaces(
      copy_internal::Workspace::static_block_count);
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    oracle::SeededChoiceSource choices(seed, 3);
    EXPECT_NO_THROW(check_copy(generate_kernel_case(choices))) << seed;
  }
}

TEST(Memory, CopiesAcrossASpanAbove4GiB) {
  constexpr std::int64_t extent = 80;
  constexpr std::int64_t pitch = (std::int64_t{1} << 26) + 64;
  static_assert((extent - 1) * pitch > std::int64_t{1} << 32);
  const GuardedMemory first(extent * pitch);
  const GuardedMemory second(extent * pitch);
  for (const copy_internal::Kernels* kernels : get_supported_kernels()) {
    for (copy_internal::Tuning tuning : {copy_internal::default_tuning, make_lowest_thresholds()}) {
      tuning.kernels = kernels;
      for (const std::int64_t size : {1, 4, 64}) {
        const Layout dense = Layout::row_major({extent, extent}).value();
        const Layout rows = Layout::strided({extent, extent}, {pitch / size, 1}).value();
        const Layout columns = (rows | transpose(0, 1) | flip(1)).value();
        Buffer start(extent * extent * size);
        Buffer end(start.size());
        fill_random(start, size + tuning.small_copy_bytes);
        ASSERT_TRUE(copy(first.bytes(), rows, start, dense, size, {}, tuning));
        ASSERT_TRUE(copy(second.bytes(), columns, first.bytes(), rows, size, {}, tuning));
        ASSERT_TRUE(copy(end, dense, second.bytes(), columns, size, {}, tuning));
        EXPECT_TRUE(end == start);
        // Item (0,0) was written to the last row, and not to that address truncated to 32 bits.
        EXPECT_EQ(std::memcmp(&second.bytes()[(extent - 1) * pitch], start.data(), size), 0);
        std::memset(&second.bytes()[(extent - 1) * pitch], 0, size);
      }
    }
  }
}

}  // namespace
}  // namespace stridewise::properties
