#include "tests/oracle/fault_injection/fake_library.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "stridewise/oracle/check.hpp"
#include "stridewise/oracle/evaluate.hpp"
#include "stridewise/oracle/gtest.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::oracle {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<fault_injection::Fault> list_all_faults() {
  std::vector<fault_injection::Fault> faults = fault_injection::list_view_faults();
  std::ranges::copy(fault_injection::list_data_faults(), std::back_inserter(faults));
  return faults;
}

fault_injection::Fault find_fault(std::string_view name) {
  const std::vector<fault_injection::Fault> faults = list_all_faults();
  return faults.at(std::ranges::find(faults, name, &fault_injection::Fault::name) - faults.begin());
}

std::vector<std::string> get_signatures(const std::vector<Finding>& findings) {
  std::vector<std::string> names(findings.size());
  std::ranges::transform(findings, names.begin(), &Finding::signature);
  return names;
}

TEST(FaultInjection, DefaultRunReportsOneReplayableFindingPerFault) {
  ASSERT_GE(list_all_faults().size(), 30U);
  for (const fault_injection::Fault& fault : list_all_faults()) {
    SCOPED_TRACE(fault.name);
    const auto subject = fault_injection::make_fake_subject({{fault}});
    const Report report = check(*subject, {.cases = default_cases});
    EXPECT_THAT(get_signatures(report.findings), ElementsAre(fault.signature));
    EXPECT_THAT(report.errors, IsEmpty());
    for (const Finding& finding : report.findings) {
      EXPECT_LE(parse_case(finding.test_case.json).ops.size(), 2U) << finding.test_case.text;
      std::istringstream first_input(finding.test_case.json);
      std::istringstream second_input(finding.test_case.json);
      EXPECT_THAT(get_signatures(check(*subject, {.replay = &first_input}).findings),
                  ElementsAre(fault.signature));
      EXPECT_TRUE(conforms(*fault_injection::make_fake_subject({}), {.replay = &second_input}));
    }
  }
}

