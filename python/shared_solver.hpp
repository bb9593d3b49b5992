// A solver that several Python threads may use. Every call releases the GIL, and waits its turn.
#pragma once

#include <nanobind/nanobind.h>

#include <mutex>
#include <shared_mutex>

#include "sim/solver.hpp"

namespace spillway::python {

// Releases the GIL while it lives. Python ends a daemon thread that asks for the GIL during the
// exit, and that would abort the process from inside C++. So the exit first waits for all of these,
// and other threads can then make no more.
class WithoutGil {
 public:
  static void wait_for_all() {
    const nanobind::gil_scoped_release released;
    is_exiting_ = true;
    alive().lock();
  }

  WithoutGil() {
    if (!is_exiting_) share_.lock();
  }

 private:
  static std::shared_mutex& alive() {
    static std::shared_mutex mutex;
    return mutex;
  }
  inline static thread_local bool is_exiting_ = false;

  std::shared_lock<std::shared_mutex> share_{alive(),
                                             std::defer_lock};  // it ends after the GIL is back
  nanobind::gil_scoped_release released_;
};

class SharedSolver {
 public:
  explicit SharedSolver(std::unique_ptr<Solver> solver) : solver_(std::move(solver)) {}

  // Returns work(solver). `work` must not touch a Python object.
  template <class Work>
  auto use(const Work& work) {
    const WithoutGil without_gil;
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
