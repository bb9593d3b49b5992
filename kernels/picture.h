// What the host and the kernels agree on about a picture of the particles. It needs no CUDA header,
// so the CPU back ends use it too.
#pragma once

namespace spillway::kernels {

// The x of a removed particle. It is outside every support, and its square is still finite.
constexpr float kFarAway = 1e12F;

// The value that gives a particle its colour.
enum class Paint : unsigned char {
  kSpeed,
  kPressure,
  kDensity,
  kBlock,
  kWarp,
  kSm,
  kMemory,
  kNeighbors,
  kFoam
};
constexpr float kNoValue = -1e38F;

}  // namespace spillway::kernels
