#include <gmock/gmock.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "stridewise/oracle/choices.hpp"
#include "stridewise/oracle/fuzz.hpp"
#include "stridewise/oracle/gtest.hpp"
#include "stridewise/oracle/protocol.hpp"
#include "tests/oracle/fault_injection/fake_library.hpp"

namespace stridewise::oracle {
namespace {

using testing::HasSubstr;

/// A type with no data, no empty tensors and no negative numbers.
template <class Count>
struct UnsignedLayouts {
  struct Tensor {
    std::vector<std::uint64_t> shape;
    std::vector<std::uint64_t> strides;
  };

  static Dialect dialect() {
    return {.library = "unsigned",
            .lacks = {"empty", "negative_axes", "negative_strides", "negative_steps", "checks"}};
  }
  static Snippets snippets() {
    return {{"base", "auto $out = make({$shape});"},
            {"transpose", "auto $out = swap($in, $axis0, $axis1);"},
            {"describe", "print($in);"}};
  }

  static Tensor base(const Dims& shape) {
    Tensor tensor = {{shape.begin(), shape.end()}, std::vector<std::uint64_t>(shape.size())};
    Count stride = 1;
    for (std::size_t i = shape.size(); i-- > 0; stride *= static_cast<Count>(shape[i])) {
      tensor.strides[i] = stride;
    }
    return tensor;
  }
  static Tensor apply(Tensor tensor, const op::Transpose& op) {
    std::swap(tensor.shape.at(op.axis0), tensor.shape.at(op.axis1));
    std::swap(tensor.strides.at(op.axis0), tensor.strides.at(op.axis1));
    return tensor;
  }
  static Description describe(const Tensor& tensor) {
    return {Dims(tensor.shape.begin(), tensor.shape.end()),
            Dims(tensor.strides.begin(), tensor.strides.end())};
  }
};

TEST(Kit, ChecksLayoutOnlyLibraryOnHugeBases) {
  EXPECT_TRUE(conforms(*make_subject<UnsignedLayouts<std::uint64_t>>(), {.cases = 5000}));
  const Report report = check(*make_subject<UnsignedLayouts<std::uint32_t>>(), {.cases = 5000});
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].signature, "base:wrong:huge");
  EXPECT_EQ(report.findings[0].snippet, "auto base = make({2, 4294967296});\nprint(base);\n");
}

/// Only bases, read with `Overrun` items too many.
template <class Number, int Overrun>
struct BaseOnlyLibrary {
  using Item = Number;
  struct Tensor {
    Dims shape;
    std::span<Item> items;
  };
  static Dialect dialect() { return {.library = "plain"}; }
  static Tensor base(std::span<Item> items, const Dims& shape) { return {shape, items}; }
  static Description describe(const Tensor& tensor) { return {tensor.shape}; }
  static void read(const Tensor& tensor, std::span<Item> out) {
    std::fill_n(std::copy(tensor.items.begin(), tensor.items.end(), out.data()), Overrun, Item{});
  }
};

TEST(Kit, CombinesItemTypesInOneSubject) {
  const auto subject = make_subject<BaseOnlyLibrary<float, 0>, BaseOnlyLibrary<double, 0>,
                                    BaseOnlyLibrary<std::int8_t, 0>>();
  EXPECT_THAT(subject->dialect().itemsizes, testing::ElementsAre(4, 8, 1));
  EXPECT_TRUE(conforms(*subject, {.cases = 2000}));
}

TEST(Kit, ReportsBufferOverflow) {
  if (STRIDEWISE_SANITIZED) GTEST_SKIP() << "the sanitizer would report it first";
  const auto result = conforms(*make_subject<BaseOnlyLibrary<int, 1>>(), {.cases = 100});
  EXPECT_FALSE(result);
  EXPECT_THAT(result.message(), HasSubstr("the library wrote outside the buffer"));
}

