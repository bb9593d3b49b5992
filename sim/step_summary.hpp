// What a step has found out about the particles that it moved. The next step is chosen from this.
#pragma once

#include <algorithm>
#include <cstdint>

namespace spillway {

struct StepSummary {
  // The largest value of any particle.
  float speed = 0;  // see extra_speed()
  float acceleration = 0;
  float density_rate = 0;
  float margin_used = 0;  // only with neighbour lists; see kernels/skin.cuh

  std::int64_t blocked_moves = 0;
  std::int64_t escaped = 0;
  std::int64_t left = 0;
  bool diverged = false;

  void add(const StepSummary& other) {
    speed = std::max(speed, other.speed);
    acceleration = std::max(acceleration, other.acceleration);
    density_rate = std::max(density_rate, other.density_rate);
    margin_used = std::max(margin_used, other.margin_used);
    blocked_moves += other.blocked_moves;
    escaped += other.escaped;
    left += other.left;
    diverged = diverged || other.diverged;
  }
};

}  // namespace spillway
