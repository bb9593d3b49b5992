// Child processes: their output, their exit codes, and the limits on them.
#include "base/process.hpp"

#include <csignal>
#include <thread>

#include "base/text.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

std::vector<std::string> shell(const std::string& script) { return {"/bin/sh", "-c", script}; }

// A process that has ended has no memory, even before its parent has collected it.
bool ends_soon(int id) {
  for (int attempt = 0; attempt < 3000 && resident_bytes_of(id) != 0; ++attempt)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return resident_bytes_of(id) == 0;
}

TEST(Child, KeepsAllOutputAndTheExitCode) {
  const Finished run =
      run_program(shell("cat; head -c 3000000 /dev/zero; echo no >&2; exit 7"), 60);
  EXPECT_EQ(run.output.size(), 3000000);
  EXPECT_EQ(run.errors, "no\n");
  EXPECT_EQ(run.exit_code, 7);
  EXPECT_FALSE(run.killed);
  EXPECT_EQ(run_program(shell("kill -TERM $$"), 60).exit_code, 128 + SIGTERM);
}

TEST(Child, AMissingProgramIsNamed) {
  const Failure failure = failure_of([] { run_program({"/no/such/program"}, 60); });
  EXPECT_EQ(failure.message, "Cannot start '/no/such/program': No such file or directory.");
}

// The output limit ends the run only after the number of the background process has been printed.
TEST(Child, IsKilledWithTheProgramsThatItStarted) {
  const Finished run = run_program(shell("sleep 600 & echo $!; head -c 200 /dev/zero; wait"),
                                   {.seconds = 60, .printed_bytes = 100});
  EXPECT_EQ(run.exceeded, Limit::kOutput);
  EXPECT_EQ(run.output.size(), 100);
  EXPECT_EQ(run.exit_code, 128 + SIGKILL);
  ASSERT_GT(leading_int(run.output), 0);
  EXPECT_TRUE(ends_soon(leading_int(run.output)));
}

TEST(Child, CannotEscapeTheTimeLimitByClosingItsFiles) {
  const Finished run = run_program(
      {"/bin/bash", "-c", "for n in {3..99}; do eval \"exec $n>&-\"; done; exec sleep 60"}, 0.5);
  EXPECT_EQ(run.exceeded, Limit::kTime);
  EXPECT_EQ(run.exit_code, 128 + SIGKILL);
}

TEST(Child, HasEndedEvenIfItLeftAProgramInTheBackground) {
  const Finished run = run_program(shell("sleep 120 & echo $!"), 60);
  EXPECT_FALSE(run.killed);
  const int background = leading_int(run.output);
  ASSERT_GT(background, 0);
  ASSERT_GT(resident_bytes_of(background), 0);
  kill(background, SIGKILL);
}

TEST(Child, StopsOnRequest) {
  std::stop_source stop;
  stop.request_stop();
  const Finished run = run_program(shell("sleep 600"), 60, stop.get_token());
  EXPECT_TRUE(run.killed);
  EXPECT_EQ(run.exceeded, Limit::kNone);
}

TEST(Child, IgnoresHangupsOnlyIfThisProgramDoes) {
  const auto before = std::signal(SIGHUP, SIG_DFL);
  const Finished usual = run_program(shell("kill -HUP $$"), 60);
  (void)std::signal(SIGHUP, SIG_IGN);
  const Finished under_nohup = run_program(shell("kill -HUP $$"), 60);
  const Finished itself = run_program({"/proc/self/exe", "--help"}, 60);
  (void)std::signal(SIGHUP, before);
  EXPECT_EQ(usual.exit_code, 128 + SIGHUP);
  EXPECT_EQ(under_nohup.exit_code, 0);
  EXPECT_EQ(under_nohup.errors, "");
  EXPECT_TRUE(contains(itself.output, "gtest_filter"));
}

TEST(FedChild, GetsEveryByte) {
  const TemporaryFolder folder;
  std::string bytes;
  for (int k = 0; k < 300'000; ++k) bytes += std::to_string(k);
  FedProgram program({"/bin/sh", "-c", "cat >\"$0\"", folder / "copy"});
  program.feed(bytes);
  program.feed("end");
  program.finish();
  EXPECT_TRUE(read_bytes(folder / "copy", 1 << 30) == bytes + "end");
}

TEST(FedChild, ThatStopsReadingIsAnErrorAndRaisesNoSignal) {
  const std::string more_than_a_pipe_holds(1 << 22, 'x');
  const auto fed = [&](const std::string& script) {
    return failure_of([&] { FedProgram(shell(script)).feed(more_than_a_pipe_holds); }).message;
  };
  const auto before = std::signal(SIGPIPE, SIG_DFL);
  EXPECT_EQ(fed("echo disk full >&2; exit 1"), "'/bin/sh' failed: disk full");
  EXPECT_EQ(fed("exit 0"), "'/bin/sh' stopped reading.");
  (void)std::signal(SIGPIPE, before);
}

TEST(FedChild, IsKilledUnlessItWasFinished) {
  const TemporaryFolder folder;
  {
    FedProgram program(
        {"/bin/sh", "-c", "echo $$ >\"$0\"; cat >/dev/null; exec sleep 600", folder / "id"});
    program.feed(std::string(1 << 22, 'x'));  // returns only after cat has started
  }
  const int id = leading_int(read_bytes(folder / "id", 100));
  ASSERT_GT(id, 0);
  EXPECT_TRUE(ends_soon(id));
}

}  // namespace
}  // namespace spillway::test
