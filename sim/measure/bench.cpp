#include "sim/measure/bench.hpp"

#include <algorithm>

namespace spillway {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return 0.5 * (values.at(values.size() / 2) + values.at((values.size() - 1) / 2));
}

void warm_up(Solver& solver, const State& state) {
  require(solver.advance({.step = solver.progress().step + 3}));
  solver.load(state);
}

double readback_ms(Solver& solver) {
  std::vector<double> times;
  for (int k = 0; k < 9; ++k) {
    const Stopwatch stopwatch;
    (void)solver.picture(Paint::kSpeed);
    times.push_back(stopwatch.ms());
  }
  return median(times);
}

Benchmark bench(Solver& solver, Goal goal, const Observer& observer) {
  const bool has_all_water = solver.rank_control() == nullptr;
  if (solver.backend() == Backend::kGpu && has_all_water) warm_up(solver, solver.state());

  Benchmark result;
  const Progress start = solver.progress();
  result.wall_seconds = drive(solver, goal, "timing", observer);
  result.steps = solver.progress().step - start.step;
  result.simulated_seconds = solver.progress().time - start.time;

  result.kernel_steps = std::clamp<std::int64_t>(result.steps / 10, 1, 200);
  require(solver.advance({.step = solver.progress().step + result.kernel_steps}, &result.kernels));

  if (has_all_water) result.readback_ms = readback_ms(solver);
  return result;
}

}  // namespace spillway
