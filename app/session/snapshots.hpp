// A recent copy of the water in the host's memory. A trial of edited kernels starts from it, and so
// does the new process after a fault has destroyed the CUDA context.
#pragma once

#include <memory>

#include "app/session/worker.hpp"
#include "sim/solver.hpp"

namespace spillway::app {

class Snapshots {
 public:
  // For a job. A scene file cannot describe dragged obstacles, and the present water would not fit
  // the scene without them. So with `has_moved_obstacles`, the snapshot is the initial state.
  [[nodiscard]] Worker::Finish take(const Solver& solver, bool has_moved_obstacles);
  void keep(State state) { latest_ = std::make_shared<const State>(std::move(state)); }
  void clear() { latest_.reset(); }

  // Whether it is time to take another. If so, the wait for the next one starts now.
  [[nodiscard]] bool next_is_due(const Progress& progress);

  // Null stands for the initial state.
  [[nodiscard]] const std::shared_ptr<const State>& latest() const { return latest_; }

 private:
  std::shared_ptr<const State> latest_;
  Stopwatch since_latest_;
  double cost_seconds_ = 0;  // of taking the latest
};

}  // namespace spillway::app
