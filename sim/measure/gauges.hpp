// What a gauge at one place reads from the water around it. Points are in the model's coordinates.
#pragma once

#include "sim/scene/walls.hpp"
#include "sim/state.hpp"

namespace spillway {

// Wendland's, without its constant.
double kernel_weight(const Model& model, glm::dvec3 offset);

// The depth of all the water over and under the point, as a wire gauge measures it.
double height_at(const Model& model, std::span<const Particle> water, glm::dvec3 point);

// How far the highest water surface is above the point. Spray does not count. Where there is no
// water, that is the tank's floor.
double elevation_at(const Model& model, std::span<const Particle> water, glm::dvec3 point);

// These two fade where less than a tenth of the support is wet, so that a passing drop does not
// read as a wave.
double pressure_at(const Model& model, const MotionSample& now, std::span<const Particle> water,
                   glm::dvec3 point);
glm::dvec3 gauge_velocity_at(const Model& model, std::span<const Particle> water, glm::dvec3 point);

// The volume, at the rest density, that passes a flat box in a second, toward higher coordinates.
// It is a mean over one support on each side of the box.
double discharge_through(const Model& model, std::span<const Particle> water, const Box& section);

}  // namespace spillway
