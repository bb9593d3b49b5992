// Compiling CUDA at run time, with NVRTC. None of this needs a GPU.
#pragma once

#include <cstdint>
#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/gpu/ptxas_log.hpp"

namespace spillway::gpu {

// The ladder of kernels in kernels/. Each is a file of the same name.
enum class Rung : std::uint8_t { kAllPairs, kTiles, kSingleBlock, kGrid, kGridTiles, kList };
std::string_view name(Rung rung);

constexpr bool sorts(Rung rung) { return rung >= Rung::kGrid; }

// All that changes the compiled code. The block size does not, nor does where the arrays live.
struct Variant {
  int arch = 90;
  int dimension = 3;
  Rung rung = Rung::kAllPairs;
  bool texture = false;
  int neighbor_batch = 1;
  std::optional<int> max_registers = {};
  bool tilted_gravity = false;

  auto operator<=>(const Variant&) const = default;
};

struct Program {
  std::string cubin;
  std::string log;
  std::vector<KernelReport> kernels;
  double compile_seconds = 0;

  [[nodiscard]] const KernelReport& kernel(std::string_view name) const;
};

using ProgramFuture = std::shared_future<std::shared_ptr<const Program>>;

// Starts compiling in the background, unless this process already has. The future's get() throws
// Error if the compiler refused.
ProgramFuture request_program(const Variant& variant);

inline bool is_ready(const ProgramFuture& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

// A user's file of device code. Throws Error.
Program compile_file(const std::filesystem::path& path, int arch, std::optional<int> max_registers);

std::string compiler_version();

}  // namespace spillway::gpu
