// What the window shows and the panels edit: one simulation, and the settings that it runs with.
// It draws nothing. A request that fails becomes a failure to show, and leaves the water as it was.
//
// Only the worker's jobs use the solver. The panels read the copies that are kept here.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/session/failures.hpp"
#include "app/session/settings_change.hpp"
#include "app/session/snapshots.hpp"
#include "app/session/virtual_builds.hpp"
#include "app/session/worker.hpp"
#include "sim/drop.hpp"
#include "sim/gpu/gpu_control.hpp"
#include "sim/gpu/plan_resources.hpp"
#include "sim/touch.hpp"

namespace spillway::app {

class Session {
 public:
  // An Error from a job, or from the function that it returns, becomes the notice.
  using Job = std::function<Worker::Finish(Solver&)>;

  // The virtual GPU behaves as `card`. If the water runs on the CPU, the kernels are still compiled
  // for that card, and edited ones are tried on the virtual GPU. Throws Error.
  Session(const Scene& scene, Backend backend, const Settings& settings, const gpu::Card& card);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Before the first frame. Throws Error.
  void resume(State state);

  // These only ask; the work is done in work_for(). `make_scene` may be slow, and may throw Error.
  void open(const std::function<Scene()>& make_scene);
  void open_with(const std::function<Scene()>& make_scene, const Settings& settings);
  void resize(std::int64_t particles);  // the same scene, from its start
  void restart();
  void drop(DropShape shape);  // adds a free body above the water
  void step_once();
  void save_checkpoint();  // under a new name, in the working folder
  Ticket post(Job job);

  // Each of these starts a change of settings; see settings_change.hpp.
  void change(const Settings& settings);
  void choose_card(const gpu::Card& card);
  void apply(const Fix& fix);
  // Asks again for the kernels that the last trial found wrong but harmless, and accepts them.
  void tolerate_wrong_kernels();

  // Starts to compile the kernels that dragging an obstacle would need.
  void expect_grip();

  // Once a frame. It advances a change of settings, applies the touch and the tuning, starts a
  // replay, and takes a snapshot when one is due.
  void update();
  void work_for(std::chrono::milliseconds timeout) { worker_.work_for(timeout); }
  [[nodiscard]] bool idle() const { return worker_.idle(); }
  // Null while a job has it.
  [[nodiscard]] Solver* free_solver() const { return worker_.running() ? nullptr : solver_.get(); }

  // Runs the action. If it throws Error, that becomes the notice, and this returns false.
  bool attempt(const std::function<void()>& action);
  // For a job that took steps. If they failed, the water stops.
  void hold_if(const Status& failure);

  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] bool on_gpu() const { return backend_ == Backend::kGpu; }  // a real card
  // Whether it is the kernels that move the water, on a card or on the virtual GPU.
  [[nodiscard]] bool runs_kernels() const { return spillway::runs_kernels(backend_); }
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Model& model() const { return solver_->model(); }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  [[nodiscard]] const gpu::Card& card() const { return in_force_.card; }
  [[nodiscard]] bool opening() const { return opening_.job.pending() || opening_.particles; }
  [[nodiscard]] std::int64_t most_particles() const { return most_particles_; }
  // The touch or the tuning has to wait for the compiler.
  [[nodiscard]] bool awaits_kernels() const { return touched_.awaits_kernels; }
  [[nodiscard]] glm::dvec2 tilt_in_force() const { return touched_.tilt; }
  // The touch, without a grip on an obstacle that is not yet known to be free to move.
  [[nodiscard]] Touch touch_in_force() const {
    return {touch.hand, touched_.loose_obstacle == obstacle_gripped() ? touch.grip : std::nullopt};
  }

  // True in every stage of a change of settings.
  [[nodiscard]] bool compiling() const { return change_.in_progress(); }
  [[nodiscard]] bool trying() const { return change_.stage() == SettingsChange::Stage::kTrying; }
  // The settings that are on their way or, if there are none, those in force.
  [[nodiscard]] const Settings& settings() const {
    return compiling() ? change_.latest().settings : plan().asked;
  }
  // The verdict on the last edited kernels that were asked for, and their text.
  [[nodiscard]] const std::optional<Trial>& trial() const { return change_.trial(); }
  [[nodiscard]] const std::shared_ptr<const KernelFiles>& tried() const {
    return change_.tried().kernels;
  }
  [[nodiscard]] double change_seconds() const { return change_.seconds_taken(); }

