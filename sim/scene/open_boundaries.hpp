// Adds the inlets and the outlets to a model, and to its first state.
#pragma once

#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

// The sites of the tank's wall behind an opening. The model has its tank, pitch and support.
Sites sites_behind(const Model& model, const Opening& opening);

// The model has its obstacles and its other rigid bodies. Throws Error.
void place_open_boundaries(const Scene& scene, Model& model);

// The most fluid particles that the scene can have at one time. The model has its fluid's sites.
double fluid_capacity(const Scene& scene, const Model& model);

// Continues the first water into each buffer that holds a pressure. These particles take the ids
// after those of the fluid's sites.
std::vector<Particle> particles_in_buffers(
    const Model& model, const std::function<Particle(glm::ivec3 site)>& particle_at);

// The water that enters at the end of the next step. `density_offsets` are those of the first
// layers of all inlets, at the start of that step.
std::vector<Particle> entering_particles(const Model& model, const Progress& progress,
                                         std::span<const float> density_offsets);

// Null unless the point is in a buffer that holds a pressure.
const PlacedOutlet* buffer_at(const Model& model, glm::dvec3 point);

// Null unless the point is in an inlet's buffer.
const PlacedInlet* inlet_at(const Model& model, glm::dvec3 point);

bool has_left(const Model& model, glm::dvec3 point);

// How many particles the inlets should have added by then.
double particles_entered(const Model& model, double time);

}  // namespace spillway
