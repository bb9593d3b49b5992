// The state machine that changes the settings while the water moves. The old settings go on running
// until the new ones are in force. Edited kernels may crash or never end, so they must first pass a
// trial: in a child process, or on the virtual GPU.
//
//          request()            planned()               compiled
//   kIdle ----------> kPlanning ---------> kCompiling --------------> kApplying ---------> kIdle
//                        |                    |                        ^    |   applied()
//                        |                    | compiled, and          |    |
//                        |                    | needs a trial          |    |
//                        |                    v                        |    |
//                        |                 kTrying --------------------+    |
//                        |                    |     passed or tolerated     |
//                        | failed()           | did not pass                | failed()
//                        +--------------------+-----------------------------+
//                                             v
//                                kIdle, and the failure is reported
//
// request() leads from every stage to kPlanning, and the newer request replaces the older one.
// update() makes the transitions out of kCompiling and kTrying. A compile error is found by the
// trial or, where there is none, by applying the plan.
//
// The machine does no slow work and never waits: it asks its Actions. Only one thread calls it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/failure.hpp"
#include "base/timings.hpp"
#include "sim/gpu/plan.hpp"
#include "sim/measure/trial.hpp"

namespace spillway::app {

class SettingsChange {
 public:
  enum class Stage : std::uint8_t { kIdle, kPlanning, kCompiling, kTrying, kApplying };

  struct Request {
    int number = 0;  // counts from 1
    Settings settings;
    gpu::Card card;
    bool needs_trial = false;
  };

  // The work that the machine asks for. None of these functions may wait.
  class Actions {
   public:
    virtual ~Actions() = default;

    // Starts to plan, and then to compile. It is answered later, by planned() or failed().
    virtual void plan(const Request& request) = 0;
    // True when the compiler has finished, with or without errors.
    [[nodiscard]] virtual bool is_compiled(const gpu::Plan& plan) = 0;

    virtual void start_trial(const Request& request) = 0;
    // Nothing while the trial is still running. It is asked only when the plan is compiled.
    [[nodiscard]] virtual std::optional<Trial> verdict(const Request& request,
                                                       const gpu::Plan& plan) = 0;
    // Called once for each start_trial(), whether or not the trial has ended.
    virtual void stop_trial() = 0;

    // Starts to put the plan in force. It is answered later, by applied() or failed().
    virtual void apply(const Request& request, const gpu::Plan& plan) = 0;
    virtual void report(const Failure& failure) = 0;
  };

  explicit SettingsChange(Actions& actions) : actions_(actions) {}

  // `in_force` are the settings that run now. They decide whether a trial is needed.
  void request(const Settings& settings, const gpu::Card& card, const Settings& in_force);
  // Once a frame.
  void update();
  // From now on, the kernels that were tried last pass a trial whose verdict is Verdict::kWrong.
  void tolerate_wrong_kernels() { tolerated_ = tried_.kernels; }

  // The answers to Actions. `number` is that of the request. An answer about a request that has
  // been replaced does not change the stage. Its failure is still reported, because that can be a
  // fault of the GPU.
  void planned(int number, const gpu::Plan& plan);
  void applied(int number);
  void failed(int number, const Failure& failure);

  [[nodiscard]] Stage stage() const { return stage_; }
  [[nodiscard]] bool in_progress() const { return stage_ != Stage::kIdle; }
  [[nodiscard]] const Request& latest() const { return request_; }
  // The result of the last trial, until a request makes it out of date, and what was tried.
  [[nodiscard]] const std::optional<Trial>& trial() const { return trial_; }
  [[nodiscard]] const Settings& tried() const { return tried_; }
  // From the last request that was granted until it was in force.
  [[nodiscard]] double seconds_taken() const { return seconds_taken_; }

 private:
  void enter(Stage stage);
  void follow_trial();
  void start_applying();
  [[nodiscard]] bool is_latest(int number) const;
  [[nodiscard]] bool trial_is_started() const;

  Actions& actions_;
  Stage stage_ = Stage::kIdle;
  Request request_;
  gpu::Plan plan_;  // of `request_`, from kCompiling on
  Stopwatch since_request_;
  double seconds_taken_ = 0;

  std::optional<Trial> trial_;
  Settings tried_;
  std::shared_ptr<const KernelFiles> tolerated_;
};

}  // namespace spillway::app