  // These describe the settings in force.
  [[nodiscard]] const gpu::Plan& plan() const { return in_force_.plan; }
  [[nodiscard]] const std::shared_ptr<const gpu::Program>& program() const {
    return in_force_.program;
  }
  [[nodiscard]] const std::vector<gpu::KernelResources>& resources() const {
    return in_force_.resources;
  }
  [[nodiscard]] const gpu::KernelResources& force_kernel() const;

  // failures.hpp explains these four.
  [[nodiscard]] const Status& notice() const { return failures_.notice(); }
  [[nodiscard]] const Status& stoppage() const { return failures_.stoppage(); }
  [[nodiscard]] const Status& prediction() const { return failures_.prediction(); }
  [[nodiscard]] const Status& loss() const { return failures_.loss(); }
  void dismiss_notice();

  // The last state that was copied from the GPU. It is still there after a loss().
  [[nodiscard]] State snapshot() const;

  [[nodiscard]] const std::string& last_checkpoint() const { return last_checkpoint_; }
  [[nodiscard]] std::optional<std::string> just_saved() const {
    return !last_checkpoint_.empty() && since_checkpoint_.seconds() < 5
               ? std::optional(last_checkpoint_)
               : std::nullopt;
  }

  // These count up, so that others can tell when their own data is out of date.
  [[nodiscard]] int scenes_opened() const { return scenes_opened_; }
  [[nodiscard]] int plans_adopted() const { return in_force_.count; }
  [[nodiscard]] int requests() const { return change_.latest().number; }

  Touch touch;
  Tuning tuning;
  bool paused = false;
  bool replay = true;  // start again once the water has had time to settle
  double trial_seconds = 20;

 private:
  struct InForce {
    gpu::Card card;
    gpu::Plan plan = {};
    std::shared_ptr<const gpu::Program> program = {};
    std::vector<gpu::KernelResources> resources = {};
    int count = 0;  // of the plans that have been in force
  };

  // A scene that was asked for, and is not open yet.
  struct Opening {
    Ticket job;
    std::optional<std::int64_t> particles;  // from resize(), until its job is posted
    std::function<Scene()> refused;         // it is tried again when a fix is applied
  };

  // How much of `touch` and `tuning` has reached the solver.
  struct Touched {
    glm::dvec2 tilt{};
    std::optional<std::size_t> loose_obstacle;  // the one that may be dragged
    bool has_moved_obstacles = false;  // the state then fits no scene file, and cannot be saved
    bool awaits_kernels = false;
    double time = 0;  // simulated, of the last touch
  };

  void adopt(const gpu::Plan& plan);
  void read_solver();
  void turn_down(const Failure& failure);
  [[nodiscard]] Worker::Finish take_snapshot(const Solver& solver);

  // In session_scene.cpp.
  [[nodiscard]] Worker::Finish load(const Scene& scene, const Settings& settings,
                                    const gpu::Card& card);
  [[nodiscard]] Worker::Finish load_or_refuse(const std::function<Scene()>& make_scene,
                                              const Settings& settings, const gpu::Card& card);
  void replace_solver(const std::shared_ptr<Solver>& solver);
  void follow_size();
  void replace_faulted_virtual_gpu(Failure fault);

  // In session_change.cpp.
  class ChangeActions;
  [[nodiscard]] std::unique_ptr<SettingsChange::Actions> make_change_actions();
  void request(const Settings& settings, const gpu::Card& card);
  // Starts the compilers that this back end needs, and says whether they have finished.
  [[nodiscard]] bool is_compiled(const gpu::Variant& variant);

  // In session_touch.cpp.
  void follow_user();
  void follow_tuning();
  void follow_grip();
  void rebuild(const std::function<Scene(const Solver&)>& make_scene, bool keep_water);
  void adopt_solvers_plan(const Settings& wanted);
  [[nodiscard]] bool has_kernels_for(glm::dvec3 gravity, double nu, bool mover);
  [[nodiscard]] std::optional<std::size_t> obstacle_gripped() const {
    return touch.grip ? std::optional(touch.grip->obstacle) : std::nullopt;
  }

  Backend backend_;
  Scene scene_;
  std::shared_ptr<Solver> solver_;
  Progress progress_;
  std::int64_t most_particles_ = 0;
  int scenes_opened_ = 0;

  InForce in_force_;
  Opening opening_;
  Touched touched_;
  Failures failures_;
  Snapshots snapshots_;
  VirtualBuilds virtual_builds_;
  std::unique_ptr<SettingsChange::Actions> change_actions_ = make_change_actions();
  SettingsChange change_{*change_actions_};

  std::string last_checkpoint_;
  Stopwatch since_checkpoint_;

  Worker worker_;  // last, so that its job ends before any other member is destroyed
};

}  // namespace spillway::app
