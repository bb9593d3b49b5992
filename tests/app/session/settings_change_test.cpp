// Every transition of the state machine, with a fake in place of the worker, the compiler and the
// child process. Nothing here waits.
#include "app/session/settings_change.hpp"

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "device/compile/kernel_files.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

using Stage = app::SettingsChange::Stage;
using Request = app::SettingsChange::Request;
using Calls = std::vector<std::string>;

// It records what the machine asks for, and answers what the test has put into it.
struct FakeActions final : app::SettingsChange::Actions {
  void plan(const Request& request) override { record("plan", request); }
  bool is_compiled(const gpu::Plan& /*plan*/) override { return compiled; }
  void start_trial(const Request& request) override { record("try", request); }
  std::optional<Trial> verdict(const Request& /*request*/, const gpu::Plan& /*plan*/) override {
    return trial;
  }
  void stop_trial() override { calls.emplace_back("stop trial"); }
  void apply(const Request& request, const gpu::Plan& plan) override {
    record("apply", request);
    applied = plan.asked;
  }
  void report(const Failure& failure) override { calls.push_back("report: " + failure.message); }

  void record(const char* action, const Request& request) {
    calls.push_back(fmt::format("{} {}", action, request.number));
  }

  bool compiled = false;
  std::optional<Trial> trial;
  Calls calls;
  Settings applied;
};

Settings with_block(int threads) {
  Settings settings;
  settings.block_size = threads;
  return settings;
}

// Each call gives another edit.
Settings edited() {
  Settings settings;
  settings.kernels = std::make_shared<const KernelFiles>();
  return settings;
}

Trial failed_trial(Verdict verdict, const std::string& message = "Why.") {
  return {verdict, Failure{Cause::kCheckFailed, message}};
}

class SettingsChange : public testing::Test {
 protected:
  // The calls since the last time that this was asked.
  Calls calls() { return std::exchange(fake.calls, {}); }

  void request(const Settings& settings) {
    fake.compiled = false;
    fake.trial.reset();
    change.request(settings, gpu::card_named("sm_90"), in_force);
  }

  // Does whatever the present stage waits for.
  void advance(const Trial& trial = {}) {
    const Request& latest = change.latest();
    if (change.stage() == Stage::kPlanning) {
      gpu::Plan plan;
      plan.asked = latest.settings;
      change.planned(latest.number, plan);
    } else if (change.stage() == Stage::kApplying) {
      in_force = fake.applied;
      change.applied(latest.number);
    } else {
      if (change.stage() == Stage::kTrying) fake.trial = trial;
      fake.compiled = true;
      change.update();
    }
  }

  void advance_to(Stage stage, const Trial& trial = {}) {
    for (int k = 0; k < 4 && change.stage() != stage; ++k) advance(trial);
    ASSERT_EQ(change.stage(), stage);
  }

  // Requests the settings, and takes them as far as `stage`.
  void reach(Stage stage, const Settings& settings, const Trial& trial = {}) {
    request(settings);
    advance_to(stage, trial);
    fake.calls.clear();
  }

  // Neither the stage nor anything else changes, however many frames pass.
  void expect_waiting_in(Stage stage) {
    change.update();
    change.update();
    EXPECT_EQ(change.stage(), stage);
    EXPECT_EQ(change.in_progress(), stage != Stage::kIdle);
    EXPECT_EQ(calls(), Calls{});
  }

  FakeActions fake;
  app::SettingsChange change{fake};
  Settings in_force;
};

TEST_F(SettingsChange, BuiltInKernelsArePlannedCompiledAndApplied) {
  expect_waiting_in(Stage::kIdle);
  request(with_block(64));
  EXPECT_EQ(calls(), Calls{"plan 1"});
  expect_waiting_in(Stage::kPlanning);
  advance();
  expect_waiting_in(Stage::kCompiling);
  advance();
  EXPECT_EQ(calls(), Calls{"apply 1"});
  expect_waiting_in(Stage::kApplying);
  advance();
  expect_waiting_in(Stage::kIdle);
  EXPECT_EQ(in_force, with_block(64));
  EXPECT_FALSE(change.trial());
}

TEST_F(SettingsChange, EditedKernelsAreAppliedOnlyAfterTheirTrial) {
  const Settings edit = edited();
  reach(Stage::kPlanning, edit);
  advance();
  EXPECT_EQ(calls(), Calls{"try 1"});
  expect_waiting_in(Stage::kCompiling);
  advance();
  expect_waiting_in(Stage::kTrying);
  EXPECT_FALSE(change.trial());
  advance({Verdict::kPassed});
  EXPECT_EQ(calls(), (Calls{"stop trial", "apply 1"}));
  advance();
  expect_waiting_in(Stage::kIdle);
  EXPECT_EQ(in_force, edit);
  EXPECT_EQ(change.tried(), edit);
  EXPECT_EQ(change.trial().value_or(Trial{Verdict::kCrashed}).verdict, Verdict::kPassed);
}

TEST_F(SettingsChange, ATrialThatEndsFirstWaitsForTheCompiler) {
  reach(Stage::kCompiling, edited());
  fake.trial = Trial{};
  expect_waiting_in(Stage::kCompiling);
  advance();
  EXPECT_EQ(calls(), (Calls{"stop trial", "apply 1"}));
}

TEST_F(SettingsChange, SettingsThatCannotBePlannedAreTurnedDown) {
  reach(Stage::kPlanning, edited());
  change.failed(1, {Cause::kBadInput, "No plan."});
  EXPECT_EQ(calls(), Calls{"report: No plan."});
  expect_waiting_in(Stage::kIdle);
}

