// The lab's timings. A second solver takes them, all from one snapshot of the water. It measures
// one point between the steps of two frames. With no card, the rows have counts instead of times;
// see virtual_sweep.hpp.
#pragma once

#include <deque>

#include "app/session/session.hpp"
#include "app/session/virtual_sweep.hpp"
#include "sim/measure/sweep.hpp"

namespace spillway::app {

class LiveSweep {
 public:
  // In place of any points still waiting. Takes a snapshot if there is none.
  void measure(const std::vector<Settings>& points);
  void stop() { waiting_.clear(); }
  // Forgets the rows and the snapshot, and frees the second solver.
  void clear(Session& session);

  // Once a frame, when the session is idle.
  void update(Session& session);

  [[nodiscard]] std::size_t waiting() const {
    return waiting_.size() + (job_.pending() || virtual_.has_point() ? 1 : 0);
  }
  [[nodiscard]] const std::vector<SweepRow>& rows() const { return rows_; }
  [[nodiscard]] const SweepRow* find(const Settings& settings) const;
  [[nodiscard]] std::optional<double> snapshot_time() const;
  [[nodiscard]] CopySize copy_size() const { return virtual_.copy_size(); }

 private:
  struct Bench {
    std::unique_ptr<Solver> solver;
    Sweep sweep;
    double time;
  };

  [[nodiscard]] bool next_is_compiled(const Session& session) const;
  void take_snapshot(Session& session);
  void keep(SweepRow row);
  void count_next(Session& session);

  std::shared_ptr<Bench> bench_;
  VirtualSweep virtual_;
  std::deque<Settings> waiting_;
  std::vector<SweepRow> rows_;
  Ticket job_;
  int round_ = 0;  // a job's result counts only in the round that posted it
  int scene_ = 0;
  int arch_ = 0;
};

}  // namespace spillway::app
