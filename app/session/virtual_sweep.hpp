// The points of a sweep on the virtual GPU, one at a time and in the background. They all start
// from one small copy of the water. A row has the counts of that copy, and the resources of the
// scene.
#pragma once

#include "app/session/small_copy.hpp"
#include "app/session/water_task.hpp"
#include "sim/measure/sweep.hpp"

namespace spillway::app {

class VirtualSweep {
 public:
  // Returns false if the copy or the last point is not ready yet. Throws Error if no copy can be
  // made.
  bool start_point(Session& session, const Settings& point);
  // The row of that point, once it is ready.
  std::optional<SweepRow> take_row();
  // Stops the work, and forgets the copy.
  void clear();

  [[nodiscard]] bool has_point() const { return has_point_; }
  [[nodiscard]] std::optional<double> snapshot_time() const;
  [[nodiscard]] CopySize copy_size() const;

 private:
  struct Bench {
    Model model;  // the original
    gpu::Card card;
    CopySize size;
    double time;
    std::stop_source ending;  // of the solver's launches
    std::unique_ptr<gpu::GpuControl> solver;
    Sweep sweep;
  };

  static Bench make_bench(const Settings& settings, const gpu::Card& card, const Model& model,
                          const State& state, const std::stop_token& stop);
  static SweepRow count_point(Bench& bench, const Settings& point, const std::stop_token& stop);

  WaterTask<Bench> bench_;
  bool has_asked_for_bench_ = false;
  Background<SweepRow> row_;
  bool has_point_ = false;
};

}  // namespace spillway::app
