// From a model's lattice sites to particles.
#pragma once

#include <vector>

#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

// The water at rest. Water that stands on something starts under the weight of the water above it,
// so that it does not bounce; water in mid-air starts at zero pressure.
State initial_state(const Model& model);

// The same with only the particles that have these ids. The time step suits those alone.
State initial_part(const Model& model, IndexRange ids);

std::vector<glm::vec3> wall_positions(const Model& model);

}  // namespace spillway
