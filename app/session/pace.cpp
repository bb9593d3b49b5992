#include "app/session/pace.hpp"

#include <algorithm>
#include <cmath>

namespace spillway::app {
namespace {

constexpr double kLongestMs = 100;  // of a frame's steps, where the user chose their number
constexpr int kFirstFrames = 6;

// 60 frames a second where drawing is quick. Where it is not, the water would then hardly move, so
// the frame may grow, to a rate that is still well over 20.
double budget_ms(double overhead_ms) {
  return std::max(std::clamp(2.5 * overhead_ms, 15.0, 36.0) - overhead_ms, 8.0);
}

std::int64_t list_builds(const Solver& solver) {
  const auto* on_gpu = solver.gpu_control();
  return on_gpu != nullptr ? on_gpu->list_builds() : 0;
}

std::string what_changed(const Settings& from, const Settings& to) {
  if (from.block_size != to.block_size) return "block " + number_or(to.block_size, "auto");
  if (from.max_registers != to.max_registers) return "cap " + number_or(to.max_registers, "none");
  if (from.memory != to.memory) return std::string(name(to.memory));
  if (from.neighbors != to.neighbors) return std::string(name(to.neighbors));
  if (from.neighbor_batch != to.neighbor_batch) return fmt::format("batch {}", to.neighbor_batch);
  if (from.cap_method != to.cap_method) return std::string(name(to.cap_method));
  if (from.extra_shared_bytes != to.extra_shared_bytes)
    return fmt::format("+{} B", to.extra_shared_bytes);
  if (from.debug != to.debug) return to.debug ? "-G" : "no -G";
  return from.kernels != to.kernels ? "edit" : "";
}

}  // namespace

void Pace::notice_changes(const Session& session) {
  if (plan_ == session.plans_adopted()) return;
  const bool new_scene = scene_ != session.scenes_opened();
  const std::string label =
      new_scene ? "scene" : what_changed(marked_settings_, session.plan().asked);
  if (scene_ != 0 && !label.empty()) markers_.push_back({frames_, label});
  if (new_scene) frames_run_ = 0;

  scene_ = session.scenes_opened();
  plan_ = session.plans_adopted();
  marked_settings_ = session.plan().asked;
  if (new_scene || session.runs_kernels()) {
    timings_ = {};
    tally_ = {};
    ms_per_step_ = latest_ms_per_step_ = 0;
    kernels_.clear();
  }
}

int Pace::steps_for_frame(const Session& session, double seconds) {
  if (latest_ms_per_step_ == 0) return 1;
  const auto within = [&](double ms) {
    return std::floor(std::clamp(ms / latest_ms_per_step_, 1.0, 1e4));
  };
  if (chosen_steps) return std::min(*chosen_steps, static_cast<int>(within(kLongestMs)));

  const double dt = session.progress().dt;
  const double most = within(budget_ms(overhead_ms_));
  // Simulated time that does not fit in this frame is dropped, and is not made up later.
  owed_seconds_ = std::min(owed_seconds_ + speed * seconds, (most + 0.5) * dt);
  const double steps = std::floor(owed_seconds_ / dt);
  owed_seconds_ -= steps * dt;
  return static_cast<int>(steps);
}

void Pace::simulate(Session& session, bool scripted) {
  notice_changes(session);
  const double seconds =
      std::max(std::exchange(since_frame_, {}).seconds(), scripted ? 1.0 / 60 : 0);
  steps_taken_ = 0;
  simulation_ms_ = 0;
  if (session.paused || session.stoppage()) return;
  const int steps = steps_for_frame(session, seconds);
  if (steps == 0) return;

  // Waiting for each kernel slows the GPU, so there only one step of a frame is timed that way. Its
  // place moves, or it could keep missing, or keep meeting, the steps that build lists.
  const bool free_to_time = !session.on_gpu() || session.plan().rung().is_one_block();
  int timed = free_to_time ? steps : 1;
  if (session.backend() == Backend::kVirtual) timed = 0;  // it gives no times
  const int before = frames_run_ % (steps - timed + 1);
  steps_taken_ = steps;
  session.post(
      [=, this, &session, timings = timings_, touch = session.touch_in_force()](Solver& solver) {
        Stretch stretch{{}, timings, {steps, timed, -list_builds(solver), 0}};
        const std::int64_t first = solver.progress().step;
        const Stopwatch stopwatch;
        Status& failure = stretch.failure;
        const double start = solver.progress().time;
        failure = advance_with(touch, solver, first + before);
        if (!failure)
          failure = advance_with(touch, solver, first + before + timed, &stretch.timings);
        if (!failure) failure = advance_with(touch, solver, first + steps);
        stretch.simulated_seconds = solver.progress().time - start;
        stretch.tally.ms = stopwatch.ms();
        stretch.tally.list_builds += list_builds(solver);
        return [this, &session, stretch] {
          session.hold_if(stretch.failure);
          take_up(session, stretch);
        };
      });
}

void Pace::take_up(const Session& session, const Stretch& stretch) {
  simulation_ms_ = stretch.tally.ms;
  if (stretch.failure) {
    steps_taken_ = 0;
    return;
  }
  ++frames_run_;
  counted_seconds_ += stretch.simulated_seconds;
  latest_ms_per_step_ = stretch.tally.ms / static_cast<double>(stretch.tally.steps);
  timings_ = stretch.timings;
  tally_.timed_steps += stretch.tally.timed_steps;
  tally_.steps += stretch.tally.steps;
  tally_.list_builds += stretch.tally.list_builds;
  tally_.ms += stretch.tally.ms;
  if (kernels_.empty() || frames_run_ <= kFirstFrames || gathering_.seconds() > 0.5) {
    publish_means(session);
  }
}

// A kernel that no timed step has met lately keeps its last time. How often the lists' kernels run
// is counted over all steps, since the timed ones are too few to tell.
void Pace::publish_means(const Session& session) {
  const gpu::Plan& plan = session.plan();
  const bool has_lists = session.on_gpu() && plan.rung().has_lists();
  kernels_.resize(timings_.entries.size());
  for (std::size_t k = 0; k < kernels_.size(); ++k) {
    Timings::Entry& entry = timings_.entries[k];
    KernelTime& kernel = kernels_[k];
    const auto calls = static_cast<double>(entry.calls);
    const bool in_every_step =
        std::ranges::find(plan.step, entry.name, &gpu::Launch::kernel) != plan.step.end();
    kernel.name = entry.name;
    if (calls > 0) kernel.ms_per_call = entry.total_ms / calls;
    kernel.calls_per_step =
        has_lists && !in_every_step
            ? static_cast<double>(tally_.list_builds) / static_cast<double>(tally_.steps)
            : calls / static_cast<double>(tally_.timed_steps);
    entry = {entry.name};
  }
  ms_per_step_ = tally_.ms / static_cast<double>(tally_.steps);
  tally_ = {};
  gathering_ = {};
}

void Pace::record(double transfer_ms, double drawing_ms) {
  ++frames_;
  // One slow frame, such as the first, should not slow the next ones.
  overhead_ms_ += 0.2 * (std::min(transfer_ms + drawing_ms, 40.0) - overhead_ms_);
  ++counted_frames_;
  if (const double seconds = counting_.seconds(); seconds > 1) {
    real_time_ = std::exchange(counted_seconds_, 0) / seconds;
    frames_per_second_ = std::exchange(counted_frames_, 0) / seconds;
    counting_ = {};
  }
  history_.push_back({simulation_ms_, transfer_ms, drawing_ms});
  if (history_.size() > kHistory) history_.pop_front();
  std::erase_if(markers_, [&](const Marker& marker) {
    return marker.frame < frames_ - std::ssize(history_);
  });
}

}  // namespace spillway::app
