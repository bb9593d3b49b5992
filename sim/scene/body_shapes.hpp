// From a region to the particles, the distance field and the inertia of a rigid body.
#pragma once

#include "sim/scene/model.hpp"

namespace spillway {

// Of a uniform solid of density 1. In 2D it is one metre deep.
struct MassProperties {
  double volume = 0;
  glm::dvec3 centre{};    // in the scene's coordinates
  glm::dmat3 inertia{1};  // about that centre
};

MassProperties mass_properties_of(const Region& region, int dimension);

// Boxes, spheres and cylinders get particles in layers that follow their surface, so they have
// their true size and no steps. The result is null for other shapes. `home` is in the model's
// coordinates.
std::shared_ptr<const BodyShape> fitted_shape(const Model& model, const Region& region,
                                              glm::dvec3 home);

// The particles stand on the lattice. Along `open_axis`, if there is one, the solid has no ends.
std::shared_ptr<const BodyShape> lattice_shape(const Model& model, const Voxels& voxels,
                                               glm::dvec3 home, std::optional<int> open_axis = {});

// Fills in the bounds and the radius, and the normals if there is a distance field.
std::shared_ptr<const BodyShape> finished_shape(BodyShape shape);

}  // namespace spillway