TEST(FaultInjection, SignaturesDoNotDependOnSeed) {
  for (const fault_injection::Fault& fault : list_all_faults()) {
    const Report report =
        check(*fault_injection::make_fake_subject({{fault}}), {.cases = 20'000, .seed = 77});
    EXPECT_THAT(get_signatures(report.findings), ElementsAre(fault.signature)) << fault.name;
  }
}

TEST(FaultInjection, ReportsEachOfSeveralBugs) {
  fault_injection::FakeLibraryOptions options;
  std::set<std::string> expected;
  for (const char* name :
       {"the length rounds down", "the lowest step is negated", "step 0 counts as 1",
        "the inverse is applied", "a remainder gets a window", "a span wraps",
        "index n is accepted", "dense counts as contiguous", "there are only six loops",
        "there is no temporary"}) {
    options.faults.push_back(find_fault(name));
    expected.insert(options.faults.back().signature);
  }
  const Report report =
      check(*fault_injection::make_fake_subject(options), {.cases = default_cases});
  EXPECT_THAT(get_signatures(report.findings), testing::UnorderedElementsAreArray(expected));
}

TEST(FaultInjection, LocalizesBugWithoutStrides) {
  for (const char* name : {"a reversed axis stays reversed", "the input offset is dropped",
                           "a dense view is read as a block", "there are only six loops"}) {
    const fault_injection::FakeLibraryOptions options = {.faults = {find_fault(name)},
                                                         .hides_layout = true};
    const Report report = check(*fault_injection::make_fake_subject(options), {.cases = 10'000});
    EXPECT_THAT(get_signatures(report.findings), ElementsAre(options.faults[0].signature))
        << to_text(report);
  }
}

TEST(FaultInjection, BoundaryCasesDetectMostFaults) {
  const auto faults = list_all_faults();
  const auto detected_count =
      std::ranges::count_if(faults, [](const fault_injection::Fault& fault) {
        return !check(*fault_injection::make_fake_subject({{fault}}),
                      {.cases = 120, .max_findings = 1})
                    .findings.empty();
      });
  EXPECT_GE(detected_count, std::ssize(faults) * 3 / 4);
}

TEST(CorrectSubject, ImplementsEveryOperationAndQuery) {
  const auto subject = make_optimized_subject();
  EXPECT_EQ(subject->dialect().ops, get_full_dialect().ops);
  EXPECT_EQ(subject->dialect().asks, get_full_dialect().asks);
}

TEST(CorrectSubject, HasNoFindingInMillionCases) {
  const Report report = check(*make_optimized_subject(), {.cases = 1'000'000});
  EXPECT_EQ(get_exit_status(report), 0) << to_text(report);
  EXPECT_EQ(report.case_count, 1'000'000);
  EXPECT_THAT(report.limits, IsEmpty());
  for (const CaseCounts& counts : report.tables.at(0).rows)
    EXPECT_GT(counts.run_count - counts.rejected_count, 10'000) << counts.name;
  EXPECT_TRUE(conforms(*fault_injection::make_fake_subject({}), {.cases = 100'000, .seed = 2}));
}

TEST(KnownFailures, ReportsKnownAndFixedBugs) {
  const auto faulty = fault_injection::make_fake_subject({{find_fault("the inverse is applied")}});
  CheckOptions options = {.cases = 500};
  options.known = check(*faulty, {.cases = 500, .record_known = true}).recorded;
  const Report known_report = check(*faulty, options);
  EXPECT_EQ(get_exit_status(known_report), 0);
  EXPECT_THAT(get_signatures(known_report.known), ElementsAre("permute:wrong"));

  const Report changed_report =
      check(*fault_injection::make_fake_subject({{find_fault("step 0 counts as 1")}}), options);
  EXPECT_EQ(get_exit_status(changed_report), 1);
  EXPECT_THAT(changed_report.fixed,
              ElementsAre(testing::Field(&KnownFailure::signature, "permute:wrong")));
}

/// Simulates a read by a kernel that stores addresses in `Index`, without allocating.
template <class Index>
class NarrowIndexSubject final : public InProcessSubject {
 public:
  const Dialect& dialect() const override { return dialect_; }
  Reply run_case(const Case& test_case) override {
    Reply reply = evaluate(test_case);
    if (!reply.values || !reply.view->strides) return reply;
    const auto layout =
        Layout::strided(reply.view->shape, *reply.view->strides, *reply.view->offset);
    std::ranges::transform(layout->addresses(), reply.values->begin(), [&](std::int64_t address) {
      return static_cast<Index>(address) % test_case.modulus;
    });
    return reply;
  }

 private:
  Dialect dialect_ = get_full_dialect();
};

TEST(Wide, DetectsTruncatedAddresses) {
  NarrowIndexSubject<std::int32_t> with_int32;
  NarrowIndexSubject<std::uint32_t> with_uint32;
  NarrowIndexSubject<std::int64_t> with_int64;
  const CheckOptions wide = {.cases = 300, .wide = true};
  EXPECT_TRUE(conforms(with_int32, {.cases = 300}));
  EXPECT_TRUE(conforms(with_int64, wide));
  EXPECT_THAT(get_signatures(check(with_int32, wide).findings), ElementsAre("read:wrong:huge"));
  EXPECT_THAT(get_signatures(check(with_uint32, wide).findings), ElementsAre("read:wrong:huge"));
}

/// Corrupts the replies to a fraction of the cases, with no pattern that shrinking could follow.
class HashFailingSubject final : public InProcessSubject {
 public:
  const Dialect& dialect() const override { return dialect_; }
  Reply run_case(const Case& test_case) override {
    Reply reply = evaluate(test_case);
    const std::size_t hash = std::hash<std::string>()(to_string(test_case));
    if (hash % 8 != 0) return reply;
    if (!reply.view) return {.id = test_case.id, .view = Description{}};
    if (hash % 3 == 0) return {.id = test_case.id, .status = ReplyStatus::rejected, .at = hash % 5};
    reply.view->shape.push_back(2);
    return reply;
  }

 private:
  Dialect dialect_ = get_full_dialect();
};

TEST(Shrinking, TerminatesAndPreservesFailure) {
  HashFailingSubject subject;
  const Report report = check(subject, {.cases = 3000, .max_findings = 1000});
  EXPECT_GT(report.findings.size(), 40U);
  for (const Finding& finding : report.findings) {
    const Case test_case = parse_case(finding.test_case.json);
    EXPECT_NE(to_json(subject.run_case(test_case)), to_json(evaluate(test_case)));
  }
}

}  // namespace
}  // namespace stridewise::oracle
