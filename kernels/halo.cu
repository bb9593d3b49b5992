// The kernels that choose, pack and unpack the particles that ranks send to each other. ghosts.cuh
// says what a halo is.
//
// Choosing is a stream compaction: one kernel writes a 1 for each wanted particle, a scan adds
// those up, and `compact` writes each wanted index to its place in a list. Atomics would be
// simpler, but the order of the list would change from run to run, and so would the last bits of
// the results.
//
// A rank has two ids for a particle. The 32-bit id in the arrays is the place that it had before
// the last sort. It is also the index of the 64-bit id, which the particle keeps on all ranks.
#include "ghosts.cuh"
#include "halo.h"
#include "leapfrog.cuh"
#include "parts.h"
#include "solids.cuh"

namespace spillway::kernels {

__device__ inline float coordinate(float3 p, int axis) {
  if (axis == 0) return p.x;
  return axis == 1 ? p.y : p.z;
}

// Removes the ghosts, and makes each id equal to its place again. The 64-bit ids go to a second
// array, because other threads still read the first.
extern "C" __global__ void drop_ghosts(const World world, const Exchange exchange) {
  const int i = thread_index();
  if (i >= exchange.count) return;
  if (is_ghost(world, i)) store(world.particles, i, padding_particle());
  static_cast<long long*>(exchange.message)[i] =
      is_ghost(world, i) ? 0 : exchange.ids[world.particles.id[i]];
  world.particles.id[i] = i;
  exchange.place_of[i] = i;
}

extern "C" __global__ void find_places(const World world, const Exchange exchange) {
  const int i = thread_index();
  if (i < exchange.count) exchange.place_of[world.particles.id[i]] = i;
}

// ---- Choosing. A thread has one id, or one cluster.

extern "C" __global__ void flag_zone(const World world, const Exchange exchange) {
  const int id = thread_index();
  if (id >= exchange.count) return;
  const Zone& zone = exchange.zone;
  const float3 p = xyz(world.particles.position[exchange.place_of[id]]);
  const float x = coordinate(p, zone.axis);
  const bool is_wanted = zone.everywhere.holds(x) ||
                         (zone.near_solids.holds(x) && touches_solid(world.tank, p, zone.reach));
  exchange.flags[id] = is_wanted && !is_removed(p) ? 1 : 0;
}

extern "C" __global__ void flag_boxes(const World world, const Exchange exchange) {
  const int id = thread_index();
  if (id >= exchange.count) return;
  const float3 p = xyz(world.particles.position[exchange.place_of[id]]);
  bool is_wanted = false;
  for (int k = 0; k < exchange.box_count; ++k) is_wanted |= contains(exchange.boxes[k], p, 0.0F);
  exchange.flags[id] = is_wanted ? 1 : 0;
}

// A thread has one entry of the list of particles that are sent.
extern "C" __global__ void mark_edge(const World /*world*/, const Exchange exchange) {
  const int k = thread_index();
  if (k < exchange.count)
    atomicOr(&exchange.is_edge[exchange.place_of[exchange.list[k]] / exchange.cluster_size], 1);
}

extern "C" __global__ void flag_clusters(const World world, const Exchange exchange) {
  const int cluster = thread_index();
  if (cluster >= exchange.count) return;
  const int size = exchange.cluster_size;
  exchange.flags[cluster] =
      exchange.is_edge[cluster] == exchange.wanted_edge && !are_ghosts(world, cluster * size, size)
          ? 1
          : 0;
}

extern "C" __global__ void compact(const World /*world*/, const Exchange exchange) {
  const int k = thread_index();
  if (k >= exchange.count) return;
  const int before = k > 0 ? exchange.flags[k - 1] : 0;
  if (exchange.flags[k] > before) exchange.list[before] = k;
}

// ---- Packing. Thread k copies the particle of entry k of the list into the message.

extern "C" __global__ void pack_migrants(const World world, const Exchange exchange) {
  const int k = thread_index();
  if (k >= exchange.count) return;
  const int id = exchange.list[k];
  const int i = exchange.place_of[id];
  const Particle particle = load(world.particles, i);
  const float4 rates = world.particles.rates[i];
  static_cast<Migrant*>(exchange.message)[k] = {exchange.ids[id],
                                                particle.position,
                                                particle.density_offset,
                                                particle.velocity,
                                                0,
                                                xyz(rates),
                                                rates.w};
}

extern "C" __global__ void remove_migrants(const World world, const Exchange exchange) {
  const int k = thread_index();
  if (k < exchange.count)
    store(world.particles, exchange.place_of[exchange.list[k]], padding_particle());
}

extern "C" __global__ void pack_states(const World world, const Exchange exchange) {
  const int k = thread_index();
  if (k >= exchange.count) return;
  const Particle particle = load(world.particles, exchange.place_of[exchange.list[k]]);
  static_cast<GhostState*>(exchange.message)[k] = {particle.position, particle.density_offset,
                                                   particle.velocity};
}

extern "C" __global__ void pack_density_rates(const World world, const Exchange exchange) {
  const int k = thread_index();
  if (k >= exchange.count) return;
  static_cast<float*>(exchange.message)[k] =
      world.spare.rates[exchange.place_of[exchange.list[k]]].w;
}

// ---- Unpacking. Entry k of the message is for the id first_ghost + k. The pressure and the
// midstep follow from what was sent, and computing them again is faster than sending them.

extern "C" __global__ void unpack_migrants(const World world, const Exchange exchange) {
  const int k = thread_index();
  if (k >= exchange.count) return;
  const Migrant from = static_cast<const Migrant*>(exchange.message)[k];
  const int i = exchange.place_of[world.slab.first_ghost + k];
  store(world.particles, i,
        {from.position, from.density_offset, from.velocity,
         pressure_term(world.physics, from.density_offset)});
  world.particles.rates[i] = with_w(from.acceleration, from.density_rate);
  exchange.ids[world.slab.first_ghost + k] = from.id;
}

extern "C" __global__ void unpack_states(const World world, const Exchange exchange) {
  const int k = thread_index();
  if (k >= exchange.count) return;
  const GhostState from = static_cast<const GhostState*>(exchange.message)[k];
  store(world.particles, exchange.place_of[world.slab.first_ghost + k],
        {from.position, from.density_offset, from.velocity,
         pressure_term(world.physics, from.density_offset)});
}

extern "C" __global__ void unpack_density_rates(const World world, const Exchange exchange) {
  const int k = thread_index();
  if (k >= exchange.count) return;
  const int i = exchange.place_of[world.slab.first_ghost + k];
  const float rate = static_cast<const float*>(exchange.message)[k];
  store_midstep(world, i, at_midstep(world, *world.clock, load(world.particles, i), rate));
}

// ---- Small answers for the host. A thread has one id.

// A histogram, from which the host places the cuts between the slabs.
extern "C" __global__ void count_along_axis(const World world, const Exchange exchange) {
  const int id = thread_index();
  if (id >= exchange.count) return;
  const float3 p = xyz(world.particles.position[exchange.place_of[id]]);
  if (is_removed(p)) return;
  const float from_start = coordinate(p, exchange.zone.axis) - exchange.zone.everywhere.low;
  const int bin = __float2int_rd(from_start * exchange.bins_per_metre);
  atomicAdd(static_cast<int*>(exchange.message) + min(max(bin, 0), exchange.bin_count - 1), 1);
}

// Which of the ids from first_id on are in use. An inlet needs the others.
extern "C" __global__ void count_ids(const World world, const Exchange exchange) {
  const int id = thread_index();
  if (id >= exchange.count || is_removed(xyz(world.particles.position[exchange.place_of[id]])))
    return;
  long long bin = exchange.ids[id] - exchange.first_id;
  if (bin < 0) bin += exchange.id_count;
  if (bin < exchange.bin_count) static_cast<int*>(exchange.message)[bin] = 1;
}

// A thread has one particle of the first layers of all inlets.
extern "C" __global__ void read_inlet_densities(const World world, const Exchange exchange) {
  const int k = thread_index();
  if (k >= exchange.count) return;
  const int wall = world.parts->inlets[0].first_layer[k];  // the other inlets' layers follow it
  static_cast<float*>(exchange.message)[k] = world.particles.position[wall].w;
}

}  // namespace spillway::kernels
