// Laws for a plan's buffer sizes, its description and its validation of arguments.

#include <numeric>
#include <sstream>
#include <vector>

#include "copy/prefetch.hpp"
#include "properties/copy/copy_case.hpp"
#include "properties/harness/law.hpp"
#include "stridewise/copy.hpp"
#include "stridewise/oracle/kit.hpp"

namespace stridewise::properties {
namespace {

bool has_error_code(const Result<void>& result, ErrorCode code) {
  return !result && result.error().code == code;
}

TEST(Plan, RequiresExactlyTheReportedBufferSizes) {
  const auto law = [](ChoiceSource& choices) {
    const CopyCase test_case = generate_kernel_case(choices);
    log_value("copy", test_case);
    const auto check_plan = [&](const auto& plan, const auto& in_place) {
      require(
          plan.destination_bytes() == test_case.destination.required_size() * test_case.item_size &&
              plan.source_bytes() == test_case.source.required_size() * test_case.item_size,
          "the plan reports each layout's required size in bytes");
      assume(!test_case.source.is_empty());

      std::vector<std::byte> memory(plan.destination_bytes() + plan.source_bytes());
      const auto to = std::span(memory).first(plan.destination_bytes());
      const auto from = std::span(memory).last(plan.source_bytes());
      const std::int64_t count = choices.next_in_range(1, 5);
      require(plan.run_part(to, from, {count - 1, count}).has_value(),
              "buffers of the reported sizes are accepted");
      require(has_error_code(plan.run(to.subspan(1), from), ErrorCode::out_of_bounds) &&
                  has_error_code(plan.run_part(to, from.subspan(1), {}), ErrorCode::out_of_bounds),
              "a buffer one byte smaller is rejected");
      require(has_error_code(plan.run_part(to, from, {count, count}), ErrorCode::bad_argument) &&
                  has_error_code(plan.run_part(to, from, {-1, count}), ErrorCode::bad_argument),
              "a part index outside [0, count) is rejected");

      require(has_error_code(in_place.run_part(to, to, {}), ErrorCode::bad_argument),
              "buffers that overlap cannot be copied in parts");
    };
    const CopyPlan public_plan =
        assume_value(CopyPlan::of(test_case.destination, test_case.source, test_case.item_size));
    check_plan(
        public_plan,
        CopyPlan::of(test_case.destination, test_case.destination, test_case.item_size).value());
    check_plan(*prepare_copy(test_case.destination, test_case.source, test_case.item_size,
                             test_case.tuning)
                    .value(),
               *prepare_copy(test_case.destination, test_case.destination, test_case.item_size,
                             test_case.tuning)
                    .value());
  };
  for_all(law, 1000);
}

// AddressSanitizer aborts on an allocation of this size.
TEST(Plan, ReportsOutOfMemoryIfBitmapAllocationFails) {
  if (STRIDEWISE_SANITIZED) GTEST_SKIP();
  const auto law = [](ChoiceSource& choices) {
    const std::int64_t unit = std::int64_t{1} << choices.next_in_range(57, 58);
    const Layout interleaved = *Layout::strided({4, 4}, {3 * unit, 4 * unit});
    const auto plan =
        copy_internal::prepare_copy(interleaved, interleaved, 1, {.use_solver = false});
    require(!plan && plan.error().code == ErrorCode::out_of_memory,
            "the error code is out_of_memory");
  };
  for_all(law, 10);
}

TEST(Plan, UsesPlainLoopsForSpanAboveAddressSpace) {
  const auto law = [](ChoiceSource& choices) {
    const Layout dense = *Layout::row_major({4, 4, 3, 2});
    const std::int64_t stride = (INT64_MAX - 24) / 3 - choices.next_in_range(0, 100);
    const Layout sparse = *Layout::strided(dense.extents(), {6, stride, 1, 3});
    const bool is_destination_sparse = choices.next_bool(2);
    const auto describe = [&](const copy_internal::Tuning& tuning) {
      return to_string(**prepare_copy(is_destination_sparse ? sparse : dense,
                                      is_destination_sparse ? dense : sparse, 1, tuning));
    };
    require(describe(make_lowest_thresholds()) == describe({}),
            "the copy is planned like a small copy");
  };
  for_all(law, 100);
}

TEST(Plan, IsEqualForEquivalentCopies) {
  const auto law = [](ChoiceSource& choices) {
    const CopyCase test_case = generate_kernel_case(choices);
    log_value("copy", test_case);
    const auto describe = [&](const Layout& destination, const Layout& source,
                              const copy_internal::Tuning& tuning) {
      return to_string(
          *assume_value(prepare_copy(destination, source, test_case.item_size, tuning)));
    };
    std::ostringstream stream;
    stream << assume_value(
        CopyPlan::of(test_case.destination, test_case.source, test_case.item_size));
    require(stream.str() ==
                describe(test_case.destination, test_case.source, copy_internal::default_tuning),
            "CopyPlan::of uses the default tuning");

    const std::string expected =
        describe(test_case.destination, test_case.source, test_case.tuning);
    require(
        !expected.empty() &&
            expected == describe(assume_value(test_case.destination | unsqueeze(0)),
                                 assume_value(test_case.source | unsqueeze(0)), test_case.tuning),
        "an axis of extent 1 does not change the plan");

    assume(!test_case.source.is_scalar());
    const auto swap =
        transpose(0, choices.next_in_range(0, std::ssize(test_case.source.extents()) - 1));
    require(expected == describe(assume_value(test_case.destination | swap),
                                 assume_value(test_case.source | swap), test_case.tuning),
            "transposing both layouts does not change the plan");
  };
  for_all(law, 1000);
}

TEST(Plan, DescriptionListsEveryLoop) {
  const auto law = [](ChoiceSource& choices) {
    const CopyCase test_case = generate_kernel_case(choices);
    log_value("copy", test_case);
    const std::string text = to_string(*assume_value(
        copy_internal::prepare_copy(test_case.destination, test_case.source, test_case.item_size,
                                    {.small_copy_bytes = CopyCase::max_bytes})));
    log_value("plan", text);
    // The extents are the lists that follow a space; strides follow a colon or an arrow.
    std::int64_t bytes = std::stoll(text.substr(text.find_first_of("123456789")));
    for (auto position = text.find(" ("); position != std::string::npos;
         position = text.find(" (", position + 1)) {
      std::istringstream list(text.substr(position + 2));
      char next = ',';
      for (std::int64_t extent = 0; next == ',' && list >> extent >> next;) bytes *= extent;
    }
    require(bytes == test_case.source.element_count() * test_case.item_size,
            "the listed loops cover every byte");
  };
  for_all(law, 1000);
}

TEST(Plan, PrefetchListIsCompleteOrEmpty) {
  using copy_internal::CacheLineList;
  const auto law = [](ChoiceSource& choices) {
    const std::int64_t lines = choices.next_in_range(1, 64);
    std::vector<std::int64_t> starts(CacheLineList::capacity / lines +
                                     choices.next_in_range(-1, 1));
    std::iota(starts.begin(), starts.end(), 0);
    CacheLineList row;
    row.assign({}, lines * copy_internal::cache_line_bytes, &copy_internal::Loop::source_stride,
               true, false);
    CacheLineList all;
    all.assign_repeated(row, starts);
    const std::int64_t expected_count = lines * std::ssize(starts);
    require(std::ssize(std::span<const std::int64_t>(all)) ==
                (expected_count <= CacheLineList::capacity ? expected_count : 0),
            "the list is complete if it fits the capacity, and empty otherwise");
  };
  for_all(law, 200);
}

}  // namespace
}  // namespace stridewise::properties
