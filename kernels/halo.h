// What the host and the kernels of halo.cu agree on. The CPU's ranks use the same messages.
#pragma once

#include "world.h"

namespace spillway::kernels {

// The numbers from `low` up to but not including `high`, and their periodic images.
struct Interval {
  float low;
  float high;
  float period;  // zero if there are no images

  [[nodiscard]] __host__ __device__ bool holds(float x) const {
    const float image = x > 0.0F ? x - period : x + period;
    return (x >= low && x < high) || (image >= low && image < high);
  }
};

// A part of the tank. Only one coordinate counts.
struct Zone {
  int axis;
  Interval everywhere;
  Interval near_solids;  // this one holds only particles within `reach` of a solid
  float reach;
};

// The messages. This one takes a particle to its new owner.
struct Migrant {
  long long id;
  float3 position;
  float density_offset;
  float3 velocity;
  int removed;
  float3 acceleration;
  float density_rate;
};

// This one brings a ghost up to date, at the start of a step. For the midstep, one float is enough:
// the density rate.
struct GhostState {
  float3 position;
  float density_offset;
  float3 velocity;
};

// The second argument of the kernels in halo.cu. Each kernel uses a few of the members.
struct Exchange {
  int count = {};       // of the threads that have work
  int* flags = {};      // ones and zeros, and after the scan their running total
  int* list = {};       // ids or clusters
  int* place_of = {};   // for each id: where its particle is in the arrays
  int* is_edge = {};    // for each cluster: whether another rank has a ghost of a member
  long long* ids = {};  // for each id of this rank: the particle's id in the whole scene
  void* message = {};
  Zone zone = {};
  const Box* boxes = {};
  int box_count = {};
  int cluster_size = {};
  int wanted_edge = {};     // 1 for the edge, and 0 for the inside
  long long first_id = {};  // these two for count_ids
  long long id_count = {};
  float bins_per_metre = {};  // for count_along_axis
  int bin_count = {};
};

}  // namespace spillway::kernels
