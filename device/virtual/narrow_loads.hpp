// NVIDIA's assembler loads only the used elements of a vector, unless three of four are used. The
// virtual GPU does the same, so that it counts the same requests, sectors and wavefronts.
#pragma once

#include "device/virtual/syntax.hpp"

namespace spillway::vgpu {

void narrow_loads(syntax::Function& function);

}  // namespace spillway::vgpu
