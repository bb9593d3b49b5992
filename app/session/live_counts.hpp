// What the virtual GPU counts in one step of the moving water. It samples the step with the
// settings in force and with the settings before those. Both samples start from the same copy of
// the water, so any difference between them comes from the settings.
#pragma once

#include <memory>
#include <optional>

#include "app/session/small_copy.hpp"
#include "app/session/water_task.hpp"
#include "sim/gpu/step_sample.hpp"

namespace spillway::app {

class LiveCounts {
 public:
  // Settings that have been in force, and what the compiler made of them.
  struct Subject {
    gpu::Plan plan;
    gpu::Card card;
    gpu::KernelResources force_kernel;
    bool can_launch = false;
  };

  struct Counted {
    Subject subject;
    gpu::StepSample sample;
    vgpu::Counters total;  // of all launches
  };

  struct Result {
    Counted now;
    std::optional<Counted> before;  // the last other settings in this scene that could launch
    CopySize size;
  };

  // Once a frame. Nothing is sampled unless a panel that shows the counts is visible.
  void update(Session& session, bool is_visible);

  // Whether the result, or the failure, is about the settings in force.
  [[nodiscard]] bool is_current() const { return is_current_; }
  [[nodiscard]] bool running() const { return is_running_; }
  // The latest one of this scene. Null if there is none.
  [[nodiscard]] const std::shared_ptr<const Result>& result() const { return result_; }
  // Why there is no result. A refused launch is a result, with a failure in its sample.
  [[nodiscard]] const Status& failure() const { return failure_; }

 private:
  void follow_settings(const Session& session);
  [[nodiscard]] bool is_due(const Session& session) const;
  void start(Session& session);
  void collect();

  int scene_ = 0;
  int plans_ = 0;
  Subject now_;
  std::optional<Subject> before_;

  WaterTask<const Result> task_;
  bool is_running_ = false;
  std::int64_t sampled_step_ = 0;
  Stopwatch since_start_;
  double cost_seconds_ = 0;  // of the last sample

  bool is_current_ = false;
  std::shared_ptr<const Result> result_;
  Status failure_;
};

}  // namespace spillway::app
