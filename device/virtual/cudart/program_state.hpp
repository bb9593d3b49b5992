// The virtual GPU of one user's program: what all functions of the runtime share.
#pragma once

#include <fstream>
#include <list>
#include <mutex>
#include <set>

#include "device/virtual/cudart/api.hpp"
#include "device/virtual/cudart/work_queue.hpp"
#include "device/virtual/loaded_kernel.hpp"

namespace spillway::vgpu {

enum class Allocator : std::uint8_t { kDevice, kPinned, kManaged, kRegistered };

struct ProgramState {
  ProgramState();

  Job job;
  AddressSpace memory;
  Code code;
  WorkQueue queue;
  std::map<const void*, LoadedKernel> kernels;  // by the address that host code has for each
  std::map<const void*, Region*> variables;     // the same
  std::map<Address, Allocator> allocations;
  std::uint64_t allocated_bytes = 0;
  int allocation_count = 0;
  int finding_count = 0;
  std::uint64_t bus_bytes = 0;  // of all the kernels that have run
  std::list<Stream> streams;  // a destroyed one stays, since its work may still be queued
  std::set<const Stream*> usable_streams = {nullptr};
  std::uint64_t clock = 0;  // warp instructions, and copied sectors
  // After a kernel has failed, CUDA gives its error for every call.
  cudaError_t sticky_error = cudaSuccess;
  std::recursive_mutex mutex;

  void write_event(const Event& event);
  // Ends the program, since whatever it printed from here on would be wrong.
  [[noreturn]] void refuse(const Event& event);
  // For something that the caller of the runtime did wrong.
  void report_host_finding(FindingKind kind, std::string message);

  // Queues work, and protects the host memory that it may write.
  std::uint32_t add_work(Work work);
  // Takes the work that the host has waited for, and returns the error that the wait gives.
  [[nodiscard]] cudaError_t finish(const std::vector<Work>& done) const;

 private:
  std::ofstream events_;
};

// It is never destroyed, so static objects of the program can use it until the end.
ProgramState& program();

cudaError_t& last_error();  // of this thread

// Runs the body of a runtime function, which takes the ProgramState and returns its error.
template <class Body>
cudaError_t runtime_call(Body body) {
  ProgramState& state = program();
  const std::scoped_lock lock(state.mutex);
  const cudaError_t error = state.sticky_error != cudaSuccess ? state.sticky_error : body(state);
  if (error != cudaSuccess && error != cudaErrorNotReady) last_error() = error;
  return error;
}

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline void* pointer_to(Address address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr): a device address
}
inline const Stream* stream_of(cudaStream_t handle) {
  return reinterpret_cast<const Stream*>(handle);
}

}  // namespace spillway::vgpu
