#include <bit>

#include "app/commands/commands.hpp"
#include "app/report.hpp"
#include "sim/measure/validate.hpp"

namespace spillway::app {
namespace {

// FNV-1a over the bits of every position, velocity and density: equal hashes mean equal runs.
std::string hash_of(const State& state) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const Particle& p : state.particles) {
    for (const float value : {p.position.x, p.position.y, p.position.z, p.density_offset,
                              p.velocity.x, p.velocity.y, p.velocity.z}) {
      hash = (hash ^ std::bit_cast<std::uint32_t>(value)) * 0x100000001b3U;
    }
  }
  return fmt::format("{:016x}", hash);
}

void report_water(const Solver& solver, Report& report) {
  const Model& model = solver.model();
  const State state = solver.state();
  const Totals totals = totals_of(model, state);
  const glm::dvec3 centre = totals.centre_of_mass;
  report["particles_through_walls"] = totals.trespassers;
  report["blocked_moves"] = state.progress.blocked_moves;
  report["mass"] = totals.mass;
  report["energy"] = totals.energy;
  report["centre_of_mass"] =
      model.dimension == 3 ? Json{centre.x, centre.y, centre.z} : Json{centre.x, centre.z};
  report["top_speed"] = totals.top_speed;
  report["state_hash"] = hash_of(state);
  report.say("{} particles escaped over the rim, {} passed through a wall; top speed {:.3g} m/s",
             state.progress.escaped, totals.trespassers, totals.top_speed);
}

}  // namespace

void run_command(const Options& options, Report& report) {
  const Goal goal = goal_from(options, {.time = 1});
  const Stopwatch setup;
  const auto solver = start_solver(options, make_model(scene_from(options)), report);
  report["setup_seconds"] = setup.seconds();
  const Totals initial = options.validate ? totals_of(solver->model(), solver->state()) : Totals{};

  const double seconds = drive(*solver, goal, "simulating", report.progress());
  report.add_run(*solver, solver->progress().step, solver->progress().time, seconds);
  report_water(*solver, report);
  if (options.validate) report.add_checks(check_state(*solver, initial, "final"));
}

}  // namespace spillway::app
