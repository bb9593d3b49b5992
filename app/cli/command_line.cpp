#include "app/cli/command_line.hpp"

#include <algorithm>
#include <span>

#include "app/cli/commands/commands.hpp"
#include "app/cli/commands/show.hpp"
#include "base/spelling.hpp"
#include "sim/gpu/compiler.hpp"

namespace spillway::app {
namespace {

constexpr const char* kProgramFooter = R"(Examples:
  spillway                                  the window, on a scene sized to this machine
  spillway dam-break-400                    the window, with 400 particles in one block
  spillway dam-break-3d --particles 2M      the window, with two million
  spillway --lab --kernels my-kernels       edit the kernels while the water runs
  spillway lesson 1                         start the course
  spillway run wave-tank --until 8 --output waves
  spillway inspect my.cu --block-size 400

'spillway COMMAND --help' has that command's options and examples.

Exit codes: 0 done, 1 a check failed, 2 bad input, 3 the GPU or its compiler refused,
4 no usable GPU, 5 the simulation diverged, 6 an internal error.)";

constexpr const char* kRanksFooter = R"(Examples:
  mpirun -n 4 spillway-mpi run dam-break-3d --particles 50M --output dam
  srun spillway-mpi run dam-break-3d --resume dam

The commands have the options and the exit codes of 'spillway', and --cut.)";

void add_json_flag(CLI::App& app) { app.add_flag("--json", "Print one JSON object"); }

CLI::App& add_command(CLI::App& app, const Command& command) {
  CLI::App& sub = *app.add_subcommand(command.name, command.summary);
  std::string footer = "Examples:";
  for (const std::string& example : command.examples)
    footer += fmt::format("\n  {} {}", app.get_name(), example);
  sub.footer(footer);
  add_json_flag(sub);
  command.add_flags(sub);
  return sub;
}

// If the command passes flags to nvcc, this takes "--" and what follows it off the end of `words`.
std::vector<std::string> split_off_nvcc_flags(std::span<const char* const>& words,
                                              const std::vector<Command>& commands) {
  const auto name = std::ranges::find_if(words.subspan(1),
                                         [](std::string_view word) { return word != "--json"; });
  const auto dashes = std::ranges::find(words, std::string_view("--"));
  if (dashes == words.end()) return {};
  const auto command = std::ranges::find(commands, std::string_view(*name), &Command::name);
  if (command == commands.end() || !command->take_passed_words) return {};
  std::vector<std::string> flags(dashes + 1, words.end());
  std::erase(flags, "--json");
  words = {words.begin(), dashes};
  return flags;
}

// CLI11's own message lists what it did not expect, but has no suggestion. A misspelt command has
// been taken for the window's scene.
void refuse_leftovers(const CLI::App& app, const CLI::App& chosen, const std::string& scene) {
  const std::vector<std::string> leftovers = app.remaining(true);
  if (leftovers.empty()) return;
  const std::string help = fmt::format("See '{} {}--help'.", app.get_name(),
                                       &chosen == &app ? "" : chosen.get_name() + " ");
  const std::string word = leftovers.front().substr(0, leftovers.front().find('='));
  std::vector<std::string> known;
  if (!word.starts_with('-') && &chosen == &app) {
    for (const CLI::App* sub : app.get_subcommands({})) known.push_back(sub->get_name());
    const std::vector<std::string_view> views(known.begin(), known.end());
    throw bad_input("'{}' is not a command.{} {}", scene, did_you_mean(scene, views), help);
  }
  for (const CLI::Option* option : chosen.get_options()) known.push_back(option->get_name());
  const std::vector<std::string_view> views(known.begin(), known.end());
  throw bad_input("'{}' is not an option here.{} {}", word, did_you_mean(word, views), help);
}

// With no command's name, the program opens the window. Returns nothing if --help or --version has
// been answered. Throws Error.
std::optional<Command> parse_command_line(std::span<const char* const> words, const Job* job) {
  CLI::App app("Spillway: a water simulator that shows how a GPU runs it.",
               job == nullptr ? "spillway" : "spillway-mpi");
  app.allow_extras()->require_subcommand(0, 1)->set_version_flag("--version", SPILLWAY_VERSION);
  app.option_defaults()->take_last();

  const std::vector<Command> commands =
      job == nullptr ? all_commands()
                     : std::vector{run_command(job), validate_command(job), bench_command(job)};
  const Command* named = nullptr;
  const CLI::App* chosen = &app;
  for (const Command& command : commands) {
    CLI::App* const sub = &add_command(app, command);
    sub->preparse_callback([&, sub](std::size_t) {
      named = &command;
      chosen = sub;
    });
  }
  ShowOptions window;
  if (job == nullptr) add_show_flags(app, window);
  add_json_flag(app);
  app.footer(job == nullptr ? kProgramFooter : kRanksFooter);
  app.get_formatter()->enable_footer_formatting(false);

  const std::vector<std::string> nvcc_flags = split_off_nvcc_flags(words, commands);
  refuse_empty_values(words.subspan(1));
  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success& answered) {
    if (job == nullptr || job->is_first) app.exit(answered);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    refuse_leftovers(app, *chosen, window.simulation.scene.name);
    throw bad_input("{}. See --help.", error.what());
  }
  if (job != nullptr && named == nullptr)
    throw bad_input("Several ranks have the commands run, validate and bench. Name one of them.");
  refuse_leftovers(app, *chosen, window.simulation.scene.name);
  if (named == nullptr) return Command{.run = [window](Report& report) { show(window, report); }};

  if (named->take_passed_words) named->take_passed_words(nvcc_flags);
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() > 0 && option->get_name() != "--json")
      throw bad_input("Put '{0}' first: spillway {0} ...", named->name);
  }
  return *named;
}

// The library advises --backend cpu when there is no GPU. A command that refuses that flag has
// advice of its own, which replaces the library's.
Failure with_advice_of(const Command& command, Failure failure) {
  if (failure.cause != Cause::kNoGpu || !command.advice_without_gpu) return failure;
  constexpr std::string_view kUsualAdvice = " --backend cpu runs without one.";
  if (const auto at = failure.message.find(kUsualAdvice); at != std::string::npos)
    failure.message.erase(at, kUsualAdvice.size());
  failure.message += " " + command.advice_without_gpu();
  return failure;
}

}  // namespace

int run_command_line(int argc, const char* const* argv, const Job* job) {
  const std::span<const char* const> words(argv, argc);
  // A command line that does not parse must still get its answer in JSON.
  Report report(std::ranges::any_of(words, [](std::string_view word) { return word == "--json"; }),
                job != nullptr && !job->is_first);
  std::optional<Command> command;
  Status failure;
  try {
    command = parse_command_line(words, job);
    if (command) command->run(report);
  } catch (const std::exception& error) {
    failure = command ? with_advice_of(*command, failure_from(error)) : failure_from(error);
  }
  gpu::wait_for_compiles();
  if (job != nullptr) failure = job->conclude(failure);
  return command || failure ? report.finish(failure) : 0;
}

}  // namespace spillway::app
