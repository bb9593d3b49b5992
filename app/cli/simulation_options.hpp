// The three groups of flags that every simulation needs, and the solver that they describe.
#pragma once

#include <memory>

#include "app/cli/backend_options.hpp"
#include "app/cli/goal_options.hpp"
#include "app/cli/job.hpp"
#include "app/cli/scene_options.hpp"
#include "app/cli/settings_options.hpp"

namespace spillway::app {

struct SimulationOptions {
  SceneOptions scene;
  BackendOptions backend;
  SettingsOptions settings;
  const Job* job = nullptr;        // null unless the program is spillway-mpi
  std::optional<std::string> cut;  // the axis along which its ranks share the tank
};

void add_simulation_flags(CLI::App& app, SimulationOptions& options,
                          SettingValues values = SettingValues::kOne);

// With the settings of the virtual GPU.
Settings settings_from(const SimulationOptions& options);

// With the integrator that the kernels of --kernels have.
Scene scene_from(const SimulationOptions& options);

// On the ranks of the job, if there is one. Throws Error.
std::unique_ptr<Solver> make_solver(const SimulationOptions& options, const Model& model,
                                    Backend backend, const Settings& settings);

// These make a solver, describe it in the report, and throw Error.

std::unique_ptr<Solver> start_solver(const SimulationOptions& options, const Model& model,
                                     Report& report);

// This one has run to the goal, or else until the flow has developed. It is on the GPU. If the
// virtual GPU is selected, it is on the CPU, which is far faster. `result_file` is checked before
// the run.
std::unique_ptr<Solver> develop_flow(const SimulationOptions& options,
                                     const GoalOptions& goal_options, Report& report,
                                     const std::optional<std::string>& result_file = {});

// This one holds the same flow on the GPU or the virtual GPU. It has the default settings, since
// the user's may be refused.
std::unique_ptr<Solver> developed_solver(const SimulationOptions& options,
                                         const GoalOptions& goal_options, Report& report,
                                         const std::optional<std::string>& result_file = {});

}  // namespace spillway::app
