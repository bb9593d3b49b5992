#include "device/virtual/cudart/host_access.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <csignal>

#include "device/virtual/cudart/program_state.hpp"

namespace spillway::vgpu {
namespace {

constexpr Address kPageBytes = 4096;

void protect(Address begin, std::uint64_t bytes, bool is_allowed) {
  mprotect(pointer_to(begin / kPageBytes * kPageBytes), bytes + (begin % kPageBytes),
           is_allowed ? PROT_READ | PROT_WRITE : PROT_NONE);
}

// Returns whether the program can go on.
bool handle_protected_access(ProgramState& state, Address address) {
  const Region* region = state.memory.find(address);
  if (region == nullptr || region->writers.empty() || !region->holds(address, 1)) return false;
  state.queue.run_early();
  const Work* writer = state.queue.find(region->writers[(address - region->begin) / 4]);
  if (writer == nullptr) {
    protect(address, 1, true);
    return true;
  }
  state.report_host_finding(
      FindingKind::kReadBeforeSync,
      fmt::format("Host code uses offset {} of {}, but has not waited for {}, which writes there. "
                  "Launches and asynchronous copies return at once. "
                  "Call cudaDeviceSynchronize() or cudaStreamSynchronize() first.",
                  address - region->begin, region->name, writer->name));
  protect(region->begin, region->bytes, true);
  return true;
}

// The processor does not say which invalid address it was given, so the registers are searched.
void explain_crash(ProgramState& state, const ucontext_t& crashed) {
  for (const greg_t value : crashed.uc_mcontext.gregs) {
    const auto address = static_cast<Address>(value);
    const Region* region =
        AddressSpace::is_device_address(address) ? state.memory.find(address) : nullptr;
    if (region == nullptr) continue;
    state.report_host_finding(
        FindingKind::kOutOfBounds,
        fmt::format("Host code crashed when it used a pointer to device memory, probably to {}. "
                    "Only kernels can read and write that memory. "
                    "Copy it with cudaMemcpy(), and release it with cudaFree().",
                    region->name));
    return;
  }
}

void on_segmentation_fault(int signal, siginfo_t* cause, void* crashed) {
  ProgramState& state = program();
  const std::scoped_lock lock(state.mutex);
  if (cause->si_code == SEGV_ACCERR && handle_protected_access(state, address_of(cause->si_addr)))
    return;
  if (cause->si_code == SI_KERNEL) explain_crash(state, *static_cast<const ucontext_t*>(crashed));
  (void)std::signal(signal, SIG_DFL);  // the instruction runs again, and then ends the program
}

}  // namespace

void watch_host_accesses() {
  struct sigaction action{};
  action.sa_sigaction = on_segmentation_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
}

Region* map_watched(AddressSpace& memory, void* place, std::size_t bytes, std::string name) {
  void* for_host = mmap(place, bytes, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | (place != nullptr ? MAP_FIXED : 0), -1, 0);
  void* for_device =
      for_host != MAP_FAILED ? mremap(for_host, 0, bytes, MREMAP_MAYMOVE) : MAP_FAILED;
  if (for_device == MAP_FAILED) return nullptr;
  Region& region = memory.share(address_of(for_host), static_cast<std::byte*>(for_device), bytes,
                                std::move(name));
  region.writers.resize((bytes + 3) / 4);
  return &region;
}

void set_host_access(const Work& work, bool is_allowed) {
  for (const std::span<std::byte> memory : work.host_memory)
    protect(address_of(memory.data()), memory.size(), is_allowed);
}

}  // namespace spillway::vgpu
