#include "base/failure.hpp"

#include <csignal>

#include "base/assert.hpp"
#include "base/process.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

TEST(Failure, OnlyOurOwnMistakesAreInternal) {
  EXPECT_EQ(failure_from(std::logic_error("oops")).cause, Cause::kInternal);
  EXPECT_EQ(failure_from(std::bad_optional_access()).cause, Cause::kInternal);
  EXPECT_TRUE(contains(failure_from(std::out_of_range("index 7")).message, "index 7"));

  const auto full = std::make_error_code(std::errc::no_space_on_device);
  EXPECT_EQ(failure_from(std::filesystem::filesystem_error("copy", full)).cause, Cause::kBadInput);
  EXPECT_EQ(failure_from(std::bad_alloc()).cause, Cause::kBadInput);
  EXPECT_EQ(failure_from(std::length_error("vector")).cause, Cause::kBadInput);
  EXPECT_EQ(failure_from(Error({Cause::kDiverged, "step 3"})).cause, Cause::kDiverged);
}

// While SIGCHLD is ignored, the system throws a child's exit code away.
TEST(Failure, ALostExitCodeIsNoSuccess) {
  const std::vector<std::string> fails = {"/bin/sh", "-c", "exit 3"};
  EXPECT_EQ(run_program(fails, 60).exit_code, 3);
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  const Failure run = failure_of([&] { run_program(fails, 60); });
  const Failure fed = failure_of([&] { FedProgram(fails).finish(); });
  (void)std::signal(SIGCHLD, before);
  EXPECT_TRUE(contains(run.message, "Cannot learn how"));
  EXPECT_TRUE(contains(fed.message, "Cannot learn how"));
}

TEST(Assertion, ThatFailsIsAnInternalErrorWithItsPlace) {
  const int two = 2;
  SPILLWAY_ASSERT(two == 2);
  try {
    SPILLWAY_ASSERT(two == 3);
    FAIL() << "it did not throw";
  } catch (const std::exception& error) {
    EXPECT_EQ(failure_from(error).cause, Cause::kInternal);
    EXPECT_TRUE(contains(error.what(), "failure_test.cpp:"));
    EXPECT_TRUE(contains(error.what(), "expected that two == 3"));
  }
}

}  // namespace
}  // namespace spillway::test