template <class Parameter, class Op>
struct FlipLibrary : BaseOnlyLibrary<int, 0> {
  static Tensor apply(Parameter /*tensor*/, Op /*op*/) { return {}; }
};

TEST(Kit, RejectsInvalidMemberSignature) {
  using Tensor = BaseOnlyLibrary<int, 0>::Tensor;
  EXPECT_THAT((make_subject<FlipLibrary<Tensor&, op::Flip&>>()->dialect().ops),
              testing::ElementsAre("flip"));
  static_assert(kit::HasInvalidApplySignature<FlipLibrary<Tensor&&, op::Flip>, op::Flip>);
  static_assert(kit::HasInvalidApplySignature<FlipLibrary<Tensor&, op::Flip&&>, op::Flip>);
  static_assert(kit::HasInvalidApplySignature<FlipLibrary<const Dims&, op::Flip>, op::Flip>);
  static_assert(!kit::HasInvalidApplySignature<FlipLibrary<const Dims&, op::Flip>, op::Slice>);
  const auto has_no_read = []<class Library>(const Library& /*library*/) {
    return queries::Read::has_one_member<kit::WithMember<Library, queries::Read::Member>>;
  };
  EXPECT_FALSE(has_no_read(BaseOnlyLibrary<int, 0>()));
  EXPECT_TRUE(has_no_read(UnsignedLayouts<int>()));
}

struct AbortingLibrary : BaseOnlyLibrary<int, 0> {
  static void read(const Tensor& /*tensor*/, std::span<int> /*out*/) { std::abort(); }
};

TEST(Kit, PrintsCrashingCaseAndSkipsKnownCrash) {
  EXPECT_DEATH(conforms(*make_subject<AbortingLibrary>()), "crashed on read .2,3.");
  EXPECT_TRUE(
      conforms(*make_subject<AbortingLibrary>(), {.cases = 500, .known = {{"read:crash"}}}));
}

struct PrintingLibrary : BaseOnlyLibrary<int, 0> {
  static Description describe(const Tensor& tensor) {
    std::fputs("a warning", stdout);
    std::fflush(stdout);
    return {tensor.shape};
  }
};

TEST(Kit, RedirectsLibraryOutputToStderr) {
  const std::string cases = testing::TempDir() + "stridewise_cases";
  const std::string replies = testing::TempDir() + "stridewise_replies";
  std::ofstream(cases) << to_json(Case{.shape = {2}});
  const auto serve_from_files = [&] {
    const bool redirected = std::freopen(cases.c_str(), "r", stdin) != nullptr &&
                            std::freopen(replies.c_str(), "w", stdout) != nullptr;
    std::_Exit(redirected ? serve(*make_subject<PrintingLibrary>()) : 1);
  };
  EXPECT_EXIT(serve_from_files(), testing::ExitedWithCode(0), "a warning");
  EXPECT_THAT(read_file(replies),
              testing::AllOf(HasSubstr("}\n{\"id\":"), Not(HasSubstr("warning"))));
}

TEST(Kit, FuzzerReportsOnlyUnknownBugs) {
  const fault_injection::Fault fault = fault_injection::list_view_faults().at(3);
  Fuzzer fuzzer_without_known(fault_injection::make_fake_subject({{fault}}), {});
  Fuzzer fuzzer_with_known(fault_injection::make_fake_subject({{fault}}), {{fault.signature}});
  int found = 0;
  std::vector<std::uint8_t> input(200);
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    SeededChoiceSource choices(seed);
    for (std::uint8_t& byte : input) byte = static_cast<std::uint8_t>(choices.next_uint(255));
    found += fuzzer_without_known.try_input(input).value_or(Finding()).signature == fault.signature
                 ? 1
                 : 0;
    EXPECT_FALSE(fuzzer_with_known.try_input(input));
  }
  EXPECT_GT(found, 5);
}

}  // namespace
}  // namespace stridewise::oracle
