#include "app/cli/goal_options.hpp"

namespace spillway::app {

void add_goal_flags(CLI::App& app, GoalOptions& options, const std::string& action,
                    const std::string& otherwise) {
  add_number<std::int64_t>(app, "--steps", options.steps, "N", action + " for this many steps");
  add_number<double>(app, "--until", options.until, "T",
                     action + " to this simulated time, in seconds [" + otherwise + "]");
}

void check_goal(const GoalOptions& options) {
  if (options.steps && *options.steps < 0) {
    throw bad_input("--steps takes a count of 0 or more, not {}.", *options.steps);
  }
  if (options.until && *options.until < 0) {
    throw bad_input("--until takes a time in seconds, 0 or more, not {}.", *options.until);
  }
}

Goal goal_from(const GoalOptions& options, Goal otherwise) {
  check_goal(options);
  if (!options.steps && !options.until) return otherwise;
  return {options.steps.value_or(Goal{}.step), options.until.value_or(Goal{}.time)};
}

}  // namespace spillway::app
