// The three groups of flags that every simulation needs, and the solver that they describe.
#pragma once

#include <memory>

#include "app/cli/backend_options.hpp"
#include "app/cli/goal_options.hpp"
#include "app/cli/scene_options.hpp"
#include "app/cli/settings_options.hpp"

namespace spillway::app {

struct SimulationOptions {
  SceneOptions scene;
  BackendOptions backend;
  SettingsOptions settings;
};

void add_simulation_flags(CLI::App& app, SimulationOptions& options,
                          SettingValues values = SettingValues::kOne);

// Both make a solver, describe it in the report, and throw Error.

std::unique_ptr<Solver> start_solver(const SimulationOptions& options, const Model& model,
                                     Report& report);

// This one is on the GPU, and has run to the goal, or else until the flow has developed. It has the
// default settings, since the user's may be refused. `result_file` is checked before the run.
std::unique_ptr<Solver> developed_solver(const SimulationOptions& options,
                                         const GoalOptions& goal_options, Report& report,
                                         const std::optional<std::string>& result_file = {});

}  // namespace spillway::app
