// Several ranks in one program. Each has its own arrays on the GPU, and learns of the other ranks'
// particles only through send() and receive(). Those two stand in for MPI.
#pragma once

#include <deque>

#include "course.cuh"

// The tank is 1 long and 0.25 high. Two particles are neighbours if they are closer than this.
constexpr float kSupport = 0.03F;

enum Side : char { kLeft, kRight };

struct Slab {
  int rank;
  int ranks;
  float low;  // its particles have low <= x < high
  float high;
  int own_count;
  // These four are in the GPU's memory.
  float2* particles;  // the own ones, and after them room for all ghosts
  float* densities;   // one for each own particle
  float2* message;    // room for own_count particles
  int* counter;
};

// What is on its way to each rank, from its left and from its right.
inline std::vector<float2> mailboxes[16][2];
inline int particles_sent = 0;
inline bool has_computed[16];  // these two are for the check
inline int late_sends = 0;

// Sends particles from the GPU's memory to the adjacent rank on that side, if there is one. The
// message is copied at once, so you may then use its array again. Send at most one message to each
// side.
inline void send(const Slab& slab, Side side, const float2* message, int count) {
  const int other = side == kLeft ? slab.rank - 1 : slab.rank + 1;
  if (other < 0 || other == slab.ranks) return;
  std::vector<float2>& mailbox = mailboxes[other][side == kLeft ? kRight : kLeft];
  mailbox.resize(count);
  check(cudaMemcpy(mailbox.data(), message, count * sizeof(float2), cudaMemcpyDeviceToHost));
  particles_sent += count;
  late_sends += has_computed[slab.rank] ? 1 : 0;
}

// Copies the message from that side into the GPU's memory, and returns how many particles it has.
inline int receive(const Slab& slab, Side side, float2* to) {
  const std::vector<float2>& mailbox = mailboxes[slab.rank][side];
  check(cudaMemcpy(to, mailbox.data(), mailbox.size() * sizeof(float2), cudaMemcpyHostToDevice));
  return static_cast<int>(mailbox.size());
}

__host__ __device__ inline float weight(float2 a, float2 b) {
  const float distance_squared = (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
  const float u = fmaxf(1 - distance_squared / (kSupport * kSupport), 0.0F);
  return u * u;
}

__device__ int densities_summed = 0;

__global__ void sum_densities(Slab slab, int ghost_count, float from, float to) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= slab.own_count || slab.particles[i].x < from || slab.particles[i].x >= to) return;
  float sum = 0;
  for (int j = 0; j < slab.own_count + ghost_count; ++j)
    sum += weight(slab.particles[i], slab.particles[j]);
  slab.densities[i] = sum;
  atomicAdd(&densities_summed, 1);
}

// Finds the densities of the own particles with from <= x < to. Their neighbours are the own
// particles, and the first `ghost_count` after those in the array.
inline void find_densities(const Slab& slab, int ghost_count, float from, float to) {
  if (slab.own_count == 0) return;
  has_computed[slab.rank] = true;
  sum_densities<<<(slab.own_count + 127) / 128, 128>>>(slab, ghost_count, from, to);
}

// Gives each rank the particles between two of the faces, and holds the ranks' memory.
class Tank {
 public:
  Tank(const std::vector<float2>& all, const std::vector<float>& faces) : all_(all) {
    const int ranks = static_cast<int>(faces.size()) - 1;
    for (int rank = 0; rank < ranks; ++rank) {
      std::vector<float2> own;
      for (const float2 p : all)
        if (p.x >= faces[rank] && p.x < faces[rank + 1]) own.push_back(p);
      const int count = static_cast<int>(own.size());
      own_.push_back(own);
      // The room for ghosts holds old values, as it would after an earlier step.
      own.resize(2 * all.size(), {faces[rank], 0.1F});
      const size_t room = std::max(count, 1);
      slabs.push_back({rank, ranks, faces[rank], faces[rank + 1], count,
                       particles_.emplace_back(own).get(),
                       densities_.emplace_back(std::vector<float>(room, NAN)).get(),
                       messages_.emplace_back(room).get(), counters_.emplace_back(1).get()});
      mailboxes[rank][kLeft] = mailboxes[rank][kRight] = {};
      has_computed[rank] = false;
    }
    particles_sent = late_sends = 0;
  }

  // Calls visit(slab, particle, error) for each own particle. The error is that of its density,
  // relative to the density that one rank with all particles would find.
  template <class Visit>
  void for_each_error(Visit visit) const {
    for (const Slab& slab : slabs) {
      const std::vector<float2>& own = own_[slab.rank];
      const std::vector<float> found = densities_[slab.rank].to_host();
      for (int i = 0; i < slab.own_count; ++i) {
        double right = 0;
        for (const float2 other : all_) right += weight(own[i], other);
        visit(slab, own[i], std::abs(found[i] / right - 1));
      }
    }
  }

  [[nodiscard]] bool has_lost_particles() const {
    const auto same = [](float2 a, float2 b) { return a.x == b.x && a.y == b.y; };
    return std::any_of(slabs.begin(), slabs.end(), [&](const Slab& slab) {
      const std::vector<float2>& own = own_[slab.rank];
      return !std::equal(own.begin(), own.end(), particles_[slab.rank].to_host().begin(), same);
    });
  }

  std::vector<Slab> slabs;

 private:
  std::vector<float2> all_;
  std::vector<std::vector<float2>> own_;
  std::deque<DeviceArray<float2>> particles_;
  std::deque<DeviceArray<float>> densities_;
  std::deque<DeviceArray<float2>> messages_;
  std::deque<DeviceArray<int>> counters_;
};

// At random places, with x from 0 up to `length`.
inline std::vector<float2> random_water(int count, float length = 1) {
  std::vector<float2> water(count);
  for (float2& p : water) p = {length * random_fraction(), 0.25F * random_fraction()};
  return water;
}
