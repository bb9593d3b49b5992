// A snapshot of the water: all that a solver needs to go on from here. Every back end reads and
// writes this one form. Walls are not in it; their pressure is derived anew in each step. With the
// leapfrog, the densities are those of the middle of the last step.
#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

namespace spillway {

// SI units, in the model's coordinates. The order of the fields is that of the GPU's float4s.
struct Particle {
  glm::vec3 position{};
  float density_offset = 0;  // density - rest density
  glm::vec3 velocity{};
  bool removed = false;      // it left the tank; the other fields then mean nothing
  glm::vec3 acceleration{};  // these two are the rates that the last step found
  float density_rate = 0;

  bool operator==(const Particle&) const = default;
};

struct Progress {
  std::int64_t step = 0;
  double time = 0;
  float dt = 0;           // of the next step
  float previous_dt = 0;  // zero before the first step
  std::int64_t escaped = 0;
  std::int64_t blocked_moves = 0;  // moves that wall pressure failed to stop, and geometry did

  bool operator==(const Progress&) const = default;
};

struct State {
  Progress progress;
  std::vector<Particle> particles;  // the fluid, always in the order in which it was created

  bool operator==(const State&) const = default;
};

}  // namespace spillway
