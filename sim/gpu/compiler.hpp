// Compiling the solver's kernels at run time. None of this needs a GPU.
#pragma once

#include <cstdint>
#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/compile/nvrtc.hpp"
#include "sim/gpu/rungs.hpp"

namespace spillway::gpu {

// What a scene uses of kernels/options.cuh.
struct Features {
  bool viscous = false;
  bool shifting = false;
  bool periodic = false;
  bool wall_velocity = false;
  bool bodies = false;
  bool moving_tank = false;
  bool riemann = false;
  bool wall_law = false;
  bool rough = false;
  bool absorbing = false;
  bool rigid_bodies = false;
  bool free_bodies = false;
  bool inlets = false;
  bool outlets = false;
  bool fluid_diffusion = false;
  bool central_viscosity = false;
  bool slab = false;

  auto operator<=>(const Features&) const = default;
};

// All that changes the compiled code. Where the arrays live does not, nor does the block size,
// except through launch bounds.
struct Variant {
  int arch = 90;
  int dimension = 3;
  Rung rung = Rung::kAllPairs;
  bool texture = false;
  int neighbor_batch = 1;
  std::optional<int> max_registers = {};
  bool tilted_gravity = false;
  CapAttribute attribute = {};
  bool debug = false;
  bool timeline = false;
  std::shared_ptr<const KernelFiles> kernels = {};
  Features features = {};
  bool leapfrog = false;

  auto operator<=>(const Variant&) const = default;
};

using ProgramFuture = std::shared_future<std::shared_ptr<const Program>>;

// More than the 24 that the window's sweep asks for ahead of time.
constexpr std::size_t kMostCachedPrograms = 48;

// Starts compiling in the background, unless the variant is among the most recently requested. The
// future's get() throws Error if the compiler refused.
ProgramFuture request_program(const Variant& variant);

// Call it before the process ends: NVRTC takes itself apart at exit, even under a running compile.
void wait_for_compiles();

inline bool is_ready(const ProgramFuture& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

// compile_user_file(), with no further options.
Program compile_file(const std::filesystem::path& path, int arch, std::optional<int> max_registers);

}  // namespace spillway::gpu
