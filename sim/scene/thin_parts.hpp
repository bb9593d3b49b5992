// Parts of a shape that are too thin for the lattice. A shape takes the sites whose centres it
// holds, so a part that is thinner than the spacing would have gaps, or no sites at all.
#pragma once

#include "sim/scene/model.hpp"

namespace spillway {

struct ThinParts {
  // The sites that the shape lacks, of those whose cells a part under one spacing thick touches.
  std::vector<glm::ivec3> missing_sites;
  // Of a part that has too few layers of wall particles, in metres. Unset if there is none.
  std::optional<double> thickness;
  glm::dvec3 place{};  // a point of that part, in the scene's coordinates
};

// `voxels` are the sites that the region has so far. The model needs its tank, pitch and support.
ThinParts thin_parts_of(const Region& region, const Voxels& voxels, const Model& model);

// Where a thin part and a solid meet only along an edge of their cells, water could pass between
// them diagonally. Adds sites to the obstacle, so that they meet on a face.
void join_at_edges(const Scene& scene, std::size_t obstacle, const ThinParts& parts, Model& model);

}  // namespace spillway
