// The functions that the virtual GPU provides to device code: printf, assert, malloc and free.
#pragma once

#include <string_view>

#include "device/virtual/state.hpp"

namespace spillway::vgpu {

// The handler for a call of that function; its `detail` is an index into Code::calls. Null if the
// virtual GPU has no such function.
Handler provided_function(std::string_view name);

}  // namespace spillway::vgpu
