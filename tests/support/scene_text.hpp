// Scenes that a test writes out itself.
#pragma once

#include "tests/support/support.hpp"

namespace spillway::test {

inline Model model_of_text(const std::string& text) {
  return make_model(parse_scene(text, "test"));
}

// On the CPU, at that time.
inline std::unique_ptr<Solver> run_text(const std::string& text, double until) {
  std::unique_ptr<Solver> solver = make_solver(model_of_text(text), Backend::kCpu, {});
  require(solver->advance({.time = until}));
  return solver;
}

}  // namespace spillway::test
