#include "properties/copy/copy_case.hpp"

#include <algorithm>
#include <cstring>
#include <format>
#include <optional>
#include <vector>

#include "properties/copy/guarded_memory.hpp"
#include "properties/copy/supported_kernels.hpp"
#include "properties/harness/check.hpp"
#include "properties/harness/generators.hpp"
#include "stridewise/copy.hpp"
#include "stridewise/reference/copy.hpp"

namespace stridewise::properties {
namespace {

using Bytes = std::span<std::byte>;

/// The number of bytes that are checked on either side of a buffer, unless a guard page is closer.
constexpr std::int64_t margin_bytes = 128;

/// The byte range that `layout` uses. Its end is the buffer's size.
copy_internal::ByteRange get_used_range(const Layout& layout, std::int64_t item_size,
                                        std::int64_t missing_bytes) {
  if (layout.is_empty() || item_size < 1) return {0, 0};
  if (layout.required_size() > CopyCase::max_bytes / item_size) return {0, margin_bytes};
  const std::int64_t end =
      std::max<std::int64_t>(layout.required_size() * item_size - missing_bytes, 0);
  return {std::min(*layout.lowest_address() * item_size, end), end};
}

/// The buffer of the source, the destination or both.
struct TestBuffer {
  TestBuffer(const copy_internal::ByteRange& used_range, std::uint64_t seed)
      : used(used_range), initial(used.end + 2 * margin_bytes) {
    fill_random(initial, seed);
  }

  /// Copies `initial` into `memory`, `shift` bytes from a guard page. Returns the buffer's start.
  std::byte* copy_into(const GuardedMemory& memory, std::int64_t shift, bool at_end) {
    const Bytes all = memory.bytes();
    start_ = all.data() + (at_end ? std::ssize(all) - shift - used.end : shift - used.begin);
    checked_ = {std::max(used.begin - margin_bytes, all.data() - start_),
                std::min(used.end + margin_bytes, all.data() + all.size() - start_)};
    std::memcpy(start_ + checked_.begin, &initial[margin_bytes + checked_.begin], checked_.size());
    return start_;
  }

  bool matches(const std::vector<std::byte>& image) const {
    return std::memcmp(start_ + checked_.begin, &image[margin_bytes + checked_.begin],
                       checked_.size()) == 0;
  }

  copy_internal::ByteRange used;
  /// The initial contents, including both margins.
  std::vector<std::byte> initial;

