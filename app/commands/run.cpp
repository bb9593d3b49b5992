#include <bit>
#include <csignal>

#include "app/commands/commands.hpp"
#include "app/report.hpp"
#include "sim/io/recorder.hpp"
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

void report_water(const Solver& solver, const Totals& start, Report& report) {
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
  if (const auto warning = energy_warning(model, start, totals)) report.warn(*warning);
  report.say("{} particles escaped over the rim, {} passed through a wall; top speed {:.3g} m/s",
             state.progress.escaped, totals.trespassers, totals.top_speed);
}

// The signal that asked the run to stop, or zero. A second one ends the program at once.
volatile std::sig_atomic_t stop_signal = 0;

void stop_gently_on(int signal) {
  (void)std::signal(signal, [](int received) {
    stop_signal = received;
    (void)std::signal(received, SIG_DFL);
  });
}

// Empty if nothing is to be written. A run's own checkpoint goes on in its folder.
std::filesystem::path folder_from(const Options& options) {
  std::filesystem::path home;
  if (options.resume && std::filesystem::path(*options.resume).filename() == kCheckpointName) {
    home = std::filesystem::absolute(*options.resume).parent_path();
  }
  if (std::error_code absent;
      !options.output ||
      (!home.empty() && std::filesystem::equivalent(*options.output, home, absent))) {
    if (home.empty() && (options.every || options.probe_every))
      throw bad_input("--every and --probe-every need --output DIR.");
    return home;
  }
  clear_for_results(*options.output, options.force);
  return *options.output;
}

Schedule schedule_from(const Options& options, const Schedule& before) {
  constexpr double kUsualInterval = 0.05;
  const double every = options.every.value_or(before.every > 0 ? before.every : kUsualInterval);
  return {goal_from(options, before.every > 0 ? before.goal : Goal{.time = 1}), every,
          options.probe_every.value_or(before.probe_every > 0 ? before.probe_every : every / 10)};
}

void record(const Options& options, Solver& solver, const std::filesystem::path& folder,
            const Schedule& schedule, Report& report) {
  Recorder recorder(solver, folder, schedule);
  stop_gently_on(SIGINT);
  stop_gently_on(SIGTERM);
  recorder.run(options.checkpoint_every, [] { return stop_signal != 0; }, report.progress());

  const std::string checkpoint = folder / kCheckpointName;
  report["output"] = folder.string();
  report["frames"] = recorder.frames();
  report["checkpoint"] = checkpoint;
  report["interrupted"] = !schedule.goal.reached(solver.progress());
  report.say("{} frames are in {}; open particles.pvd in ParaView.", recorder.frames(),
             folder.string());
  if (!schedule.goal.reached(solver.progress())) {
    report.note(fmt::format("Stopped at t = {:.5g} s. To go on, add: --resume {}",
                            solver.progress().time, checkpoint));
  }
}

}  // namespace

void run_command(const Options& options, Report& report) {
  (void)goal_from(options, {});
  const Stopwatch setup;
  const auto solver = start_solver(options, make_model(scene_from(options)), report);
  const Totals initial = totals_of(solver->model(), solver->state());
  Schedule before;
  if (options.resume) {
    const Checkpoint checkpoint = load_checkpoint(*options.resume, solver->model());
    solver->resume(checkpoint.state, checkpoint.memory);
    before = checkpoint.schedule;
  }
  // Only now, when the run is known to be possible, may earlier results be removed.
  const Schedule schedule = schedule_from(options, before);
  const std::filesystem::path folder = folder_from(options);
  report["setup_seconds"] = setup.seconds();

  const Progress start = solver->progress();
  const Stopwatch running;
  if (folder.empty()) {
    drive(*solver, schedule.goal, "simulating", report.progress());
  } else {
    record(options, *solver, folder, schedule, report);
  }
  report.add_run(*solver, solver->progress().step, solver->progress().time, running.seconds(),
                 start.step);
  report_water(*solver, initial, report);
  if (options.validate) report.add_checks(check_state(*solver, initial, "final"));
}

}  // namespace spillway::app
