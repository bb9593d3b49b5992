// Inlets and outlets, as in docs/method.md.
#pragma once

#include "sim/reference/equations.hpp"

namespace spillway::reference {

// `rates` belongs to the particles in `wanted`. Those in a buffer get the rates of their outlet.
void replace_rates_in_buffers(const Model& model, std::span<const FluidParticle> fluid,
                              std::span<const std::size_t> wanted, std::span<Rates> rates);

// The water that enters in this step. `poses` are those at its end, and `loads` has one entry for
// each particle of the rigid bodies, from its start.
std::vector<FluidParticle> entering_particles(const Model& model, const Progress& progress,
                                              std::span<const BodyState> poses,
                                              std::span<const WallLoad> loads);

// Puts each new particle in the next place that is free.
void admit(std::span<const FluidParticle> entering, std::vector<FluidParticle>& fluid,
           Progress& progress);

}  // namespace spillway::reference
