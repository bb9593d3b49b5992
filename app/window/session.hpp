// What the window shows and the panels edit: one simulation, and the settings that it runs with.
// It draws nothing. Whatever fails here becomes something to show, and leaves the water as it was.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "sim/gpu/gpu_solver.hpp"
#include "sim/gpu/resources.hpp"

namespace spillway::app {

class Session {
 public:
  // Without the GPU back end, the kernels are still compiled and their launch worked out, for
  // `card`. Throws Error.
  Session(const Scene& scene, Backend backend, const Settings& settings, const gpu::Card& card);

  void open(const Scene& scene);
  void restart();
  // The old settings go on running until the new ones have compiled.
  void change(const Settings& settings);
  void choose_card(const gpu::Card& card);
  void apply(const Fix& fix);

  // Once a frame: takes up a finished compile, and replays.
  void update();
  // Does nothing while there is a stoppage.
  void advance(std::int64_t steps, Timings* timings);
  // Runs the action. If it throws Error, that becomes the notice, and this returns false.
  bool attempt(const std::function<void()>& action);

  [[nodiscard]] Solver& solver() const { return *solver_; }
  [[nodiscard]] gpu::GpuSolver* gpu() const { return dynamic_cast<gpu::GpuSolver*>(solver_.get()); }
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const gpu::Card& card() const { return card_; }
  [[nodiscard]] const Settings& settings() const {
    return pending_ ? pending_->plan.asked : plan_.asked;
  }
  [[nodiscard]] bool compiling() const { return pending_.has_value(); }

  // Those in force.
  [[nodiscard]] const gpu::Plan& plan() const { return plan_; }
  [[nodiscard]] const gpu::Program& program() const { return *program_; }
  [[nodiscard]] const std::vector<gpu::KernelResources>& resources() const { return resources_; }

  // A real refusal or a divergence, which holds the water still.
  [[nodiscard]] const Status& stoppage() const { return stoppage_; }
  // With no GPU: what the chosen card would say.
  [[nodiscard]] const Status& prediction() const { return prediction_; }
  // A request that was turned down. The water goes on.
  [[nodiscard]] const Status& notice() const { return notice_; }
  void dismiss_notice();

  // These count up, so that others can tell when to start afresh.
  [[nodiscard]] int scenes_opened() const { return scenes_opened_; }
  [[nodiscard]] int plans_adopted() const { return plans_adopted_; }

  bool paused = false;
  bool replay = true;  // start again once the water has had time to settle

 private:
  struct Pending {
    gpu::Plan plan;
    gpu::Card card;
    gpu::ProgramFuture program;
  };

  void load(const Scene& scene, const Settings& settings);
  void request(const Settings& settings, const gpu::Card& card);
  void adopt(const gpu::Plan& plan);

  Scene scene_;
  std::optional<Scene> refused_scene_;  // tried again when a fix is applied
  Backend backend_;
  gpu::Card card_;
  std::unique_ptr<Solver> solver_;

  gpu::Plan plan_;
  std::shared_ptr<const gpu::Program> program_;
  std::vector<gpu::KernelResources> resources_;
  std::optional<Pending> pending_;

  Status stoppage_;
  Status prediction_;
  Status notice_;
  int scenes_opened_ = 0;
  int plans_adopted_ = 0;
};

}  // namespace spillway::app
