#pragma once

#include <gtest/gtest.h>

#include "stridewise/oracle/check.hpp"
#include "stridewise/oracle/kit.hpp"

namespace stridewise::oracle {

/// For EXPECT_TRUE: a check finds nothing new. A failure carries the whole report.
inline ::testing::AssertionResult conforms(Subject& subject, const CheckOptions& options = {}) {
  const ScopedCrashHandler crash_handler;
  const Report report = check(subject, options);
  return ::testing::AssertionResult(get_exit_status(report) == 0) << to_text(report);
}

}  // namespace stridewise::oracle
