// The smoothing kernel (Wendland 1995). With q = |r_ij| / (2h),
//     W = sigma (1 - q)^4 (1 + 4q)     and     grad W = -(5 sigma / h^2) (1 - q)^3 r_ij.
// Both are zero from q = 1 on. The distance 2h is called the support.
#pragma once

#include "world.h"

namespace spillway::kernels {

// max(1 - q, 0). A multiply-add instruction can clamp its own result at no cost, but the compiler
// spends a second instruction on __saturatef(). So the instruction is written out in PTX.
__device__ inline float clamped_one_minus_q(const Physics& physics, float r_squared) {
  float result = 0.0F;
  asm("fma.rn.sat.f32 %0, %1, %2, 1.0;"
      : "=f"(result)
      : "f"(sqrtf(r_squared)), "f"(-physics.inverse_support));
  return result;
}

// W / sigma, since 1 + 4q = 5 - 4 (1 - q).
__device__ inline float wendland_shape(float one_minus_q) {
  return one_minus_q * one_minus_q * one_minus_q * one_minus_q * (5.0F - 4.0F * one_minus_q);
}

}  // namespace spillway::kernels
