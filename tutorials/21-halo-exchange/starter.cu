// Lesson 21: exchange a halo, so that several ranks find the same densities as one.
#include "slab.cuh"

// TODO: copy each own particle with from <= x < to into slab.message, and count them in
// *slab.counter. Their order does not matter.
__global__ void pack([[maybe_unused]] Slab slab, [[maybe_unused]] float from,
                     [[maybe_unused]] float to) {}

// Every rank runs this before any rank runs finish_exchange(). No message has arrived yet.
// TODO: for each side, pack the particles that the rank on that side needs, and send() them.
void start_exchange([[maybe_unused]] const Slab& slab) {}

// TODO: receive() the ghosts from both sides, after the own particles in the array, and use them in
// the sums.
void finish_exchange(const Slab& slab) { find_densities(slab, 0, slab.low, slab.high); }

#include "main.cuh"
