#include <bit>
#include <csignal>

#include "app/cli/commands/commands.hpp"
#include "app/cli/report.hpp"
#include "base/files.hpp"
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

// A terminal that closes sends SIGHUP twice, so the second must not end the program. Under nohup
// the signal is ignored, and stays so.
void stop_gently_on_hangup() {
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN)
    (void)std::signal(SIGHUP, [](int received) { stop_signal = received; });
}

// A run's own checkpoint goes on in its folder. Empty for any other run.
std::filesystem::path continued_folder(const Options& options) {
  if (!options.resume) return {};
  const std::filesystem::path checkpoint = checkpoint_at(*options.resume);
  if (checkpoint.filename() != kCheckpointName) return {};
  const std::filesystem::path home = std::filesystem::absolute(checkpoint).parent_path();
  std::error_code absent;
  return !options.output || std::filesystem::equivalent(*options.output, home, absent)
             ? home
             : std::filesystem::path();
}

// Returns what the saved run was asked to do.
Schedule resume_solver(const std::filesystem::path& path, bool continues_files, Solver& solver) {
  const Checkpoint checkpoint = load_checkpoint(path, solver.model());
  if (continues_files && checkpoint.probes_changed) {
    throw bad_input(
        "The probes of '{}' are not those that the run had, so its rows cannot be continued. "
        "Resume "
        "into another folder, with --output.",
        solver.model().name);
  }
  solver.resume(checkpoint.state, checkpoint.memory);
  return checkpoint.schedule;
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
  stop_gently_on_hangup();
  const auto show_progress = [show = report.progress()](std::string_view task, double fraction) {
    try {
      show(task, fraction);
    } catch (const std::system_error&) {  // the terminal has gone, and the run must still be saved
      return;
    }
  };
  recorder.run(options.checkpoint_every, [] { return stop_signal != 0; }, show_progress);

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
  const Totals initial = options.validate ? totals_of(solver->model(), solver->state()) : Totals{};
  // Locked before its checkpoint is read, which another run could otherwise replace meanwhile.
  std::filesystem::path folder = continued_folder(options);
  std::optional<FolderLock> lock;
  if (!folder.empty()) lock.emplace(folder);
  const Schedule schedule = schedule_from(
      options,
      options.resume ? resume_solver(*options.resume, !folder.empty(), *solver) : Schedule{});
  if (folder.empty() && options.output) {
    // Only now, when the run is known to be possible, may earlier results be removed.
    folder = *options.output;
    create_folder(folder);
    lock.emplace(folder);
    clear_for_results(folder, options.force);
  }
  if (folder.empty() && (options.every || options.probe_every))
    throw bad_input("--every and --probe-every need --output DIR.");
  if (options.resume && schedule.goal.reached(solver->progress())) {
    report.note(
        fmt::format("The checkpoint is already at step {} and t = {:.5g} s. --steps and --until "
                    "count from the start of the first run.",
                    solver->progress().step, solver->progress().time));
  }
  const Totals at_start = totals_of(solver->model(), solver->state());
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
  report_water(*solver, at_start, report);
  if (options.validate) report.add_checks(check_state(*solver, initial, "final"));
}

}  // namespace spillway::app
