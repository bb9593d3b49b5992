// A solver that several Python threads may use. Every call releases the GIL, and waits its turn.
#pragma once

#include <nanobind/nanobind.h>

#include <mutex>

#include "sim/solver.hpp"

namespace spillway::python {

class SharedSolver {
 public:
  explicit SharedSolver(std::unique_ptr<Solver> solver) : solver_(std::move(solver)) {}

  // Returns work(solver). `work` must not touch a Python object.
  template <class Work>
  auto use(const Work& work) {
    const nanobind::gil_scoped_release without_gil;
    const std::scoped_lock lock(mutex_);
    return work(*solver_);
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<Solver> solver_;
};

using SolverClass = nanobind::class_<SharedSolver>;

// Each adds the methods of one file.
SolverClass bind_solver(nanobind::module_& module);
void bind_arrays(SolverClass& solver);
void bind_steering(SolverClass& solver);
void bind_pictures(nanobind::module_& module);

}  // namespace spillway::python
