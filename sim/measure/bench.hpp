// Time per step and per kernel.
#pragma once

#include "sim/measure/drive.hpp"

namespace spillway {

struct Benchmark {
  std::int64_t steps = 0;
  double simulated_seconds = 0;
  double wall_seconds = 0;  // for those steps, queued as in any run; list builds included

  Timings kernels;  // from further steps, in which each kernel is waited for
  std::int64_t kernel_steps = 0;

  double readback_ms = 0;
};

// Times the solver from its present state to the goal, after a warm-up that it takes back. Several
// ranks have no warm-up and no picture. Throws Error if a step fails.
Benchmark bench(Solver& solver, Goal goal, const Observer& observer = {});

// Runs the first steps of new settings, which load kernels and record the graph, then restores
// `state`.
void warm_up(Solver& solver, const State& state);

// The median time to bring one picture of the water to the host.
double readback_ms(Solver& solver);

double median(std::vector<double> values);

}  // namespace spillway
