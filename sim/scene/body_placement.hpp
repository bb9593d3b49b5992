// Adds the free bodies and the obstacles that turn to a model.
#pragma once

#include "sim/scene/model.hpp"

namespace spillway {

// The model has its walls, its obstacles and its body_regions. Throws Error.
void place_rigid_bodies(const Scene& scene, Model& model);

}  // namespace spillway
