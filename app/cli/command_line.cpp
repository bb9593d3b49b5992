#include "app/cli/command_line.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "app/cli/examples.hpp"
#include "app/cli/flag_values.hpp"
#include "app/cli/passed_flags.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"

namespace spillway::app {
namespace {

std::string scene_help() {
  return fmt::format("A scene file, or one of: {}", fmt::join(built_in_scenes(), ", "));
}

// CLI11 would read "0,1" as 1 and "010" as 8, so the number is read here and handed on plainly.
template <class Number, class Value>
CLI::Option* add_number(CLI::App& app, const char* flag, Value& value, const char* type,
                        const std::string& help, Number low = std::numeric_limits<Number>::lowest(),
                        Number high = std::numeric_limits<Number>::max()) {
  const auto plainly = [=](const std::string& text) {
    using Widest = std::conditional_t<std::is_integral_v<Number>, std::int64_t, double>;
    Widest number{};
    if constexpr (std::is_integral_v<Number>) {
      number = whole_number_of(flag, text);
    } else {
      number = number_of(flag, text);
    }
    if (number < low || number > high)
      throw bad_input("{} takes a number from {:.10g} to {:.10g}, not '{}'.", flag,
                      static_cast<double>(low), static_cast<double>(high), text);
    return fmt::to_string(number);
  };
  return app.add_option(flag, value, help)->type_name(type)->transform(plainly);
}

void add_size(CLI::App& app, Options& o) {
  auto* particles =
      app.add_option("--particles", o.particles, "Rescale to about this many: 400, 400k, 2M")
          ->type_name("N");
  add_number<double>(app, "--spacing", o.spacing, "DP",
                     "Rescale to this distance between particles, in metres")
      ->excludes(particles);
}

void add_settings(CLI::App& app, Options& o, const char* number, const char* word) {
  const auto add = [&](const char* flag, std::string& value, const char* type,
                       const std::string& help) {
    app.add_option(flag, value, help)
        ->type_name(type)
        ->capture_default_str()
        ->group("GPU settings");
  };
  add("--block-size", o.block_size, number, "Threads in a block; illegal sizes are really tried");
  add("--max-registers", o.max_registers, number, "Cap on each thread's registers");
  add("--memory", o.memory, word, fmt::format("{}", fmt::join(kMemoryNames, ", ")));
  add("--neighbors", o.neighbors, word, fmt::format("{}", fmt::join(kNeighborsNames, ", ")));
  add("--neighbor-batch", o.neighbor_batch, number, "Neighbours that a thread holds at once");
  add("--cap-with", o.cap_with, word, fmt::format("{}", fmt::join(kCapMethodNames, ", ")));
  add("--extra-shared", o.extra_shared, number, "Bytes of dynamic shared memory to add to a block");
  app.add_flag("-G,--debug", o.debug, "Compile for a debugger, unoptimised")->group("GPU settings");
  app.add_option("--kernels", o.kernels, "Use the kernel files in this folder")
      ->type_name("DIR")
      ->group("GPU settings");
  app.add_flag("--allow-long-kernels", o.allow_long_kernels,
               "Run all pairs even if one kernel would take seconds")
      ->group("GPU settings");
}

void add_backend(CLI::App& app, Options& o) {
  app.add_option("--backend", o.backend, "gpu, cpu or reference [the GPU if there is one]")
      ->type_name("NAME");
}

void add_simulation(CLI::App& app, Options& o, bool lists = false) {
  app.add_option("scene", o.scene, scene_help())
      ->type_name("")
      ->required(app.get_parent() != nullptr)
      ->each([&o](const std::string&) { o.names_scene = true; });
  add_size(app, o);
  add_backend(app, o);
  add_settings(app, o, lists ? "N,N,..." : "N", lists ? "NAME,..." : "NAME");
}

void add_goal(CLI::App& app, Options& o, const std::string& what, const std::string& otherwise) {
  add_number<std::int64_t>(app, "--steps", o.steps, "N", what + " for this many steps");
  add_number<double>(app, "--until", o.until, "T",
                     what + " to this simulated time, in seconds [" + otherwise + "]");
}

void add_arch(CLI::App& app, Options& o) {
  app.add_option("--arch", o.arch, "The card to calculate for [this machine's, else sm_90]")
      ->type_name("sm_NN");
}

void add_trial(CLI::App& app, Options& o) {
  add_number<double>(app, "--time-limit", o.time_limit, "S",
                     "Seconds that edited kernels get for their trial", 0.01, 1e6)
      ->capture_default_str();
  app.add_option("--resume", o.resume, "Start from this checkpoint")->type_name("FILE");
}

// Hidden: it is how the program calls itself.
void add_child_flag(CLI::App& app, Options& o) {
  app.add_flag("--in-this-process", o.in_this_process)->group("");
}

void add_against(CLI::App& app, Options& o, const char* help) {
  app.add_option("--against", o.against, help)->type_name("'FLAGS'");
}

void add_graphics(CLI::App& app, Options& o) {
  app.add_option("--size", o.size,
                 app.get_name() == "lesson" ? "In pixels [1740x800]" : "In pixels [1280x720]")
      ->type_name("WxH")
      ->group("The picture");
  app.add_flag("--software-gl", o.software_gl,
               "Draw on the CPU, with Mesa; the water stays on the GPU")
      ->group("The picture");
  app.add_flag("--no-interop", o.no_interop, "Bring GPU data to OpenGL through the host")
      ->group("The picture");
}

void add_tuning(CLI::App& app, Options& o, const char* group) {
  app.add_option("--tilt", o.tilt, "Tilt the tank along x, and along y")
      ->type_name("DEG[,DEG]")
      ->group(group);
  add_number<double>(app, "--viscosity", o.viscosity, "NU",
                     "In place of the scene's kinematic_viscosity")
      ->group(group);
}

void add_view(CLI::App& app, Options& o) {
  const auto add = [&](const char* flag, auto& value, const char* type, const std::string& help) {
    return app.add_option(flag, value, help)->type_name(type)->group("The picture");
  };
  add("--view", o.view, "NAME",
      "water, or particles by speed, pressure, density, block, warp, sm, memory or neighbours");
  add("--cut", o.cut, "AXIS=AT", "Cut 3D water open: y=0.5");
  add("--camera", o.camera, "Y,P,Z", "Yaw and pitch in degrees, and zoom [26,26,1]");
  add_tuning(app, o, "The picture");
  add_number<double>(app, "--speed", o.speed, "X", "Against real time [1]", 1e-6, 1e3)
      ->group("The picture");
  add_graphics(app, o);
}

void add_render(CLI::App& app, Options& o) {
  add_simulation(app, o);
  add_goal(app, o, "Run", "until the wave has come back; for one picture, fallen");
  add_view(app, o);
  app.add_option("--output", o.output, "F.png, F.mp4, F.gif, or a folder for PNGs [spillway.png]")
      ->type_name("PATH");
  app.add_flag("--force", o.force, "Replace earlier results");
  app.add_option("--resume", o.resume, "Start from this checkpoint")->type_name("FILE");
  add_number<double>(app, "--fps", o.fps, "N", "Frames a second [30; 20 for a GIF]", 0.1, 240);
  add_number<double>(app, "--orbit", o.orbit, "DEG",
                     "Degrees that the camera circles in a second of video", -3600, 3600);
  add_number<int>(app, "--supersample", o.supersample, "N",
                  "Draw this many times finer, for smooth edges [1]", 1, 4);
}

void add_frames(CLI::App& app, Options& o) {
  add_arch(app, o);
  add_number<std::int64_t>(app, "--frames", o.frames, "N", "Close after this many frames", 1,
                           1'000'000'000);
  app.add_option("--screenshot", o.screenshot, "Save the last frame here; F12 saves here too")
      ->type_name("F.png");
  app.add_option("--status", o.status_file, "Keep the panels' contents here, for scripts")
      ->type_name("F.json");
  add_number<float>(app, "--scale", o.scale, "X", "The panels' scale, 0.5 to 4 [the monitor's]");
}

void add_window(CLI::App& app, Options& o) {
  add_simulation(app, o);
  add_frames(app, o);
  add_trial(app, o);
  app.add_flag("--lab", o.lab, "Start with the kernel lab open");
  app.add_option("--tab", o.tab, "The same, at this tab: occupancy, timeline, code, ...")
      ->type_name("NAME");
  app.add_option("--lost-context", o.lost_context)->group("");
  app.add_flag("--projector", o.projector, "Fewer panels, and text as large as fits");
  add_view(app, o);
  app.add_flag("--cells", o.cells, "Show the grid's cells")->group("The picture");
}

void add_lesson(CLI::App& app, Options& o) {
  auto* number = app.add_option("number", o.lesson, "Which [list them]")->type_name("");
  const auto take_file = [&o](const std::vector<std::string>& files) {
    o.check = true;
    if (!files.empty() && !files.back().empty()) o.file = files.back();
  };
  auto* check = app.add_option_function<std::vector<std::string>>(
                       "--check", take_file, "Grade this file [the built-in starter]")
                    ->type_name("[FILE]")
                    ->expected(0, 1)
                    ->allow_extra_args(false)
                    ->default_str("");
  auto* copy = app.add_option("--copy", o.copy, "Hand out the starter and the lesson's other files")
                   ->type_name("DIR")
                   ->excludes(check);
  auto* mark = app.add_option("--mark", o.mark, "Grade every submission in this folder")
                   ->type_name("DIR")
                   ->excludes(check, copy);
  app.add_flag("--solution", o.solution, "Check, or hand out, the worked solution")->excludes(mark);
  app.add_option("--csv", o.csv, "Where the marks go [marks.csv]")->type_name("F.csv")->needs(mark);
  app.add_option("--plot", o.plot, "Draw the checked results, in lesson 2")
      ->type_name("F.svg")
      ->needs(check);
  add_number<double>(app, "--time-limit", o.time_limit, "S",
                     "Seconds that a checked program may run", 0.01, 1e6)
      ->capture_default_str();
  app.add_flag("--force", o.force, "Replace files that are there");
  add_number<int>(app, "--step", o.step, "N", "Open the window at this step of the lesson [1]")
      ->needs(number)
      ->excludes(check, copy, mark);
  add_backend(app, o);
  add_frames(app, o);
  add_graphics(app, o);
}

void add_output(CLI::App& app, Options& o) {
  const auto add = [&](const char* flag, auto& value, const char* type, const char* help) {
    return app.add_option(flag, value, help)->type_name(type)->group("Results");
  };
  const auto add_time = [&](const char* flag, auto& value, const char* type, const char* help) {
    add_number<double>(app, flag, value, type, help, 1e-12, 1e12)->group("Results");
  };
  add("--output", o.output, "DIR", "Write a series for ParaView, the probes and a checkpoint here");
  add_time("--every", o.every, "T", "Simulated seconds between frames [0.05]");
  add_time("--probe-every", o.probe_every, "T",
           "Simulated seconds between rows of probes [a tenth of that]");
  add_time("--checkpoint-every", o.checkpoint_every, "S",
           "Seconds of the wall clock between checkpoints [60]");
  add("--resume", o.resume, "PATH",
      "Go on from a checkpoint or its folder, and continue the files there");
  app.add_flag("--force", o.force, "Replace earlier results")->group("Results");
}

void add_verify(CLI::App& app, Options& o) {
  app.add_option("case", o.verify_case,
                 "hydrostatic, poiseuille, taylor-green, cavity, martin-moyce or spheric2 [all]")
      ->type_name("");
  add_size(app, o);
  add_backend(app, o);
  add_settings(app, o, "N", "NAME");
  app.add_option("--reference", o.reference,
                 "A folder with spheric2_height.csv and spheric2_pressure.csv")
      ->type_name("DIR");
  app.add_option("--output", o.output, "Save the plots here [a new folder, spillway-verify]")
      ->type_name("DIR");
  app.add_flag("--force", o.force, "Replace earlier plots");
}

void add_sweep(CLI::App& app, Options& o, bool lists) {
  add_simulation(app, o, lists);
  add_goal(app, o, "Develop the snapshot", "until the water has fallen");
  add_number<std::int64_t>(app, "--timed-steps", o.timed_steps, "N",
                           "Steps in each timing [about 50 ms]", 1, 1'000'000'000);
  add_number<int>(app, "--repeats", o.repeats, "N", "Timings of each point [5]", 1, 1000);
  app.add_option("--csv", o.csv, "Write the rows here too")->type_name("F.csv");
}

void add_inspect(CLI::App& app, Options& o) {
  app.add_option("file", o.file, "A CUDA file; flags after -- go to nvcc [Spillway's own kernels]")
      ->type_name("");
  const auto add_repeated = [&](const char* flag, std::vector<std::string>& values,
                                const char* type, const char* help) {
    app.add_option(flag, values, help)->type_name(type)->allow_extra_args(false)->take_all();
  };
  add_repeated("-I", o.include_folders, "DIR", "Look for the file's headers here too");
  add_repeated("-D", o.macros, "NAME[=VALUE]", "Define a macro for the file");
  app.add_option("--scene", o.scene, "Report the kernels that this scene would run")
      ->type_name("SCENE")
      ->capture_default_str();
  add_arch(app, o);
  add_size(app, o);
  add_settings(app, o, "N", "NAME");
}

void add_occupancy(CLI::App& app, Options& o) {
  add_arch(app, o);
  app.add_option("--block-size", o.block_size, "Threads in a block")->type_name("N")->required();
  add_number<int>(app, "--registers", o.registers, "N", "Registers of each thread [32]");
  add_number<std::int64_t>(app, "--shared-bytes", o.shared_bytes, "N",
                           "Shared memory of each block [0]");
  app.add_flag("--curves", o.curves, "Vary each of the three in turn");
}

// `command` adds a subcommand and returns it.
template <class AddCommand>
void add_lab_commands(const AddCommand& command, Options& o) {
  CLI::App& map = command("map", map_command, "Time block sizes against register caps");
  add_sweep(map, o, false);
  add_arch(map, o);

  CLI::App& compare = command("compare", compare_command, "Time two settings from one snapshot");
  add_sweep(compare, o, false);
  add_arch(compare, o);
  add_against(compare, o, "What B changes: '--max-registers 32'");
  compare.get_option("--against")->required();

  CLI::App& timeline = command("timeline", timeline_command, "Where and when each block ran");
  add_simulation(timeline, o);
  add_goal(timeline, o, "Run first", "until the water has fallen");
  timeline.add_option("--kernel", o.kernel, "The kernel to draw [the force kernel]")
      ->type_name("NAME");

  CLI::App& inspect = command("inspect", inspect_command, "The compiler's report; needs no GPU");
  add_inspect(inspect, o);
  inspect.get_option("--arch")
      ->description("Cards, with a cap for each in --max-registers [this machine's, else sm_90]")
      ->type_name("sm_NN,...");
  inspect.add_option("--log", o.log, "Read a saved 'ptxas -v' log instead; - is standard input")
      ->type_name("FILE")
      ->excludes("file");

  CLI::App& code =
      command("disassemble", disassemble_command, "Source, PTX and SASS; needs no GPU");
  add_inspect(code, o);
  code.add_option("--kernel", o.kernel, "Part of its name [the force kernel, or a file's first]")
      ->type_name("NAME");
  code.add_option("--show", o.show, "Any of source, ptx, sass")
      ->type_name("NAME,...")
      ->capture_default_str();
  add_against(code, o, "Show what these flags change in the SASS");

  add_occupancy(command("occupancy", occupancy_command, "Blocks per SM; needs no GPU"), o);

  CLI::App& trial = command("try", try_command, "Try edited kernels in a child process");
  add_simulation(trial, o);
  add_goal(trial, o, "Develop the flow", "until the water has fallen");
  add_trial(trial, o);
  add_tuning(trial, o, "The water");
  add_child_flag(trial, o);

  CLI::App& fault = command("fault", fault_command, "Provoke a classic CUDA error, and explain it");
  fault.add_option("name", o.fault, "Which [list them]")->type_name("");
  add_child_flag(fault, o);
}

// CLI11's own message lists what it did not expect, but has no suggestion.
void refuse_leftovers(const CLI::App& app, const CLI::App& chosen, const Options& options) {
  const std::vector<std::string> leftovers = app.remaining(true);
  if (leftovers.empty()) return;
  const std::string help =
      fmt::format("See 'spillway {}--help'.", &chosen == &app ? "" : chosen.get_name() + " ");
  const std::string word = leftovers.front().substr(0, leftovers.front().find('='));
  std::vector<std::string> known;
  if (!word.starts_with('-') && &chosen == &app) {
    for (const CLI::App* sub : app.get_subcommands({})) known.push_back(sub->get_name());
    const std::vector<std::string_view> views(known.begin(), known.end());
    throw bad_input("'{}' is not a command.{} {}", options.scene,
                    did_you_mean(options.scene, views), help);
  }
  for (const CLI::Option* option : chosen.get_options()) known.push_back(option->get_name());
  const std::vector<std::string_view> views(known.begin(), known.end());
  throw bad_input("'{}' is not an option here.{} {}", word, did_you_mean(word, views), help);
}

}  // namespace

Invocation parse_command_line(int argc, const char* const* argv) {
  Invocation invocation{show_command, {}};
  Options& o = invocation.options;
  CLI::App app("Spillway: a water simulator that shows how a GPU runs it.", "spillway");
  app.allow_extras()->require_subcommand(0, 1)->set_version_flag("--version", SPILLWAY_VERSION);
  app.option_defaults()->take_last();

  const CLI::App* chosen = &app;
  const auto add_json = [](CLI::App& to) { to.add_flag("--json", "Print one JSON object"); };
  const auto command = [&](const char* name, Command run, const char* help) -> CLI::App& {
    CLI::App* sub = app.add_subcommand(name, help);
    sub->preparse_callback([&, sub, run](std::size_t) {
      invocation.command = run;
      chosen = sub;
    });
    add_json(*sub);
    sub->footer(examples_of(name));
    return *sub;
  };

  CLI::App& run = command("run", run_command, "Simulate, with no window");
  add_simulation(run, o);
  add_goal(run, o, "Run", "1");
  run.add_flag("--validate", o.validate, "Check the final state against the reference");
  add_output(run, o);
  add_verify(command("verify", verify_command, "Check the physics against published results"), o);
  CLI::App& validate =
      command("validate", validate_command, "Check a back end against the reference");
  add_simulation(validate, o);
  add_goal(validate, o, "Develop the flow", "until the water has fallen");
  CLI::App& bench = command("bench", bench_command, "Measure the time per step and per kernel");
  add_simulation(bench, o);
  add_goal(bench, o, "Time", "1000 steps; fewer on the CPU");
  add_sweep(command("sweep", sweep_command, "Time every combination of lists of settings"), o,
            true);
  add_sweep(command("tune", tune_command, "Find the fastest settings"), o, false);
  add_render(command("render", render_command, "Pictures or video, off screen"), o);
  add_lab_commands(command, o);
  add_lesson(command("lesson", lesson_command, "List, open, hand out or grade a lesson"), o);
  command("doctor", doctor_command, "What this machine has, and what is missing");
  add_window(app, o);
  add_json(app);
  app.footer(examples_of(""));
  app.get_formatter()->enable_footer_formatting(false);

  std::span<const char* const> words(argv, argc);
  o.nvcc_flags = take_nvcc_flags(words);
  refuse_empty_values(words.subspan(1));
  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success& answered) {
    app.exit(answered);
    return {};
  } catch (const CLI::ParseError& error) {
    refuse_leftovers(app, *chosen, o);
    throw bad_input("{}. See --help.", error.what());
  }
  refuse_leftovers(app, *chosen, o);
  require_file_for_nvcc(o);
  for (const CLI::Option* option : app.get_options()) {
    if (chosen != &app && option->count() > 0 && option->get_name() != "--json") {
      throw bad_input("Put '{0}' first: spillway {0} ...", chosen->get_name());
    }
  }
  return invocation;
}

Options window_options_of(std::string_view flags) {
  const std::vector<std::string> words = split_words(flags);
  std::vector<const char*> pointers = {"spillway"};
  for (const std::string& word : words) pointers.push_back(word.c_str());
  return parse_command_line(static_cast<int>(pointers.size()), pointers.data()).options;
}

}  // namespace spillway::app
