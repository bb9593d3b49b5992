#include "sim/measure/drive.hpp"

#include <algorithm>
#include <cmath>

namespace spillway {

double drive(Solver& solver, Goal goal, std::string_view task, const Observer& observer) {
  const Progress start = solver.progress();
  const Stopwatch total;
  for (std::int64_t slice = 1; !goal.reached(solver.progress());) {
    const Stopwatch stopwatch;
    require(solver.advance({std::min(goal.step, solver.progress().step + slice), goal.time}));
    if (stopwatch.seconds() < 0.1) slice = std::min<std::int64_t>(4 * slice, 1 << 20);
    if (observer) observer(task, goal.fraction(start, solver.progress()));
  }
  return total.seconds();
}

std::int64_t affordable_steps(const Model& model, Backend backend, double seconds) {
  double particle_steps_a_second = 1e9;
  if (backend == Backend::kCpu) particle_steps_a_second = 3e6;
  if (backend == Backend::kVirtual) particle_steps_a_second = model.dimension == 3 ? 4e3 : 1.5e4;
  if (backend == Backend::kReference) particle_steps_a_second = 2e5;
  const double work =
      static_cast<double>(model.fluid_count) + 0.2 * static_cast<double>(model.wall_count);
  return std::max<std::int64_t>(3, std::llround(seconds * particle_steps_a_second / work));
}

Goal developed_flow(const Model& model, Backend backend) {
  const double fall_time = model.fall_time();
  return {std::min<std::int64_t>(affordable_steps(model, backend, 10), 20000),
          fall_time > 0 ? 1.6 * fall_time : 0.1};
}

}  // namespace spillway
