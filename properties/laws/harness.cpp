// The harness itself: a false law must fail, on a small input, in the project's notation.

#include <cstring>
#include <fstream>

#include "properties/harness/law.hpp"
#include "stridewise/oracle/generate.hpp"

namespace stridewise::properties {
namespace {

TEST(Harness, ShrinksACounterexampleAndPrintsIt) {
  const auto false_law = [](ChoiceSource& choices) {
    const reference::Layout layout = oracle::generate_layout(choices, oracle::Scale::any);
    log_value("layout", layout);
    require(layout.rank() < 2, "every layout is a vector");
  };
  EXPECT_EQ(find_counterexample(false_law, 100).value_or("none"),
            "It does not hold that every layout is a vector\n  layout: (2,2):(2,1)+0\n");
}

TEST(Harness, FailsALawThatSeldomApplies) {
  const auto rarely_applicable_law = [](ChoiceSource& choices) { assume(choices.next_bool(20)); };
  EXPECT_TRUE(find_counterexample(rarely_applicable_law, 1000)
                  .value_or("")
                  .starts_with("The law applies to only"));
}

TEST(Harness, HasEveryLawInTheManual) {
  std::ifstream file(STRIDEWISE_SOURCE_DIR "/docs/contributing/laws.md");
  const std::string page(std::istreambuf_iterator<char>(file), {});
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  for (int i = 0; i < all.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *all.GetTestSuite(i);
    const std::string prefix(suite.name(), std::strcspn(suite.name(), "/"));
    for (int k = 0; k < suite.total_test_count(); ++k) {
      const std::string name = "`" + prefix + "." + suite.GetTestInfo(k)->name() + "`";
      EXPECT_NE(page.find(name), std::string::npos) << name;
    }
  }
}

}  // namespace
}  // namespace stridewise::properties
