// The declarations that a user's program sees, for the library that defines them.
#pragma once

#include <cstddef>

using std::size_t;

struct dim3 {  // NOLINT(readability-identifier-naming): CUDA's name
  unsigned x, y, z;
};

#include "device/virtual/include/spillway/runtime_api.h"
