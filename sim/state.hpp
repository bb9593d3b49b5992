// A snapshot of the water: all that a solver needs to go on from here. Every back end reads and
// writes this one form. Walls are not in it; their pressure is derived anew in each step. With the
// leapfrog, the densities are those of the middle of the last step.
#pragma once

#include <cstdint>
#include <glm/ext/quaternion_float.hpp>
#include <glm/vec3.hpp>
#include <vector>

namespace spillway {

// SI units, in the model's coordinates. The order of the fields is that of the GPU's float4s.
struct Particle {
  glm::vec3 position{};
  float density_offset = 0;  // density - rest density
  glm::vec3 velocity{};
  bool removed = false;      // it left the tank, or has not entered; the rest means nothing
  glm::vec3 acceleration{};  // these two are the rates that the last step found
  float density_rate = 0;

  bool operator==(const Particle&) const = default;
};

// For water that is not in the order of its ids. The id is the particle's place in a State.
struct NumberedParticle {
  std::int64_t id = 0;
  Particle particle;
};

// A rigid body. Its orientation is the turn that it has made since the start.
struct BodyState {
  glm::vec3 position{};  // of the centre of mass
  glm::quat orientation{1, 0, 0, 0};
  glm::vec3 velocity{};
  glm::vec3 angular_velocity{};  // radians a second
  glm::vec3 acceleration{};      // these two are the rates that the last step found
  glm::vec3 angular_acceleration{};

  bool operator==(const BodyState&) const = default;
};

struct Progress {
  std::int64_t step = 0;
  double time = 0;
  float dt = 0;           // of the next step
  float previous_dt = 0;  // zero before the first step
  std::int64_t escaped = 0;
  std::int64_t blocked_moves = 0;  // moves that wall pressure failed to stop, and geometry did
  std::int64_t entered = 0;        // particles, through inlets
  std::int64_t left = 0;           // and through outlets
  std::int64_t next_id = 0;  // the next particle that enters takes the first free id from here

  bool operator==(const Progress&) const = default;
};

struct State {
  Progress progress;
  std::vector<Particle> particles;     // the fluid, always in the order in which it was created
  std::vector<BodyState> bodies = {};  // one for each [[body]]

  bool operator==(const State&) const = default;
};

}  // namespace spillway
