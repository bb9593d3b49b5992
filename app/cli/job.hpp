// The processes of `spillway-mpi`, as the commands see them. Each of them runs the same command.
#pragma once

#include <functional>
#include <optional>

#include "sim/solver.hpp"

namespace spillway::app {

struct Job {
  int ranks = 1;
  bool is_first = true;  // only that rank prints
  std::function<std::unique_ptr<Solver>(const Model&, Backend, const Settings&,
                                        std::optional<int> cut_axis)>
      make_solver;
  // Takes this rank's failure, and returns the one to report.
  std::function<Status(const Status&)> conclude;
};

}  // namespace spillway::app
