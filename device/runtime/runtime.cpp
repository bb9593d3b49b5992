// Keeps track of the runtime in use.
#include "device/runtime/runtime.hpp"

#include <atomic>

#include "device/runtime/cuda_runtime.hpp"

namespace spillway::gpu {
namespace {

std::atomic<Runtime*> replacement_in_use = nullptr;

}  // namespace

Runtime& runtime() {
  Runtime* replacement = replacement_in_use;
  return replacement != nullptr ? *replacement : cuda_runtime();
}

RuntimeScope::RuntimeScope(Runtime& replacement)
    : previous_(replacement_in_use.exchange(&replacement)) {}

RuntimeScope::~RuntimeScope() { replacement_in_use = previous_; }

const char* error_name(cudaError_t error) { return cudaGetErrorName(error); }

}  // namespace spillway::gpu
