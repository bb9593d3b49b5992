// What changes in a step when several ranks share the water. A rank owns the particles of one slab
// of the tank. It also has copies of the nearby particles of other ranks. These copies are called
// ghosts, and together they are its halo. Ghosts are sorted and searched like any other particle,
// but their owners compute them. halo.cu has the kernels that send and receive them.
//
// Without kSlab, these functions compile to nothing.
#pragma once

#include "options.cuh"
#include "world.h"

namespace spillway::kernels {

__device__ inline bool is_ghost(const World& world, int i) {
  return kSlab && world.particles.id[i] >= world.slab.first_ghost;
}

// Whether the fluid particles from `first` to `first` + `count` - 1 need no sums.
__device__ inline bool are_ghosts(const World& world, int first, int count) {
  bool all = kSlab;
  for (int i = first; all && i < min(first + count, world.fluid_particles().end); ++i)
    all = is_ghost(world, i);
  return all;
}

// Each pass over the fluid has two launches. The first computes the clusters that other ranks wait
// for. The second computes the rest, while the results of the first are sent. This returns the
// cluster that has the number k in this launch. Past the last one, it is a cluster past the fluid.
template <class Sum, int kParticlesInCluster>
__device__ int cluster_of_launch(const World& world, int k) {
  if constexpr (!kSlab || !Sum::kIncludesWalls) return k;
  return k < world.slab.cluster_count ? world.slab.clusters[k]
                                      : world.fluid_particles().end / kParticlesInCluster + 1;
}

}  // namespace spillway::kernels
