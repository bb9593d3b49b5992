// What the window shows and the panels edit: one simulation, and the settings that it runs with.
// It draws nothing. Whatever fails here becomes something to show, and leaves the water as it was.
//
// The solver belongs to the worker's jobs. The panels read the copies kept here.
#pragma once

#include "app/session/background.hpp"
#include "app/session/worker.hpp"
#include "sim/gpu/gpu_control.hpp"
#include "sim/measure/trial.hpp"
#include "sim/touch.hpp"

namespace spillway::app {

class Session {
 public:
  // An Error from either half of a job becomes the notice.
  using Job = std::function<Worker::Finish(Solver&)>;

  // Without the GPU back end, the kernels are still compiled and their launch worked out, for
  // `card`. Throws Error.
  Session(const Scene& scene, Backend backend, const Settings& settings, const gpu::Card& card);

  // Before the first frame. Throws Error.
  void resume(State state);

  // These only ask; the work is done in work_for(). `make_scene` may be slow, and may throw Error.
  void open(const std::function<Scene()>& make_scene);
  void open_with(const std::function<Scene()>& make_scene, const Settings& settings);
  void resize(std::int64_t particles);  // the same scene, from its start
  void restart();
  void step_once();
  void save_checkpoint();  // under a new name, in the working folder
  Ticket post(Job job);

  // The old settings go on running until the new ones have compiled. With edited kernels, they must
  // also have passed a trial in a child process.
  void change(const Settings& settings);
  void choose_card(const gpu::Card& card);
  void apply(const Fix& fix);
  // Takes up the kernels that the last trial found harmless, but wrong.
  void tolerate_wrong_kernels();

  // Starts on the kernels that dragging an obstacle would take.
  void expect_grip() const;

  // Once a frame: moves a change along, follows the touch and the tuning, replays, and takes a
  // snapshot now and then.
  void update();
  void work_for(std::chrono::milliseconds patience) { worker_.work_for(patience); }
  [[nodiscard]] bool idle() const { return worker_.idle(); }
  // Null while a job has it.
  [[nodiscard]] Solver* free_solver() const { return worker_.running() ? nullptr : solver_.get(); }

  // Runs the action. If it throws Error, that becomes the notice, and this returns false.
  bool attempt(const std::function<void()>& action);
  // For a job that took steps: how they went.
  void hold_if(const Status& failure);

  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] bool on_gpu() const { return backend_ == Backend::kGpu; }
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Model& model() const { return solver_->model(); }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  [[nodiscard]] const gpu::Card& card() const { return card_; }
  [[nodiscard]] bool opening() const { return opening_.pending() || wanted_particles_; }
  [[nodiscard]] std::int64_t most_particles() const { return most_particles_; }
  // The touch or the tuning has to wait for the compiler.
  [[nodiscard]] bool awaits_kernels() const { return awaits_kernels_; }
  [[nodiscard]] glm::dvec2 tilt_in_force() const { return tilt_in_force_; }
  // The touch, without a grip on an obstacle that is not yet known to be free to move.
  [[nodiscard]] Touch touch_in_force() const {
    return {touch.hand, granted_ == obstacle_gripped() ? touch.grip : std::nullopt};
  }
  [[nodiscard]] bool compiling() const { return changing_.pending() || pending_; }
  [[nodiscard]] bool trying() const { return pending_ && gpu::is_ready(pending_->program); }
  [[nodiscard]] const Settings& settings() const { return compiling() ? wish_ : plan_.asked; }

  // Those in force.
  [[nodiscard]] const gpu::Plan& plan() const { return plan_; }
  [[nodiscard]] const std::shared_ptr<const gpu::Program>& program() const { return program_; }
  [[nodiscard]] const std::vector<gpu::KernelResources>& resources() const { return resources_; }

  // A real refusal or a divergence, which holds the water still.
  [[nodiscard]] const Status& stoppage() const { return stoppage_; }
  // With no GPU: what the chosen card would say.
  [[nodiscard]] const Status& prediction() const { return prediction_; }
  // A request that was turned down. The water goes on.
  [[nodiscard]] const Status& notice() const { return notice_; }
  void dismiss_notice();

  // The verdict on the last edited kernels that were asked for, and their text.
  [[nodiscard]] const std::optional<Trial>& trial() const { return trial_; }
  [[nodiscard]] const std::shared_ptr<const KernelFiles>& tried() const { return tried_.kernels; }

