// The error that CUDA reports for each of `spillway fault`'s faults, on a card and on the virtual
// GPU.
#pragma once

#include <map>
#include <string_view>

#include "device/runtime/versions.hpp"
#include "tests/support/command.hpp"

namespace spillway::test {

// Null if CUDA reports nothing.
inline Json error_of_fault(std::string_view name) {
  const std::map<std::string_view, Json> errors = {
      {"too-many-registers", "cudaErrorLaunchOutOfResources"},
      {"too-many-threads", gpu::kBlockSizeError},
      {"too-much-shared-memory", "cudaErrorInvalidValue"},
      {"out-of-memory", "cudaErrorMemoryAllocation"},
      {"unchecked-launch", "cudaErrorLaunchOutOfResources"},
      {"read-before-sync", nullptr},
      {"illegal-address", "cudaErrorIllegalAddress"}};
  return errors.at(name);
}

}  // namespace spillway::test
