// What the command line said, as it was typed, and its meaning. The functions throw Error.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/solver.hpp"

namespace spillway::app {

class Report;

struct Options {
  std::string scene = "dam-break-400";
  bool names_scene = false;
  std::optional<std::string> particles;
  std::optional<double> spacing;
  std::optional<std::string> backend;

  // `sweep` takes a comma-separated list in each of these seven.
  std::string block_size = "auto";
  std::string max_registers = "none";
  std::string memory = "auto";
  std::string neighbors = "auto";
  std::string neighbor_batch = "1";
  std::string cap_with = "maxrregcount";
  std::string extra_shared = "0";
  bool allow_long_kernels = false;
  bool debug = false;
  std::optional<std::string> kernels;
  std::optional<std::string> against;

  std::optional<std::int64_t> steps;
  std::optional<double> until;
  bool validate = false;

  std::optional<std::string> output;
  std::optional<double> every;
  std::optional<double> probe_every;
  double checkpoint_every = 60;
  bool force = false;
  std::optional<std::string> verify_case;
  std::optional<std::string> reference;

  std::optional<std::int64_t> timed_steps;
  int repeats = 5;
  std::optional<std::string> csv;

  std::string arch;
  std::optional<std::string> file;
  std::optional<std::string> log;
  std::vector<std::string> include_folders;
  std::vector<std::string> macros;
  std::vector<std::string> nvcc_flags;  // what follows "--"
  std::optional<std::string> kernel;
  std::string show = "source,sass";
  bool curves = false;
  int registers = 32;
  std::int64_t shared_bytes = 0;

  std::optional<std::string> fault;
  std::optional<std::string> resume;
  double time_limit = 20;
  bool in_this_process = false;

  std::optional<std::string> lesson;
  bool check = false;
  bool solution = false;
  std::optional<std::string> copy;
  std::optional<std::string> mark;
  std::optional<std::string> plot;
  std::optional<int> step;

  std::optional<std::string> lost_context;  // what made the window restart itself
  bool lab = false;
  std::optional<std::string> tab;
  std::optional<std::int64_t> frames;
  std::optional<std::string> screenshot;
  std::optional<std::string> status_file;
  std::optional<std::string> size;
  std::optional<float> scale;
  bool no_interop = false;
  bool software_gl = false;
  bool projector = false;

  std::optional<std::string> view;
  std::optional<std::string> cut;
  bool cells = false;
  std::optional<std::string> camera;
  std::optional<std::string> tilt;
  std::optional<double> viscosity;

  std::optional<double> fps;
  double speed = 1;
  double orbit = 0;
  int supersample = 1;
};

Scene scene_from(const Options& options);
Settings settings_from(const Options& options);

// The cards of --arch, or else of nvcc's flags. If neither names one, a single empty name.
std::vector<std::string> archs_from(const Options& options);

// The -I and -D options and nvcc's flags, for a compiler.
std::vector<std::string> compiler_options_from(const Options& options);

// --steps and --until, whichever comes first; `otherwise` if neither was given.
Goal goal_from(const Options& options, Goal otherwise);

// Says which back end it is, and why, if the user named none.
Backend backend_from(const Options& options, Report& report);

// A GPU solver with the default settings, since the user's may be refused, at --steps or --until or
// where the flow has developed.
std::unique_ptr<Solver> developed_solver(const Options& options, Report& report);

// A solver for the options, with the report stamped.
std::unique_ptr<Solver> start_solver(const Options& options, const Model& model, Report& report);

}  // namespace spillway::app