  // The fault that has made the GPU useless to this process, and the last state that left it.
  [[nodiscard]] const Status& loss() const { return loss_; }
  [[nodiscard]] State snapshot() const;

  [[nodiscard]] const std::string& last_checkpoint() const { return last_checkpoint_; }
  [[nodiscard]] std::optional<std::string> just_saved() const {
    return !last_checkpoint_.empty() && since_checkpoint_.seconds() < 5
               ? std::optional(last_checkpoint_)
               : std::nullopt;
  }

  // These count up, so that others can tell when to start afresh.
  [[nodiscard]] int scenes_opened() const { return scenes_opened_; }
  [[nodiscard]] int plans_adopted() const { return plans_adopted_; }
  [[nodiscard]] int requests() const { return requests_; }
  // From the last request that was granted until it was in force.
  [[nodiscard]] double change_seconds() const { return change_seconds_; }

  Touch touch;
  Tuning tuning;
  bool paused = false;
  bool replay = true;  // start again once the water has had time to settle
  double trial_seconds = 20;

 private:
  struct Pending {
    gpu::Plan plan;
    gpu::ProgramFuture program;
    bool needs_verdict = false;
  };

  [[nodiscard]] Worker::Finish load(const Scene& scene, const Settings& settings,
                                    const gpu::Card& card);
  [[nodiscard]] Worker::Finish load_or_refuse(const std::function<Scene()>& make_scene,
                                              const Settings& settings, const gpu::Card& card);
  void replace_solver(const std::shared_ptr<Solver>& solver);
  void adopt(const gpu::Plan& plan);
  void check_context();
  void catch_up();
  void turn_down(const Failure& failure);
  [[nodiscard]] Worker::Finish take_snapshot(Solver& solver);

  // In session_change.cpp.
  void request(const Settings& settings, const gpu::Card& card);
  void move_change_along();
  [[nodiscard]] std::optional<Trial> verdict_so_far(const gpu::Plan& plan);
  void put_in_force(const gpu::Plan& plan);

  // In session_touch.cpp.
  void follow_user();
  void follow_tuning();
  void follow_grip();
  void follow_size();
  void rebuild(const Scene& scene, bool keep_water);
  void take_up_kernels(const Settings& wanted);
  [[nodiscard]] bool has_kernels_for(glm::dvec3 gravity, double nu, bool mover) const;
  [[nodiscard]] std::optional<std::size_t> obstacle_gripped() const {
    return touch.grip ? std::optional(touch.grip->obstacle) : std::nullopt;
  }

  Scene scene_;
  std::function<Scene()> refused_scene_;  // tried again when a fix is applied
  Backend backend_;
  gpu::Card card_;
  std::shared_ptr<Solver> solver_;
  Progress progress_;
  Ticket opening_;
  std::optional<std::int64_t> wanted_particles_;
  std::int64_t most_particles_ = 0;

  glm::dvec2 tilt_in_force_{};
  std::optional<std::size_t> granted_;  // the obstacle that may be dragged
  bool has_moved_obstacles_ =
      false;  // the state then belongs to no scene file, and cannot be saved
  bool awaits_kernels_ = false;
  double touched_at_ = 0;  // simulated time

  gpu::Plan plan_;
  std::shared_ptr<const gpu::Program> program_;
  std::vector<gpu::KernelResources> resources_;

  // A change is planned by a job, is pending while it compiles and is tried, and is put in force by
  // another job.
  Settings wish_;
  gpu::Card wished_card_;
  Ticket changing_;
  std::optional<Pending> pending_;
  Stopwatch since_request_;
  double change_seconds_ = 0;

  Background<Trial> child_;
  std::optional<Trial> trial_;
  Settings tried_;
  std::shared_ptr<const KernelFiles> tolerated_;

  std::shared_ptr<const State> snapshot_;  // null: the initial state
  Stopwatch since_snapshot_;
  double snapshot_seconds_ = 0;  // that the last one took

  std::string last_checkpoint_;
  Stopwatch since_checkpoint_;
  Status stoppage_;
  Status prediction_;
  Status notice_;
  Status suspicion_;  // a CUDA error after which the context has not been checked
  Status loss_;
  int scenes_opened_ = 0;
  int plans_adopted_ = 0;
  int requests_ = 0;

  Worker worker_;  // last, so that its job ends before anything above does
};

}  // namespace spillway::app
