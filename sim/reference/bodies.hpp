// The motion of free rigid bodies, as in docs/method.md.
#pragma once

#include "sim/reference/equations.hpp"

namespace spillway::reference {

// The poses after so many seconds at their present velocities.
std::vector<BodyState> coasted(std::span<const BodyState> poses, double seconds);

// The free bodies one step later. `loads` has one entry for each of their particles, in order.
std::vector<BodyState> moved_bodies(const Model& model, const Progress& progress,
                                    std::span<const BodyState> poses,
                                    std::span<const WallLoad> loads);

}  // namespace spillway::reference
