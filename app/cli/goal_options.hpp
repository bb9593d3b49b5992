// The flags that say when a simulation stops.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/cli/flags.hpp"
#include "sim/solver.hpp"

namespace spillway::app {

struct GoalOptions {
  std::optional<std::int64_t> steps;
  std::optional<double> until;  // simulated seconds
};

// For --help: `action` is what the command does up to the goal, and `otherwise` is its default.
void add_goal_flags(CLI::App& app, GoalOptions& options, const std::string& action,
                    const std::string& otherwise);

// Throws Error if a value is negative. A command calls this before any slow work.
void check_goal(const GoalOptions& options);

// --steps and --until, whichever comes first; `otherwise` if neither was given. Throws Error.
Goal goal_from(const GoalOptions& options, Goal otherwise);

}  // namespace spillway::app
