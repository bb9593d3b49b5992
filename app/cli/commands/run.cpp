// `spillway run`: simulates with no window, and can record the results.
#include <fmt/ranges.h>

#include <csignal>

#include "app/cli/commands/commands.hpp"
#include "app/cli/counter_table.hpp"
#include "app/cli/simulation_options.hpp"
#include "base/files.hpp"
#include "sim/gpu/gpu_control.hpp"
#include "sim/io/recorder.hpp"
#include "sim/measure/body_motion.hpp"
#include "sim/measure/state_hash.hpp"
#include "sim/measure/validate.hpp"
#include "sim/rank_control.hpp"

namespace spillway::app {
namespace {

struct RunOptions {
  SimulationOptions simulation;
  GoalOptions goal;
  bool validate = false;
  std::optional<std::string> output;
  std::optional<double> every;        // simulated seconds
  std::optional<double> probe_every;  // simulated seconds
  double checkpoint_every = 60;       // seconds of the wall clock
  bool force = false;
};

void add_run_flags(CLI::App& app, RunOptions& options) {
  add_simulation_flags(app, options.simulation);
  add_virtual_gpu_flags(app, options.simulation.backend);
  add_lines_flag(app, options.simulation.backend);
  add_goal_flags(app, options.goal, "Run", "1");
  app.add_flag("--validate", options.validate, "Check the final state against the reference");

  const auto add = [&](const char* flag, auto& value, const char* type, const char* help) {
    return app.add_option(flag, value, help)->type_name(type)->group("Results");
  };
  const auto add_time = [&](const char* flag, auto& value, const char* type, const char* help) {
    add_number<double>(app, flag, value, type, help, 1e-12, 1e12)->group("Results");
  };
  add("--output", options.output, "DIR",
      "Write a series for ParaView, the probes and a checkpoint here");
  add_time("--every", options.every, "T", "Simulated seconds between frames [0.05]");
  add_time("--probe-every", options.probe_every, "T",
           "Simulated seconds between rows of probes [a tenth of that]");
  add_time("--checkpoint-every", options.checkpoint_every, "S",
           "Seconds of the wall clock between checkpoints [60]");
  add("--resume", options.simulation.scene.resume, "PATH",
      "Go on from a checkpoint or its folder, and continue the files there");
  app.add_flag("--force", options.force, "Replace earlier results")->group("Results");
}

void report_bodies(const Model& model, std::span<const BodyState> bodies, Report& report) {
  report["bodies"] = Json::array();
  const auto angles = [](const std::vector<double>& v) {
    return v.size() == 1 ? Json(v[0]) : Json(v);
  };
  for (std::size_t k = 0; k < bodies.size(); ++k) {
    const BodyMotion motion = motion_of(model, bodies[k]);
    const std::string& name = model.scene.bodies[k].region.name;
    report["bodies"].push_back({{"name", name},
                                {"position", motion.position},
                                {"rotation", angles(motion.rotation)},
                                {"velocity", motion.velocity},
                                {"angular_velocity", angles(motion.angular_velocity)},
                                {"mass", model.rigid_bodies[k].mass}});
    report.say("The body '{}' is at ({:.4g}) m, and has turned by {:.1f} degrees", name,
               fmt::join(motion.position, ", "), fmt::join(motion.rotation, ", "));
  }
}

void report_water(Solver& solver, const Totals& start, Report& report) {
  const Model& model = solver.model();
  const Progress progress = solver.progress();
  const auto [totals, hash] = totals_and_hash_in(solver);
  const glm::dvec3 centre = totals.centre_of_mass;
  report["particles_through_walls"] = totals.trespassers;
  report["blocked_moves"] = progress.blocked_moves;
  report["mass"] = totals.mass;
  report["energy"] = totals.energy;
  report["centre_of_mass"] =
      model.dimension == 3 ? Json{centre.x, centre.y, centre.z} : Json{centre.x, centre.z};
  report["top_speed"] = totals.top_speed;
  report["state_hash"] = fmt::format("{:016x}", hash);
  if (const auto warning = energy_warning(model, start, totals)) report.warn(*warning);
  report.say("{} particles escaped over the rim, {} passed through a wall; top speed {:.3g} m/s",
             progress.escaped, totals.trespassers, totals.top_speed);
  report["particles_in_tank"] = totals.particles;
  report["particles_entered"] = progress.entered;
  report["particles_left"] = progress.left;
  if (model.is_open()) {
    report.say(
        "{} particles entered through inlets, {} left through outlets, and {} are in the tank",
        progress.entered, progress.left, totals.particles);
  }
  report_bodies(model, solver.bodies(), report);
}

void report_counts(const std::vector<vgpu::KernelCounts>& kernels, bool with_lines,
                   Report& report) {
  report["kernels"] = Json::array();
  if (!kernels.empty()) say_counter_heading(report);
  for (const vgpu::KernelCounts& kernel : kernels) {
    Json json = {{"name", kernel.launch.kernel}, {"launches", kernel.launches}};
    json.update(json_of(kernel.counters));
    json["lines"] = json_of(kernel.lines);
    report["kernels"].push_back(std::move(json));
    say_kernel_counters(report, kernel.launch.kernel, kernel.launches, kernel.counters);
    if (with_lines) say_line_counters(report, kernel.lines);
  }
}

// The signal that asked the run to stop, or zero. A second one ends the program at once.
volatile std::sig_atomic_t stop_signal = 0;

void request_stop_on(int signal) {
  (void)std::signal(signal, [](int received) {
    stop_signal = received;
    (void)std::signal(received, SIG_DFL);
  });
}

// For a signal that may come twice, so that the second must not end the program. If the signal is
// ignored, as SIGHUP is under nohup, it stays so.
void request_stop_on_each(int signal) {
  if (std::signal(signal, SIG_IGN) != SIG_IGN)
    (void)std::signal(signal, [](int received) { stop_signal = received; });
}

void request_stop_on_signals(bool is_rank) {
  request_stop_on_each(SIGHUP);  // a terminal that closes sends it twice
  if (is_rank) {
    // A rank can get a signal from both the scheduler and mpirun.
    for (const int signal : {SIGINT, SIGTERM}) request_stop_on_each(signal);
  } else {
    for (const int signal : {SIGINT, SIGTERM}) request_stop_on(signal);
  }
}

// A run that resumes from its own checkpoint continues the files in that checkpoint's folder. For
// any other run, the result is empty.
std::filesystem::path continued_folder(const RunOptions& options) {
  const std::optional<std::string>& resume = options.simulation.scene.resume;
  if (!resume) return {};
  const std::filesystem::path checkpoint = checkpoint_at(*resume);
  if (checkpoint.filename() != kCheckpointName) return {};
  const std::filesystem::path home = std::filesystem::absolute(checkpoint).parent_path();
  std::error_code absent;
  return !options.output || std::filesystem::equivalent(*options.output, home, absent)
             ? home
             : std::filesystem::path();
}

// Returns what the saved run was asked to do.
Schedule resume_solver(const std::filesystem::path& path, bool continues_files, Solver& solver) {
  auto* ranks = solver.rank_control();
  const Checkpoint checkpoint =
      ranks != nullptr ? ranks->resume_from(path) : load_checkpoint(path, solver.model());
  if (continues_files && checkpoint.probes_changed) {
    throw bad_input(
        "The probes of '{}' are not those that the run had, so its rows cannot be continued. "
        "Resume "
        "into another folder, with --output.",
        solver.model().name);
  }
  if (ranks == nullptr) solver.resume(checkpoint.state, checkpoint.memory);
  return checkpoint.schedule;
}

Schedule schedule_from(const RunOptions& options, const Schedule& before) {
  constexpr double kUsualInterval = 0.05;
  const double every = options.every.value_or(before.every > 0 ? before.every : kUsualInterval);
  return {goal_from(options.goal, before.every > 0 ? before.goal : Goal{.time = 1}), every,
          options.probe_every.value_or(before.probe_every > 0 ? before.probe_every : every / 10)};
}

void record(const RunOptions& options, Solver& solver, const std::filesystem::path& folder,
            const Schedule& schedule, Report& report) {
  Recorder recorder(solver, folder, schedule);
  request_stop_on_signals(solver.rank_control() != nullptr);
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

void run_simulation(const RunOptions& options, Report& report) {
  check_goal(options.goal);
  const std::optional<std::string>& resume = options.simulation.scene.resume;
  const Stopwatch setup;
  const auto solver =
      start_solver(options.simulation,
                   model_from(options.simulation.scene, scene_from(options.simulation)), report);
  const Totals initial = options.validate ? totals_in(*solver) : Totals{};
  // Locked before its checkpoint is read, which another run could otherwise replace meanwhile.
  std::filesystem::path folder = continued_folder(options);
  std::optional<FolderLock> lock;
  if (!folder.empty()) ranks::on_first_rank(*solver, [&] { lock.emplace(folder); });
  const Schedule schedule = schedule_from(
      options, resume ? resume_solver(*resume, !folder.empty(), *solver) : Schedule{});
  if (folder.empty() && options.output) {
    // Only now, when the run is known to be possible, may earlier results be removed.
    folder = *options.output;
    ranks::on_first_rank(*solver, [&] {
      create_folder(folder);
      lock.emplace(folder);
      clear_for_results(folder, options.force);
    });
  }
  if (folder.empty() && (options.every || options.probe_every))
    throw bad_input("--every and --probe-every need --output DIR.");
  if (resume && schedule.goal.reached(solver->progress())) {
    report.note(
        fmt::format("The checkpoint is already at step {} and t = {:.5g} s. --steps and --until "
                    "count from the start of the first run.",
                    solver->progress().step, solver->progress().time));
  }
  const Totals at_start = totals_in(*solver);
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
  Solver& own = ranks::own_solver_of(*solver);
  if (solver->backend() == Backend::kVirtual)
    report_counts(gpu::control_of(own).take_counts(), options.simulation.backend.lines, report);
  if (options.validate) report.add_checks(check_state(*solver, initial, "final"));
}

}  // namespace

Command run_command(const Job* job) {
  RunOptions initial;
  initial.simulation.job = job;
  return make_command<RunOptions>(
      {
          .name = "run",
          .summary = "Simulate, with no window",
          .examples = {"run dam-break-3d --until 0.5 --json",
                       "run wave-tank --until 8 --output waves --every 0.05",
                       "run dam-break-400 --backend virtual --steps 10 --lines"},
          .add_flags = add_run_flags,
          .run = run_simulation,
      },
      initial);
}

}  // namespace spillway::app
