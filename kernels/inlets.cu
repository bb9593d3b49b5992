// Inlets. An inlet is a piece of the tank's wall that moves inward with the water, and pushes it as
// a piston would. Each time that its first layer of particles reaches the tank's side, that layer
// becomes water, and the wall goes back by one layer. For the first few layers, which are called
// the buffer, the water keeps the inlet's velocity. Otherwise a particle could stay in front of the
// inlet, and each new layer would have to crowd past it.
//
// The arrays never grow. They have room for a full tank, and a new particle takes the place and the
// id of one that is removed. An atomic counter would hand out those places in an order that changes
// from run to run. So the ids are taken in rising order instead, from clock.next_id on.
#include "open_boundaries.cuh"
#include "time_step.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

__device__ inline bool adds_a_layer(const Inlet& inlet, const Clock& clock) {
  return layers_at(inlet, clock.time + clock.dt) > layers_at(inlet, clock.time);
}

// The sort has moved the particles, so this table says where each free id is. Only the steps that
// add a layer need it.
extern "C" __global__ void find_free_places(const World world) {
  const WarpTimer timer(world);
  const Parts& parts = *world.parts;
  __shared__ bool is_needed;
  if (threadIdx.x == 0) {
    is_needed = false;
    for (int k = 0; k < parts.inlet_count; ++k)
      is_needed |= adds_a_layer(parts.inlets[k], *world.clock);
  }
  __syncthreads();
  const int i = thread_index();
  if (!is_needed || i >= world.fluid_particles().end) return;
  parts.free_places[world.particles.id[i]] = is_removed(xyz(world.particles.position[i])) ? i : -1;
}

// An exclusive scan: how many threads before this one have voted yes. Every thread must call it.
__device__ inline int votes_before(bool vote, int& total) {
  __shared__ int of_warps[kPartThreads / kWarpSize];
  const unsigned votes = __ballot_sync(kWholeWarp, vote);
  const unsigned warp = threadIdx.x / kWarpSize;
  if (threadIdx.x % kWarpSize == 0) of_warps[warp] = __popc(votes);
  __syncthreads();
  int before = __popc(votes & ((1U << threadIdx.x % kWarpSize) - 1));
  total = 0;
  for (unsigned k = 0; k < kPartThreads / kWarpSize; ++k) {
    before += k < warp ? of_warps[k] : 0;
    total += of_warps[k];
  }
  __syncthreads();  // the next call may overwrite the array
  return before;
}

// The particle has the density that the wall had at the start of the step. It lies a little more
// than a layer ahead of the wall, so that rounding cannot leave it inside the solid.
__device__ inline void add_particle(const World& world, const Inlet& inlet, int wall, int place) {
  const BodyState& state = end_state(world, inlet.body);
  const float3 position = state.position + world.walls[wall - world.wall_particles().begin].rest +
                          static_cast<float>(1.01 * inlet.pitch) * inlet.direction;
  const float offset = world.particles.position[wall].w;
  const Particle particle = {position, offset, state.velocity,
                             pressure_term(world.physics, offset)};
  store(world.particles, place, particle);
  world.particles.rates[place] = {};
  // It is on no list yet. A build position that is far away makes the next step build the lists.
  take_maxima(world.clock->extremes,
              extremes_of(world, particle, {}, {kFarAway, 0.0F, 0.0F, 1.0F}));
}

// One block. In each round, its threads look at the next kPartThreads ids.
extern "C" __global__ void add_layers(const World world) {
  const WarpTimer timer(world);
  Clock& clock = *world.clock;
  if (clock.halt != Halt::kNone) return;
  const int capacity = world.fluid_particles().size();
  const int thread = static_cast<int>(threadIdx.x);
  const long long first_id = clock.next_id;
  int tried = 0;  // ids, from first_id on
  int added = 0;
  for (int k = 0; k < world.parts->inlet_count; ++k) {
    const Inlet& inlet = world.parts->inlets[k];
    for (int done = 0; adds_a_layer(inlet, clock) && done < inlet.layer_size && tried < capacity;) {
      const bool has_id = tried + thread < capacity;
      const int place =
          has_id ? world.parts->free_places[(first_id + tried + thread) % capacity] : -1;
      int found = 0;
      const int number = done + votes_before(place >= 0, found);
      if (place >= 0 && number < inlet.layer_size)
        add_particle(world, inlet, inlet.first_layer[number], place);
      // The ids after the layer's last one stay for the next layer.
      tried += __syncthreads_count(has_id && number < inlet.layer_size);
      found = min(found, inlet.layer_size - done);
      done += found;
      added += found;
    }
  }
  if (thread != 0 || tried == 0) return;
  clock.next_id = static_cast<int>((first_id + tried) % capacity);
  clock.entered += added;
}

}  // namespace spillway::kernels
