#include "sim/measure/validate.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "sim/rank_control.hpp"
#include "sim/scene/particles.hpp"

namespace spillway {
namespace {

constexpr std::int64_t kMostForReferenceRun = 2000;  // fluid particles
constexpr std::int64_t kFewestRunSteps = 10;
// Once sound has crossed this many smoothing lengths, chaos alone parts the totals of a lightly
// damped scene.
constexpr double kLongestRun = 200;
constexpr double kRunTolerance = 1e-3;
// Wall pressure is extrapolated, not derived from an energy, so the walls can do a little work.
constexpr double kEnergyGainTolerance = 1e-2;

double relative(double difference, double scale) {
  return difference == 0 ? 0 : difference / scale;
}

void append(std::vector<Check>& all, std::string_view when, std::vector<Check> checks) {
  for (Check& check : checks) {
    if (!when.empty()) check.name = fmt::format("{}: {}", when, check.name);
    all.push_back(std::move(check));
  }
}

Model coarse_model(const Scene& scene) {
  Model model = make_model(scene);
  Scene coarse = scene;
  // Thin regions vanish from a scene that is too coarse, so step up until it holds together.
  for (std::int64_t count = kMostForReferenceRun; 2 * count < model.fluid_count; count *= 4) {
    try {
      coarse.spacing = spacing_for(scene, count);
      return make_model(coarse);
    } catch (const Error&) {
      continue;
    }
  }
  return model;
}

std::vector<Check> check_run(const ReferenceRun& reference, const SolverFactory& factory) {
  const std::unique_ptr<Solver> solver = factory(reference.model);
  drive(*solver, {.step = reference.steps});
  const Totals got = totals_in(*solver);
  const Totals& right = reference.end;
  const double tank_size = glm::distance(reference.model.tank.min, reference.model.tank.max);
  return {{"mass", relative(std::abs(got.mass - right.mass), right.mass), kRunTolerance},
          {"energy", relative(std::abs(got.energy - right.energy), right.energy), kRunTolerance},
          {"centre of mass", glm::distance(got.centre_of_mass, right.centre_of_mass) / tank_size,
           kRunTolerance}};
}

// A large state is slow to fetch, so the totals and the expectation share one copy.
std::pair<Totals, std::vector<Check>> totals_and_next_step(Solver& solver) {
  if (auto* ranks = solver.rank_control()) return {ranks->totals(), ranks->check_next_step()};
  State state = solver.state();
  const Totals totals = totals_of(solver.model(), state);
  const Expectation expected = expect_step(solver.model(), state);
  state = {};  // frees the memory for the next state
  return {totals, check_expected_step(solver, expected).checks};
}

}  // namespace

ReferenceRun run_reference(const Scene& scene, std::int64_t most_steps, const Observer& observer) {
  const Model model = coarse_model(scene);
  const std::unique_ptr<Solver> solver = make_solver(model, Backend::kReference, {});
  Goal goal = developed_flow(model, Backend::kReference);
  const std::int64_t longest = std::llround(kLongestRun / default_courant(scene.integrator));
  goal.step = std::min({goal.step, std::clamp(most_steps, kFewestRunSteps, longest),
                        affordable_steps(model, Backend::kReference, 8)});
  drive(*solver, goal, "running the reference", observer);
  return {model, solver->progress().step, totals_of(model, solver->state())};
}

std::vector<Check> check_state(Solver& solver, const Totals& initial, std::string_view when) {
  require(set_in_motion(solver));
  const Progress before = solver.progress();
  const auto [totals, of_step] = totals_and_next_step(solver);

  std::vector<Check> checks;
  append(checks, when, of_step);
  const std::int64_t lost =
      initial.particles + before.entered - totals.particles - before.escaped - before.left;
  const double gain = totals.energy - initial.energy;
  append(checks, when,
         {{"particles unaccounted for", std::abs(static_cast<double>(lost)), 0},
          {"particles through a wall", static_cast<double>(totals.trespassers), 0}});
  if (!solver.model().is_driven())
    append(
        checks, when,
        {{"energy gained", relative(gain < 0 ? 0 : gain, initial.energy), kEnergyGainTolerance}});
  return checks;
}

std::vector<Check> validate(Solver& solver, Goal developed, const ReferenceRun& reference,
                            const SolverFactory& factory, const Observer& observer) {
  const Totals initial = solver.rank_control() != nullptr
                             ? solver.rank_control()->initial_totals()
                             : totals_of(solver.model(), initial_state(solver.model()));
  require(set_in_motion(solver));

  std::vector<Check> checks;
  append(checks, "start", check_next_step(solver).checks);
  drive(solver, developed, "developing the flow", observer);
  append(checks, "", check_state(solver, initial, "developed"));
  append(checks, "run", check_run(reference, factory));
  return checks;
}

}  // namespace spillway