TEST_F(SettingsChange, ARefusedApplyIsTurnedDownAndTheNextRequestWorks) {
  reach(Stage::kApplying, with_block(64));
  change.failed(1, {Cause::kGpuRefused, "Out of memory."});
  EXPECT_EQ(calls(), Calls{"report: Out of memory."});
  expect_waiting_in(Stage::kIdle);
  reach(Stage::kIdle, with_block(32));
  EXPECT_EQ(in_force, with_block(32));
}

TEST_F(SettingsChange, ACompileErrorIsReportedWithItsFileAndLine) {
  const std::string log = "my-kernels/pair.cuh(12): error: identifier \"wieght\" is undefined\n";
  reach(Stage::kTrying, edited());
  advance(failed_trial(Verdict::kDoesNotCompile, log));
  EXPECT_EQ(calls(), (Calls{"stop trial",
                            "report: Your edit does not compile. pair.cuh, line 12: identifier "
                            "\"wieght\" is undefined."}));
  expect_waiting_in(Stage::kIdle);
  EXPECT_EQ(change.trial().value_or(Trial{}).failure.value_or(Failure{}).message, log);
}

TEST_F(SettingsChange, KernelsThatFailTheirTrialAreNeverApplied) {
  for (const Verdict verdict : {Verdict::kRefused, Verdict::kWrong, Verdict::kOutOfBounds,
                                Verdict::kCrashed, Verdict::kTooSlow}) {
    reach(Stage::kTrying, edited());
    advance(failed_trial(verdict));
    EXPECT_EQ(calls(), (Calls{"stop trial", fmt::format("report: {} Why.", headline_of(verdict))}));
    expect_waiting_in(Stage::kIdle);
    EXPECT_EQ(change.trial().value_or(Trial{}).verdict, verdict);
  }
}

TEST_F(SettingsChange, ToleratesOnlyThoseWrongKernelsThatTheUserAccepted) {
  const Settings edit = edited();
  reach(Stage::kIdle, edit, failed_trial(Verdict::kWrong));
  change.tolerate_wrong_kernels();

  // They are tried again, and any worse verdict still turns them down.
  reach(Stage::kIdle, edit, failed_trial(Verdict::kOutOfBounds));
  EXPECT_EQ(in_force, Settings{});
  reach(Stage::kIdle, edited(), failed_trial(Verdict::kWrong));
  EXPECT_EQ(in_force, Settings{});
  reach(Stage::kIdle, edit, failed_trial(Verdict::kWrong));
  EXPECT_EQ(in_force, edit);
  EXPECT_EQ(change.trial().value_or(Trial{}).verdict, Verdict::kWrong);
}

TEST_F(SettingsChange, OnlyANewRegisterCapNeedsNoNewTrial) {
  Settings edit = edited();
  reach(Stage::kIdle, edit);

  edit.max_registers = 32;
  edit.cap_method = CapMethod::kMaxnreg;
  request(edit);
  advance_to(Stage::kIdle);
  EXPECT_EQ(calls(), (Calls{"plan 2", "apply 2"}));
  EXPECT_TRUE(change.trial());

  edit.block_size = 64;
  request(edit);
  EXPECT_FALSE(change.trial());
  advance_to(Stage::kIdle);
  EXPECT_EQ(calls(), (Calls{"plan 3", "try 3", "stop trial", "apply 3"}));
}

TEST_F(SettingsChange, TheVerdictIsForgottenWhenOtherKernelsAreAskedFor) {
  reach(Stage::kIdle, edited());
  reach(Stage::kIdle, edited(), failed_trial(Verdict::kWrong));
  ASSERT_TRUE(change.trial());
  reach(Stage::kIdle, in_force);
  EXPECT_FALSE(change.trial());

  reach(Stage::kIdle, edited());
  ASSERT_TRUE(change.trial());
  request({});
  EXPECT_FALSE(change.trial());
}

TEST_F(SettingsChange, ANewerRequestReplacesTheOlderInEveryStage) {
  for (const Stage stage :
       {Stage::kIdle, Stage::kPlanning, Stage::kCompiling, Stage::kTrying, Stage::kApplying}) {
    SCOPED_TRACE(static_cast<int>(stage));
    reach(stage, edited());
    request(with_block(64));
    advance_to(Stage::kIdle);

    const int number = change.latest().number;
    Calls expected = {fmt::format("plan {}", number), fmt::format("apply {}", number)};
    if (stage == Stage::kCompiling || stage == Stage::kTrying)
      expected.insert(expected.begin(), "stop trial");
    EXPECT_EQ(calls(), expected);
    EXPECT_EQ(in_force, with_block(64));
  }
}

TEST_F(SettingsChange, LateAnswersAboutAReplacedRequestDoNotMoveTheNewerOne) {
  reach(Stage::kPlanning, edited());
  for (const Stage stage :
       {Stage::kPlanning, Stage::kCompiling, Stage::kTrying, Stage::kApplying, Stage::kIdle}) {
    SCOPED_TRACE(static_cast<int>(stage));
    reach(stage, edited());
    change.planned(1, {});
    change.applied(1);
    change.failed(1, {Cause::kGpuRefused, "Late."});
    EXPECT_EQ(calls(), Calls{"report: Late."});
    expect_waiting_in(stage);
    advance_to(Stage::kIdle);
    EXPECT_EQ(in_force, change.latest().settings);
  }
}

TEST_F(SettingsChange, AnAnswerThatWasNotAskedForBreaksAnInvariant) {
  reach(Stage::kTrying, edited());
  EXPECT_THROW(change.planned(1, {}), std::logic_error);
  EXPECT_THROW(change.applied(1), std::logic_error);
  EXPECT_THROW(change.failed(1, {}), std::logic_error);
  EXPECT_THROW(change.planned(2, {}), std::logic_error);
  expect_waiting_in(Stage::kTrying);
}

}  // namespace
}  // namespace spillway::test