 private:
  std::byte* start_ = nullptr;
  copy_internal::ByteRange checked_ = {0, 0};
};

/// `plan` is a CopyPlan or a PreparedCopy.
Result<void> run_plan(const auto& plan, const CopyCase& test_case, Bytes to, Bytes from) {
  log_value("plan", to_string(plan));
  if (test_case.entry_point == CopyCase::EntryPoint::plan || test_case.shares_buffer)
    return plan.run(to, from);
  for (std::int64_t index = test_case.parts - 1; index >= 0; --index) {
    if (Result<void> result = plan.run_part(to, from, {index, test_case.parts}); !result)
      return result;
  }
  return {};
}

/// Calls the public entry points if `tuning.kernels` is null.
Result<void> run_case(const CopyCase& test_case, const copy_internal::Tuning& tuning, Bytes to,
                      Bytes from, bool can_use_plan) {
  using EntryPoint = CopyCase::EntryPoint;
  if (test_case.entry_point == EntryPoint::copy || test_case.entry_point == EntryPoint::threads ||
      !can_use_plan) {
    const CopyOptions options = {test_case.entry_point == EntryPoint::threads
                                     ? static_cast<unsigned>(test_case.parts - 1)
                                     : 1};
    return tuning.kernels ? copy(to, test_case.destination, from, test_case.source,
                                 test_case.item_size, options, tuning)
                          : copy(to, test_case.destination, from, test_case.source,
                                 test_case.item_size, options);
  }
  if (tuning.kernels) {
    const auto plan =
        prepare_copy(test_case.destination, test_case.source, test_case.item_size, tuning);
    if (!plan) return plan.error();
    return run_plan(**plan, test_case, to, from);
  }
  const Result<CopyPlan> plan =
      CopyPlan::of(test_case.destination, test_case.source, test_case.item_size);
  if (!plan) return plan.error();
  return run_plan(*plan, test_case, to, from);
}

std::optional<ErrorCode> get_error_code(const Result<void>& result) {
  return result ? std::nullopt : std::optional(result.error().code);
}

/// A plan needs no buffers, so it can be tested on sizes that cannot be run. A huge destination
/// with gaps is skipped, since its self-overlap check may take as long as a copy.
void check_plan_without_buffers(const CopyCase& test_case, copy_internal::Tuning tuning) {
  if (!test_case.destination.is_dense() && test_case.destination.element_count() > 1 << 16) return;
  tuning.use_solver = true;
  const auto plan =
      prepare_copy(test_case.destination, test_case.source, test_case.item_size, tuning);
  if (!plan)
    return require(!test_case.destination.is_dense(), "a dense destination can be planned");
  require(!to_string(**plan).empty(), "a plan can be printed");
  require((*plan)->source_bytes() == test_case.source.required_size() * test_case.item_size &&
              (*plan)->destination_bytes() ==
                  test_case.destination.required_size() * test_case.item_size,
          "a plan reports the required buffer sizes");
}

}  // namespace

std::string to_string(const CopyCase& test_case) {
  constexpr const char* entry_points[] = {"copy", "plan", "parts", "threads"};
  const copy_internal::Tuning& tuning = test_case.tuning;
  return std::format(
      "{} from {}, {}-byte items, {} shifted by {} and {}, missing {} and {} bytes, via {} ({}); "
      "small "
      "{}, tile {}, prefetch {}, search {}, non-temporal {}, thread {}, stack {}, solver {}",
      to_string(test_case.destination), to_string(test_case.source), test_case.item_size,
      test_case.shares_buffer ? "one buffer" : "two buffers", test_case.destination_shift,
      test_case.source_shift, test_case.destination_missing_bytes, test_case.source_missing_bytes,
      entry_points[static_cast<int>(test_case.entry_point)], test_case.parts,
      tuning.small_copy_bytes, tuning.tile_bytes, tuning.prefetch_bytes, tuning.search_percent,
      tuning.non_temporal_bytes, tuning.bytes_per_thread, tuning.stack_temporary_bytes,
      tuning.use_solver);
}

bool check_copy(const CopyCase& test_case, std::span<const copy_internal::Kernels* const> targets) {
  static const GuardedMemory written_memory(2 * CopyCase::max_bytes);
  static const GuardedMemory read_memory(2 * CopyCase::max_bytes);
  log_value("copy", test_case);
  log_two_views(oracle::queries::Copy(), test_case.destination, test_case.source,
                test_case.item_size,
                test_case.shares_buffer ? 0 : test_case.destination.required_size());
  const copy_internal::ByteRange to = get_used_range(test_case.destination, test_case.item_size,
                                                     test_case.destination_missing_bytes);
  const copy_internal::ByteRange from =
      get_used_range(test_case.source, test_case.item_size, test_case.source_missing_bytes);
  const std::int64_t to_start = test_case.shares_buffer ? test_case.destination_shift : 0;
  const std::int64_t from_start = test_case.shares_buffer ? test_case.source_shift : 0;
  const copy_internal::ByteRange combined = {std::min(to_start + to.begin, from_start + from.begin),
                                             std::max(to_start + to.end, from_start + from.end)};
  TestBuffer written(test_case.shares_buffer ? combined : to, 1);
  TestBuffer read(test_case.shares_buffer ? copy_internal::ByteRange{0, 0} : from, 2);

  std::vector<std::byte> expected_bytes = written.initial;
  const Result<void> expected =
      reference::copy(Bytes(expected_bytes).subspan(margin_bytes + to_start, to.end),
                      as<reference::Layout>(test_case.destination),
                      Bytes(test_case.shares_buffer ? expected_bytes : read.initial)
                          .subspan(margin_bytes + from_start, from.end),
                      as<reference::Layout>(test_case.source), test_case.item_size);
  // A plan validates the layouts before the buffers, so of two errors it may report the other.
  const bool can_use_plan = get_error_code(expected) != ErrorCode::out_of_bounds;

  for (const copy_internal::Kernels* kernels : targets) {
    log_value("target", kernels ? kernels->target : "default");
    copy_internal::Tuning tuning = kernels ? test_case.tuning : copy_internal::default_tuning;
    tuning.kernels = kernels;
    if (!can_use_plan) check_plan_without_buffers(test_case, tuning);
    for (const bool at_end : {false, true}) {
      std::byte* destination = written.copy_into(
          written_memory, test_case.shares_buffer ? 0 : test_case.destination_shift, at_end);
      std::byte* source = test_case.shares_buffer
                              ? destination
                              : read.copy_into(read_memory, test_case.source_shift, at_end);
      const Result<void> actual = run_case(test_case, tuning, Bytes(destination + to_start, to.end),
                                           Bytes(source + from_start, from.end), can_use_plan);
      require(get_error_code(actual) == get_error_code(expected),
              "the error code equals the reference's");
      require(written.matches(expected_bytes), "the destination buffer equals the reference's");
      require(test_case.shares_buffer || read.matches(read.initial), "the source is unchanged");
    }
  }
  return expected.has_value();
}

bool check_copy(const CopyCase& test_case) {
  std::vector<const copy_internal::Kernels*> targets = get_supported_kernels();
  targets.push_back(nullptr);
  return check_copy(test_case, targets);
}

copy_internal::Tuning make_lowest_thresholds() {
  return {.small_copy_bytes = 0,
          .search_percent = 1 << 20,
          .prefetch_bytes = 0,
          .non_temporal_bytes = 0,
          .bytes_per_thread = 1,
          .stack_temporary_bytes = 0};
}

void fill_random(std::span<std::byte> bytes, std::uint64_t seed) {
  // Generated once: an instrumented loop over every byte would take most of a fuzzer's time.
  static const std::vector<std::uint64_t> random_words = [] {
    oracle::SeededChoiceSource choices(1);
    std::vector<std::uint64_t> words(1 << 15);
    for (std::uint64_t& word : words) word = choices.next_uint(UINT64_MAX);
    return words;
  }();
  const std::span<const std::byte> random_bytes = std::as_bytes(std::span(random_words));
  for (std::size_t offset = 0; offset < bytes.size();) {
    seed = seed * 40503 + 1;
    const std::size_t size = std::min(random_bytes.size() / 2, bytes.size() - offset);
    std::memcpy(&bytes[offset], &random_bytes[seed % (random_bytes.size() / 2)], size);
    offset += size;
  }
}

}  // namespace stridewise::properties
