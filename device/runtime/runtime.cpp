// Keeps track of the runtime in use.
#include "device/runtime/runtime.hpp"

#include <utility>

#include "device/runtime/cuda_runtime.hpp"

namespace spillway::gpu {
namespace {

thread_local Runtime* replacement_in_use = nullptr;

}  // namespace

Runtime& runtime() { return replacement_in_use != nullptr ? *replacement_in_use : cuda_runtime(); }

RuntimeScope::RuntimeScope(Runtime& replacement)
    : previous_(std::exchange(replacement_in_use, &replacement)) {}

RuntimeScope::~RuntimeScope() { replacement_in_use = previous_; }

const char* error_name(cudaError_t error) { return cudaGetErrorName(error); }

}  // namespace spillway::gpu
