#include "app/session/snapshots.hpp"

#include <algorithm>

#include "sim/scene/particles.hpp"

namespace spillway::app {

Worker::Finish Snapshots::take(const Solver& solver, bool has_moved_obstacles) {
  const Stopwatch stopwatch;
  auto state = std::make_shared<const State>(has_moved_obstacles ? initial_state(solver.model())
                                                                 : solver.state());
  return [this, state, seconds = stopwatch.seconds()] {
    latest_ = state;
    cost_seconds_ = seconds;
    since_latest_ = {};
  };
}

// Snapshots take at most a hundredth of the time.
bool Snapshots::next_is_due(const Progress& progress) {
  const bool has_moved = progress.step != (latest_ ? latest_->progress.step : 0);
  if (!has_moved || since_latest_.seconds() <= std::max(2.0, 100 * cost_seconds_)) return false;
  since_latest_ = {};
  return true;
}

}  // namespace spillway::app
