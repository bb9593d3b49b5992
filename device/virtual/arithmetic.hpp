// The instructions that compute one value from others, in each lane by itself. Each function
// returns a Form with no handler if it does not know the opcode.
#pragma once

#include "device/virtual/lanewise.hpp"
#include "device/virtual/opcode.hpp"

namespace spillway::vgpu {

Form integer_form(Opcode& opcode);  // also moves, selections and predicates
Form float_form(Opcode& opcode);
Form conversion_form(Opcode& opcode);  // cvt

}  // namespace spillway::vgpu
