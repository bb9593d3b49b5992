#include "device/runtime/guard.hpp"

#include <algorithm>
#include <bit>

#include "base/assert.hpp"
#include "base/process.hpp"
#include "device/compile/toolkit.hpp"
#include "device/runtime/device.hpp"
#include "device/runtime/versions.hpp"

namespace spillway::gpu {
namespace {

thread_local Guard* current = nullptr;

std::uint64_t address_of(const void* memory) { return std::bit_cast<std::uint64_t>(memory); }

constexpr int kRegistersForAnyBlock = 64;

// Machine code from the toolkit's assembler, or nothing if that is not installed.
std::string assembled(const std::string& ptx) {
  const auto ptxas = find_tool("ptxas");
  if (!ptxas) return {};
  const TemporaryFolder folder;
  write_file(folder / "guarded.ptx", ptx);
  const Finished run = run_program({*ptxas, "-arch=" + require_device().card.arch_name(),
                                    fmt::format("-maxrregcount={}", kRegistersForAnyBlock), "-o",
                                    folder / "guarded.cubin", folder / "guarded.ptx"},
                                   600);
  if (run.exit_code != 0)
    throw Error({Cause::kGpuRefused, "ptxas refused the bounds checks:\n" + run.errors});
  return read_bytes(folder / "guarded.cubin", std::size_t{1} << 30);
}

}  // namespace

Guard::Guard() {
  SPILLWAY_ASSERT(current == nullptr);
  const GuardTable empty;
  copy(table_.as<void>(), &empty, sizeof empty, nullptr);
  current = this;
}

Guard::~Guard() { current = nullptr; }

Guard* Guard::of_this_thread() { return current; }

void Guard::allow(const void* array, std::size_t bytes) {
  if (bytes == 0) return;
  arrays_.push_back({address_of(array), address_of(array) + bytes});
  GuardTable table;
  SPILLWAY_ASSERT(arrays_.size() < table.arrays.size());
  std::ranges::copy(arrays_, table.arrays.begin());
  copy(table_.as<char>() + offsetof(GuardTable, arrays), &table.arrays, sizeof table.arrays,
       nullptr);
}

// The table on the device is updated by the next allow(), which comes before any further launch.
void Guard::forget(const void* array) {
  std::erase_if(arrays_, [&](const auto& range) { return range.begin == address_of(array); });
}

Library Guard::load(std::string_view ptx) {
  GuardedPtx guarded = guarded_ptx(ptx, address_of(table_.as<void>()));
  sites_ = std::move(guarded.sites);

  // A driver cannot assemble the PTX of a newer compiler.
  const std::string code =
      driver_cuda_version() < CUDART_VERSION ? assembled(guarded.text) : guarded.text;
  if (code.empty()) return nullptr;
  cudaLibrary_t library = nullptr;
  const cudaError_t error = runtime().load_code(&library, code, kRegistersForAnyBlock);
  if (error == cudaErrorUnsupportedPtxVersion || error == cudaErrorJitCompilerNotFound) {
    (void)runtime().take_last_error();
    return nullptr;
  }
  check(error, "load the kernels with bounds checks");
  return Library(library);
}

// Arrays lie close together, so the nearest one is a guess, and only a near one is named.
std::string Guard::whereabouts(std::uint64_t address, int bytes) const {
  constexpr std::uint64_t kNear = 1 << 20;
  if (address % bytes != 0)
    return fmt::format("at {:#x}, which is no multiple of {}", address, bytes);
  const auto past_end = [&](const GuardTable::Range& array) { return address + bytes - array.end; };
  const auto nearest = std::ranges::min_element(arrays_, {}, past_end);
  if (nearest == arrays_.end() || past_end(*nearest) > kNear) {
    return fmt::format("at {:#x}, outside all of the solver's arrays", address);
  }
  return fmt::format("that end {} bytes past an array of {}", past_end(*nearest),
                     nearest->end - nearest->begin);
}

Status Guard::violation() const {
  GuardTable table;
  copy(&table, table_.as<void>(), sizeof table, nullptr);
  if (table.site == 0) return {};
  const Access& access = sites_.at(table.site - 1);
  return Failure{Cause::kCheckFailed,
                 fmt::format("{} {} {} bytes {}. The trial stopped it there.", access.place,
                             access.writes ? "writes" : "reads", access.bytes,
                             access.shared ? "outside the block's shared memory"
                                           : whereabouts(table.address, access.bytes))};
}

}  // namespace spillway::gpu
