// A run, saved so that it can go on; docs/output.md has the format.
#pragma once

#include <filesystem>

#include "sim/solver.hpp"

namespace spillway {

constexpr const char* kCheckpointName = "latest.checkpoint";

// What the run was asked to do. Zero means never.
struct Schedule {
  Goal goal = {0, 0};
  double every = 0;        // simulated seconds between frames
  double probe_every = 0;  // and between rows of probes
};

struct Checkpoint {
  State state;
  std::string memory = {};  // Solver::memory_of_the_run()
  Schedule schedule = {};
  // Set on loading, if the model measures at other places than the run did.
  bool probes_changed = false;
};

// All of these throw Error. Those that read also take a run's folder, for the checkpoint in it.

// The path itself, unless it is a folder.
std::filesystem::path checkpoint_at(const std::filesystem::path& path);

// The file appears whole or not at all, and is on the disk when this returns.
void save_checkpoint(const std::filesystem::path& path, const Model& model,
                     const Checkpoint& checkpoint);

// Refuses a file that is damaged, too new, or whose water does not fit the model.
Checkpoint load_checkpoint(const std::filesystem::path& path, const Model& model);

// The same, for a state alone.
void write_checkpoint(const std::filesystem::path& path, const Model& model, const State& state);
State read_checkpoint(const std::filesystem::path& path, const Model& model);

// The scene, with Region::has_old_sites set if only that gives the checkpoint's particle counts.
Scene with_sites_of_checkpoint(const Scene& scene, const std::filesystem::path& path);

// These read no more than the file's start. The first gives the scene the checkpoint's integrator
// and scheme, where its file has left them open.
Scene with_physics_of_checkpoint(Scene scene, const std::filesystem::path& path);
// Obstacles that have a motion, and were steered in the saved run, go on as they were steered.
Model with_steering_of_checkpoint(Model model, const std::filesystem::path& path);
Integrator integrator_of_checkpoint(const std::filesystem::path& path);
double spacing_of_checkpoint(const std::filesystem::path& path);

}  // namespace spillway
