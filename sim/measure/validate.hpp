// A back end against the reference; docs/validation.md describes the checks.
#pragma once

#include <functional>
#include <memory>

#include "sim/measure/drive.hpp"
#include "sim/measure/step_check.hpp"
#include "sim/measure/totals.hpp"

namespace spillway {

// Makes the solver under test, holding the model's initial state.
using SolverFactory = std::function<std::unique_ptr<Solver>(const Model&)>;

// A short run of the reference solver, on a copy of the scene coarse enough for it.
struct ReferenceRun {
  Model model;
  std::int64_t steps = 0;
  Totals end;
};

ReferenceRun run_reference(const Scene& scene, std::int64_t most_steps,
                           const Observer& observer = {});

// The solver's next step, and whether its state can be real: no water lost, in a wall, or with more
// energy than `initial`. `when` prefixes the checks' names.
std::vector<Check> check_state(Solver& solver, const Totals& initial, std::string_view when);

// `solver` has taken at most one step, and is left just past `developed`. Throws Error if a step
// fails.
std::vector<Check> validate(Solver& solver, Goal developed, const ReferenceRun& reference,
                            const SolverFactory& factory, const Observer& observer = {});

}  // namespace spillway
