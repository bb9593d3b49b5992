// What a command of the program consists of. Each file in commands/ describes one command. It has
// a struct of options, a function that adds their flags, and a function that runs the command.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/cli/flags.hpp"
#include "app/cli/report.hpp"
#include "base/assert.hpp"
#include "base/text.hpp"

namespace spillway::app {

template <class Options>
struct CommandDescription {
  std::string name;
  std::string summary;                // one line, for the list in `spillway --help`
  std::vector<std::string> examples;  // each without the leading "spillway"

  // Binds each flag to a member of the options.
  void (*add_flags)(CLI::App&, Options&);
  // Writes to the report, and throws Error to fail.
  void (*run)(const Options&, Report&);

  // For a command that needs a GPU: what a user who has none can do instead.
  std::string (*advice_without_gpu)(const Options&) = nullptr;
  // For a command that passes on the words after "--". It is called after the flags are read.
  void (*take_passed_words)(Options&, const std::vector<std::string>&) = nullptr;
};

// The same, with the options inside the functions, so that all commands fit in one list. The last
// two functions may be empty.
struct Command {
  std::string name = {};
  std::string summary = {};
  std::vector<std::string> examples = {};
  std::function<void(CLI::App&)> add_flags = {};
  std::function<void(Report&)> run;
  std::function<std::string()> advice_without_gpu = {};
  std::function<void(const std::vector<std::string>&)> take_passed_words = {};
};

template <class Options>
Command make_command(const CommandDescription<Options>& description, Options initial = {}) {
  SPILLWAY_ASSERT(description.add_flags != nullptr && description.run != nullptr);
  const auto options = std::make_shared<Options>(std::move(initial));
  Command command{description.name, description.summary, description.examples,
                  [options, add = description.add_flags](CLI::App& app) { add(app, *options); },
                  [options, run = description.run](Report& report) { run(*options, report); }};
  if (const auto advise = description.advice_without_gpu)
    command.advice_without_gpu = [options, advise] { return advise(*options); };
  if (const auto take = description.take_passed_words)
    command.take_passed_words = [options, take](const auto& flags) { take(*options, flags); };
  return command;
}

// A line of advice that the user can copy and run. It starts with a line break.
inline std::string suggested_command(const std::vector<std::string>& words) {
  return "\n  spillway " + shell_line(words);
}

}  // namespace spillway::app
