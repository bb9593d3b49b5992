// These experiments do not use the Launcher, which would check each launch. They make the same
// runtime calls as a student's program, and record each under its name in CUDA.
#include "device/faults.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/memory.hpp"
#include "device/compile/nvrtc.hpp"
#include "device/inspect/resources.hpp"
#include "device/runtime/device.hpp"
#include "device/runtime/launcher.hpp"

namespace spillway::gpu {
namespace {

constexpr int kUsualThreads = 400;
constexpr int kMostThreads = 2048;
constexpr const char* kGreedy = "write_ones_greedily";

cudaError_t free_device_memory(void* memory) { return runtime().release(memory, Place::kDevice); }
using DeviceMemory = Owned<void*, free_device_memory>;

// The kernels of faults.cu, an output array of zeros in mapped host memory, and a record of calls.
class Experiment {
 public:
  Experiment() {
    load({});
    std::fill_n(out_.as<float>(), kMostThreads, 0.0F);
  }

  void load(std::optional<int> cap) {
    module_ = std::make_unique<Module>(std::make_shared<const Program>(
        compile_with_nvrtc("#include \"kernels/faults.cu\"", "faults", {card.arch, cap})));
  }

  [[nodiscard]] const Module& module() const { return *module_; }

  void note(std::string call, std::string result) {
    run_.steps.push_back({std::move(call), std::move(result)});
  }

  cudaError_t call(std::string text, cudaError_t result) {
    note(std::move(text), error_name(result));
    return result;
  }

  // As with <<< >>>, the answer is left for cudaGetLastError().
  void launch(const char* kernel, int threads, int shared_bytes = 0, bool with_output = true) {
    void* out = with_output ? out_.as<void>() : nullptr;
    std::array<void*, 1> arguments = {static_cast<void*>(&out)};
    (void)runtime().launch(module_->kernel(kernel), dim3(1), dim3(threads), arguments.data(),
                           shared_bytes, nullptr);
    note(fmt::format("{}<<<1, {}{}>>>({})", kernel, threads,
                     shared_bytes > 0 ? fmt::format(", {}", shared_bytes) : "",
                     with_output ? "out" : "nullptr"),
         "");
  }

  cudaError_t last_error() { return call("cudaGetLastError()", runtime().take_last_error()); }
  cudaError_t wait() {
    const cudaError_t error = call("cudaDeviceSynchronize()", runtime().wait_for_device());
    if (const Status explained = runtime().take_kernel_failure()) note("why", explained->message);
    return error;
  }

  int ones() {
    const auto count =
        static_cast<int>(std::count(out_.as<float>(), out_.as<float>() + kUsualThreads, 1.0F));
    note("read out[]", fmt::format("{} ones and {} zeros", count, kUsualThreads - count));
    return count;
  }

  bool runs(const char* kernel, int shared_bytes = 0) {
    launch(kernel, kUsualThreads, shared_bytes);
    return last_error() == cudaSuccess && wait() == cudaSuccess && ones() == kUsualThreads;
  }

  FaultRun result(cudaError_t error, bool provoked) {
    if (error != cudaSuccess) run_.cuda_error = error_name(error);
    run_.provoked = provoked;
    return run_;
  }

  const Card& card = require_device().card;

