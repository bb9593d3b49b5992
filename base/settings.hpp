// The one value that describes how the GPU runs. Flags, panels and sweeps all edit it. It is plain
// data, and it is in this layer because a Failure offers changed settings as its fixes.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace spillway {

struct KernelFiles;

enum class Backend : std::uint8_t { kGpu, kCpu, kReference, kVirtual };
// Whether the back end runs the CUDA kernels, on a card or on the virtual GPU.
constexpr bool runs_kernels(Backend backend) {
  return backend == Backend::kGpu || backend == Backend::kVirtual;
}
enum class Neighbors : std::uint8_t { kAuto, kAllPairs, kGrid, kList };
enum class Memory : std::uint8_t { kAuto, kGlobal, kShared, kTexture, kZeroCopy, kZeroCopyOutput };
constexpr bool paints_into_host(Memory memory) {
  return memory == Memory::kZeroCopy || memory == Memory::kZeroCopyOutput;
}
enum class CapMethod : std::uint8_t { kMaxrregcount, kLaunchBounds, kMaxnreg };  // kernels/cap.cuh

// In the order of the enumerators.
constexpr std::array<std::string_view, 4> kAllBackendNames = {"gpu", "cpu", "reference", "virtual"};
constexpr std::array<std::string_view, 4> kNeighborsNames = {"auto", "all-pairs", "grid", "list"};
constexpr std::array<std::string_view, 6> kMemoryNames = {
    "auto", "global", "shared", "texture", "zero-copy", "zero-copy-output"};
constexpr std::array<std::string_view, 3> kCapMethodNames = {"maxrregcount", "launch-bounds",
                                                             "maxnreg"};

// Past this, the unrolled kernel takes minutes to compile and shows nothing new.
constexpr int kLargestNeighborBatch = 128;

// Only the virtual GPU uses these. A solver keeps the ones that it was made with.
struct VirtualGpuSettings {
  std::string arch = {};   // the card that it behaves as. Empty: this machine's, or else sm_90
  std::uint32_t seed = 0;  // any other value than zero shuffles the schedule
  bool checks = true;      // for races and for reads of uninitialised memory

  bool operator==(const VirtualGpuSettings&) const = default;
};

struct Settings {
  std::optional<int> block_size = {};     // threads; illegal sizes are tried too. Unset: chosen
  std::optional<int> max_registers = {};  // per thread, 1 or more. Unset: the compiler decides
  Memory memory = Memory::kAuto;
  Neighbors neighbors = Neighbors::kAuto;
  int neighbor_batch = 1;           // neighbours a thread holds at once, 1 to kLargestNeighborBatch
  bool allow_long_kernels = false;  // run all pairs even where a display's watchdog would object
  CapMethod cap_method = CapMethod::kMaxrregcount;
  bool debug = false;          // compile with -G
  int extra_shared_bytes = 0;  // unused, in each block of the force kernel: it lowers occupancy
  std::shared_ptr<const KernelFiles> kernels = {};  // null: the built-in ones
  std::string rung = {};  // the name of a force kernel. Empty: chosen by `neighbors` and `memory`
  VirtualGpuSettings virtual_gpu = {};

  bool operator==(const Settings&) const = default;
};

}  // namespace spillway
