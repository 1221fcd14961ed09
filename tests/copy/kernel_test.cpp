// Tests every kernel on every SIMD target against the reference, next to guard pages.

#include <gtest/gtest.h>

#include <array>
#include <set>
#include <utility>
#include <vector>

#include "properties/copy/copy_case.hpp"
#include "properties/copy/supported_kernels.hpp"
#include "properties/harness/check.hpp"
#include "tests/copy/kernel_spy.hpp"

namespace stridewise::properties {
namespace {

/// On a mismatch, adds a test failure that prints the case, and returns false.
bool expect_matches_reference(const CopyCase& test_case,
                              std::span<const copy_internal::Kernels* const> targets) {
  try {
    if (check_copy(test_case, targets)) return true;
    ADD_FAILURE() << "The copy was rejected: " << to_string(test_case);
  } catch (const Mismatch& mismatch) {
    ADD_FAILURE() << "Expected that " << mismatch.what() << ": " << to_string(test_case);
  }
  return false;
}

CopyCase make_transpose_case(std::int64_t rows, std::int64_t columns, std::int64_t item_size) {
  return {Layout::row_major({rows, columns}).value(), Layout::column_major({rows, columns}).value(),
          item_size};
}

/// Disables the shuffle search, so that short rows use tiles.
copy_internal::Tuning make_tuning_without_shuffles() {
  copy_internal::Tuning tuning = make_lowest_thresholds();
  tuning.search_percent = 0;
  return tuning;
}

class OnEachTarget : public testing::TestWithParam<const copy_internal::Kernels*> {};

INSTANTIATE_TEST_SUITE_P(Kernels, OnEachTarget, testing::ValuesIn(get_supported_kernels()),
                         [](const auto& parameter) { return parameter.param->target; });

/// Transposes at the sizes of every square, and one item to either side.
std::vector<CopyCase> make_square_cases() {
  std::vector<CopyCase> cases;
  for (const std::int64_t item_size : {1, 2, 3, 4, 6, 8, 16}) {
    std::set<std::int64_t> extents;
    for (const std::int64_t bytes : {16, 32, 64, 128}) {
      for (const std::int64_t delta : {-1, 0, 1}) extents.insert(bytes / item_size + delta);
    }
    for (const std::int64_t rows : extents) {
      for (const std::int64_t columns : extents) {
        cases.push_back(make_transpose_case(rows, columns, item_size));
        cases.push_back(cases.back());
        cases.back().tuning = make_tuning_without_shuffles();
      }
    }
  }
  return cases;
}

/// Transposes of stepped sources, whose items are padded to lanes.
std::vector<CopyCase> make_padded_lane_cases() {
  std::vector<CopyCase> cases;
  for (const auto& [item_size, step] : {std::pair(1, 2), {1, 3}, {1, 8}, {2, 2}, {3, 2}, {4, 2}}) {
    for (const std::int64_t rows : {2, 3, 4, 5, 6, 7, 8, 9, 10, 33}) {
      for (const std::int64_t columns : {3, 4, 5, 7, 8, 9, 15, 16, 17, 65}) {
        cases.push_back({Layout::row_major({rows, columns}).value(),
                         Layout::strided({rows, columns}, {step, step * rows}).value(), item_size});
        cases.back().tuning = make_tuning_without_shuffles();
      }
    }
  }
  return cases;
}

/// Transposes around the tile sizes, with direct and with staged non-temporal stores.
std::vector<CopyCase> make_tile_cases() {
  std::vector<CopyCase> cases;
  for (const auto& [item_size, extent] :
       {std::pair(1, 256), {3, 128}, {4, 128}, {16, 64}, {64, 32}}) {
    for (const std::int64_t delta : {-1, 0, 1}) {
      for (const std::int64_t shift : {0, item_size}) {
        cases.push_back(make_transpose_case(extent - delta, extent + delta, item_size));
        cases.back().tuning = make_lowest_thresholds();
        cases.back().destination_shift = shift;
      }
    }
  }
  return cases;
}

/// Long rows of whole cache lines at various line offsets, made of one axis or of several.
std::vector<CopyCase> make_shifted_row_cases() {
  std::vector<CopyCase> cases;
  for (const std::int64_t item_size : {1, 2, 4, 8, 16}) {
    const std::int64_t line_items = copy_internal::cache_line_bytes / item_size;
    for (const std::int64_t lines : {1, 2, 3, 17}) {
      const Dims extents = {line_items + 1, 18 / lines + 1, lines * line_items};
      const std::int64_t row = extents[1] * extents[2];
      const Layout source = Layout::column_major(extents).value();
      const Layout padded =
          Layout::strided(extents, {1, 4 * (line_items + 1) * extents[2], line_items + 1}).value();
      for (const std::int64_t shift : {item_size, std::int64_t{16}, 64 - item_size}) {
        for (const Layout& from : {source, padded, (padded | flip(0)).value()}) {
          const Layout to = Layout::strided(extents, {row + line_items, extents[2], 1}).value();
          cases.push_back({to, from, item_size, shift});
          cases.back().tuning = make_tuning_without_shuffles();
          cases.back().tuning.tile_bytes >>= std::ssize(cases) % 2 * 2;
        }
      }
    }
  }
  return cases;
}

/// Interleaving, de-interleaving, steps and dropped channels, for every number of loads that a
/// shuffle can have.
std::vector<CopyCase> make_shuffle_cases() {
  std::vector<CopyCase> cases;
  for (const std::int64_t item_size : {1, 2, 4}) {
    for (std::int64_t channels = 2; channels <= copy_internal::ShufflePattern::max_loads + 1;
         ++channels) {
      for (const std::int64_t length : {15, 16, 17, 63, 64, 65, 255}) {
        cases.push_back(make_transpose_case(channels, length, item_size));
        cases.push_back(make_transpose_case(length, channels, item_size));
        cases.push_back({Layout::row_major({8 * length}).value(),
                         Layout::strided({8 * length}, {channels}).value(), item_size});
        cases.push_back({Layout::row_major({length, channels - 1}).value(),
                         Layout::strided({length, channels - 1}, {channels, 1}).value(),
                         item_size});
      }
    }
  }
  for (CopyCase& test_case : cases) test_case.tuning = make_lowest_thresholds();
  return cases;
}

TEST_P(OnEachTarget, EveryKernelIsSelectedAndMatchesReference) {
  const KernelSpy spy(*GetParam());
  const std::array targets = {&spy.kernels()};
  for (const auto& cases : {make_square_cases(), make_padded_lane_cases(), make_tile_cases(),
                            make_shifted_row_cases(), make_shuffle_cases()}) {
    for (const CopyCase& test_case : cases) {
      if (!expect_matches_reference(test_case, targets)) return;
    }
  }
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    oracle::SeededChoiceSource choices(seed);
    if (!expect_matches_reference(generate_kernel_case(choices), targets)) return;
  }
  EXPECT_EQ(spy.get_uncalled_kernels(), std::vector<std::string>());
}

TEST(Targets, DefaultIsBestTargetAndHasVectors) {
  const auto& targets = get_supported_kernels();
  ASSERT_FALSE(targets.empty());
  EXPECT_EQ(targets.front(), &copy_internal::get_kernels(copy_internal::default_tuning));
  EXPECT_TRUE(targets.front()->has_vectors);
  EXPECT_EQ(std::set(targets.begin(), targets.end()).size(), targets.size());
}

}  // namespace
}  // namespace stridewise::properties
