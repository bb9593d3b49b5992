// Long runs, in slices, with word of how far they have come.
#pragma once

#include <functional>
#include <string_view>

#include "sim/solver.hpp"

namespace spillway {

// Told what is being done and the fraction done, a few times a second. May be empty.
using Observer = std::function<void(std::string_view task, double fraction)>;

// Advances to the goal and returns the seconds that took. Throws Error if a step fails.
double drive(Solver& solver, Goal goal, std::string_view task = {}, const Observer& observer = {});

// When the water has fallen and hit something; on a slow back end or in a huge scene, as many steps
// as take some seconds. It depends on no timing, so the same settings reach the same state.
Goal developed_flow(const Model& model, Backend backend);

// How many steps a back end takes in roughly `seconds`, by a rule of thumb.
std::int64_t affordable_steps(const Model& model, Backend backend, double seconds);

}  // namespace spillway
