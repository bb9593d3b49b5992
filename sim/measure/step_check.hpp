// One step of a solver against the reference, from the same state. Trajectories are chaotic, so
// this, and not where the particles end up, is what can be compared closely.
#pragma once

#include <cstdint>
#include <vector>

#include "base/check.hpp"
#include "sim/reference/equations.hpp"
#include "sim/solver.hpp"

namespace spillway {

constexpr double kStepTolerance = 1e-4;  // relative L2 error

// Larger scenes are checked on a random sample of about this size. Each sampled particle is still
// checked exactly, against all of its neighbours.
constexpr std::size_t kMostCheckedInFull = 50000;
constexpr std::size_t kSampleSize = 4096;

// What the reference says about a state. One expectation can judge many solvers.
struct Expectation {
  Progress progress;
  std::vector<std::size_t> ids;  // of the particles that are checked
  std::vector<Particle> before;
  std::vector<reference::Rates> rates;
  std::vector<BodyState> poses = {};  // of the rigid bodies, after the step
  std::vector<reference::FluidParticle> entering = {};
};

Expectation expect_step(const Model& model, const State& before,
                        std::size_t most_in_full = kMostCheckedInFull);

// The same for the first `count` particles, or a sample of them. The others are only neighbours.
Expectation expect_step_of_first(const Model& model, const State& before, std::size_t count,
                                 bool is_sampled);

struct StepReport {
  std::vector<Check> checks;
  // For each of the expectation's ids: its acceleration's error over the rms acceleration.
  std::vector<float> particle_errors;
};

// `after` is the solver's state one step later, which holds the rates that the step found.
StepReport judge_step(const Model& model, const Expectation& expected, const State& after);

// The same for one of several parts of the water. Errors are relative to all the water, so `sum`
// must replace each number by its sum over all parts.
using SumOverParts = std::function<void(std::span<double>)>;
StepReport judge_part(const Model& model, const Expectation& expected, const State& after,
                      const SumOverParts& sum);

// Takes the first step, unless it has been taken. Until something moves, the true density rate is
// zero and has no relative error.
[[nodiscard]] inline Status set_in_motion(Solver& solver) { return solver.advance({.step = 1}); }

// Takes one step with the solver and judges it. Throws Error if the step fails.
StepReport check_next_step(Solver& solver);
// The same for a solver of one process, with an expectation from its present state.
StepReport check_expected_step(Solver& solver, const Expectation& expected);

}  // namespace spillway
