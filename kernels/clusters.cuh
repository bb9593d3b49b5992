// A cluster is kClusterSize particles that are next to each other in memory and share one neighbour
// list. The word comes from molecular dynamics (Pall and Hess 2013), and does not mean a thread
// block cluster. The fluid's clusters are numbered first. The walls' clusters start at the next
// whole block of build_lists.
#pragma once

#include "options.cuh"
#include "world.h"

namespace spillway::kernels {

constexpr int kChunk =
    4 * kClusterLanes;  // the entries that a cluster loads at once, an int4 a lane

// The clusters of one range of particles.
struct Clusters {
  ParticleRange particles;
  int first;  // the number of the first cluster
};

__device__ inline Clusters fluid_clusters(const World& world) {
  return {world.fluid_particles(), 0};
}

__device__ inline Clusters wall_clusters(const World& world) {
  return {world.wall_particles(), segments_for(world.fluid_particles().size()) * kListsPerSegment};
}

}  // namespace spillway::kernels