 private:
  Buffer out_{kMostThreads * sizeof(float), Place::kHost};
  std::unique_ptr<Module> module_;
  FaultRun run_;
};

FaultRun too_many_registers() {
  Experiment e;
  const auto registers = [&] { return e.module().program().kernel(kGreedy).registers; };
  e.note("compile", fmt::format("{} registers a thread", registers()));
  e.launch(kGreedy, kUsualThreads);
  const cudaError_t error = e.last_error();
  e.note("why", why_it_cannot_launch(e.card, {kUsualThreads, registers()}, Limiter::kRegisters));

  const int cap = most_registers_for(e.card, {kUsualThreads}, 1);
  e.load(cap);
  e.note(fmt::format("compile with --maxrregcount={}", cap),
         fmt::format("{} registers a thread", registers()));
  return e.result(error, e.runs(kGreedy) && error == cudaErrorLaunchOutOfResources);
}

FaultRun too_many_threads() {
  Experiment e;
  e.launch("write_ones", kMostThreads);
  const cudaError_t error = e.last_error();
  e.note("why", why_it_cannot_launch(e.card, {kMostThreads}, Limiter::kBlockSize));
  return e.result(error, e.runs("write_ones") && error != cudaSuccess);
}

FaultRun too_much_shared_memory() {
  constexpr int kBytes = 60000;
  constexpr const char* kKernel = "write_ones_through_shared";
  Experiment e;
  const auto opt_in = [&](int bytes) {
    return e.call(
        fmt::format("cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, {})",
                    bytes),
        runtime().allow_dynamic_shared_bytes(e.module().kernel(kKernel), bytes));
  };
  e.launch(kKernel, kUsualThreads, kBytes);
  const cudaError_t error = e.last_error();
  const bool cured = opt_in(kBytes) == cudaSuccess && e.runs(kKernel, kBytes);
  const bool has_a_limit = opt_in(e.card.shared_bytes_per_block + 1) != cudaSuccess;
  (void)runtime().take_last_error();
  return e.result(error, error != cudaSuccess && cured && has_a_limit);
}

FaultRun out_of_memory() {
  Experiment e;
  const auto allocate = [&](std::size_t bytes) {
    void* memory = nullptr;
    const cudaError_t result =
        e.call(fmt::format("cudaMalloc(&p, {})", format_bytes(static_cast<double>(bytes))),
               runtime().allocate(&memory, bytes, Place::kDevice));
    const DeviceMemory owner(memory);
    e.note("p", memory == nullptr ? "nullptr" : "an address");
    return result;
  };
  const std::size_t free = free_device_bytes();
  e.note("cudaMemGetInfo(&free, &total)", format_bytes(static_cast<double>(free)) + " free");
  const std::size_t too_much = free + (std::size_t{1} << 30);
  cudaError_t error = allocate(too_much);
  if (error == cudaSuccess) {
    e.note("why", "this driver uses host memory when the card is full, as under WSL2");
    error = allocate(1024 * too_much);
  }
  e.last_error();
  return e.result(error, e.runs("write_ones") && error == cudaErrorMemoryAllocation);
}

FaultRun unchecked_launch() {
  Experiment e;
  e.launch(kGreedy, kUsualThreads);
  const bool seemed_fine = e.wait() == cudaSuccess;
  const bool all_zero = e.ones() == 0;
  const cudaError_t error = e.last_error();
  return e.result(error, seemed_fine && all_zero && error != cudaSuccess);
}

FaultRun read_before_sync() {
  Experiment e;
  // The virtual GPU runs nothing until the host waits, so it needs no slow kernel.
  e.launch(require_device().is_virtual ? "write_ones" : "write_ones_slowly", kUsualThreads);
  const cudaError_t error = e.last_error();
  const bool too_early = e.ones() < kUsualThreads;
  e.wait();
  return e.result(error, e.ones() == kUsualThreads && too_early);
}

FaultRun illegal_address() {
  Experiment e;
  e.launch("write_ones", kUsualThreads, 0, false);
  const bool accepted = e.last_error() == cudaSuccess;
  const cudaError_t error = e.wait();
  void* memory = nullptr;
  const bool sticks =
      e.call("cudaMalloc(&p, 4)", runtime().allocate(&memory, 4, Place::kDevice)) == error;
  const DeviceMemory owner(memory);
  return e.result(error, accepted && error == cudaErrorIllegalAddress && sticks);
}

constexpr std::array<Fault, 7> kFaults = {{
    {"too-many-registers", "Too many registers",
     "A block runs on one SM, and all of its threads' registers must fit in that SM's register "
     "file "
     "at once. The compiler does not know the block size, so it compiles without complaint, and "
     "the "
     "launch is refused.",
     "Use fewer threads in a block, or cap the registers. __launch_bounds__(400) tells the "
     "compiler "
     "the block size, and it then picks the cap itself.",
     too_many_registers},
    {"too-many-threads", "Too many threads",
     "A block has at most 1,024 threads, however little each needs. The error does not say which "
     "of the launch's numbers was wrong.",
     "Launch more blocks instead of larger ones: (n + 255) / 256 blocks of 256 threads, and return "
     "early from the threads past n.",
     too_many_threads},
    {"too-much-shared-memory", "Too much shared memory",
     "A block gets 48 KiB of shared memory, although the SM has more. The rest must be asked for, "
     "kernel by kernel, and even that ends at the card's limit.",
     "Opt in with cudaFuncSetAttribute before the launch, and declare the array extern __shared__. "
     "A large block of shared memory leaves room for few other blocks.",
     too_much_shared_memory},
    {"out-of-memory", "Out of memory",
     "The GPU's memory is not swapped, so cudaMalloc fails at once and gives no address. "
     "Unchecked, "
     "that becomes an illegal address in a later kernel. The error also waits in "
     "cudaGetLastError(), where the next launch would seem to have caused it. Under Windows and "
     "WSL2, the "
     "driver first uses host memory, so a request that is too large can succeed and be slow.",
     "Check what cudaMalloc returns. cudaMemGetInfo tells what is free. Nothing is harmed, so a "
     "smaller request can follow.",
     out_of_memory},
    {"unchecked-launch", "An unchecked launch",
     "This launch needs too many registers and never runs. <<< >>> returns nothing, and waiting "
     "succeeds, since there is nothing to wait for. With mapped memory no copy follows either, so "
     "the only sign is an output that is still all zero.",
     "Call cudaGetLastError() after every launch, for a refusal. Check the next wait too, for a "
     "fault while the kernel ran.",
     unchecked_launch},
    {"read-before-sync", "Mapped output, read too early",
     "A launch returns before the kernel has run. cudaMemcpy would have waited for it, but mapped "
     "memory needs no copy, so nothing waits. The host reads what was there before, and no call "
     "reports an error.",
     "Wait before reading: cudaDeviceSynchronize(), or the same for the stream or an event.",
     read_before_sync},
    {"illegal-address", "An illegal address",
     "The launch is accepted, and the fault comes later, from whichever call next waits. It "
     "destroys "
     "the CUDA context and all memory in it: every later call gives the same error. That is why "
     "this "
     "one runs in a child process.",
     "Only a new process recovers. compute-sanitizer names the thread and, with -lineinfo, the "
     "line.",
     illegal_address, true},
}};

}  // namespace

std::span<const Fault> known_faults() { return kFaults; }

const Fault& fault_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Fault& fault : kFaults) {
    if (fault.name == name) return fault;
    names.push_back(fault.name);
  }
  throw bad_input("'{}' is not in the gallery. Choose from: {}.", name, fmt::join(names, ", "));
}

}  // namespace spillway::gpu
