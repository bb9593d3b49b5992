// Rung 6: packed lists. The lists of rung 5 take about seven times as much memory as the particles.
// But the particles are sorted, so most neighbours are only a few places after the one before. Here
// one word holds an index, and a small offset to a second neighbour (packed_format.cuh).
//
// Unpacking costs about two instructions for each neighbour. A cluster has four particles instead
// of two, so more pairs share that cost, and there are half as many lists. The kernel that builds
// the lists is in packed_build.cu.
#include "cap.cuh"
#include "clusters.cuh"
#include "neighbors.cuh"
#include "packed_format.cuh"

namespace spillway::kernels {

// A list consists of chunks. From each chunk, a lane loads two words, as a uint2.
struct PackedList {
  static constexpr int kSize = kPackedClusterSize;
  static constexpr int kLanes = kPackedClusterLanes;

  __device__ static int first_wall_cluster(const World& world) {
    return packed_clusters_for(world.fluid_particles().size());
  }

  template <class Sum, class Use>
  __device__ static void for_each_neighbor(const World& world, uint2 span, int lane, Use use) {
    constexpr int kChunks = (Sum::kBatch + 3) / 4;  // in a batch
    const uint2* list =
        reinterpret_cast<const uint2*>(world.lists.entries) + static_cast<size_t>(span.x) * kLanes;
    const int pad = world.all_particles().end;  // the index of the padding particle

    // The list comes from DRAM. To hide that latency, the lanes first prefetch all of it into the
    // L2 cache, 128 bytes at a time. Each chunk is then loaded one iteration before its use.
#pragma unroll 1
    for (unsigned at = (lane + 1) * 16; at < span.y * kLanes; at += kLanes * 16)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(list + at));
    const auto read_chunk = [&](unsigned chunk) {
      return chunk < span.y ? __ldcs(list + (chunk * kLanes + lane))
                            : uint2{packed_word(pad, 0), packed_word(pad, 0)};
    };

    uint2 next = read_chunk(0);
    for (unsigned chunk = 0; chunk < span.y;) {
      uint2 words;
      const auto fetch = [&](int k) {
        if (k % 4 == 0) {
          words = next;
          next = read_chunk(++chunk);
        }
        const unsigned word = k % 4 < 2 ? words.x : words.y;
        return FromArrays<Sum>{world}(k % 2 == 0 ? first_of(word) : second_of(word, pad));
      };
      in_one_batch<4 * kChunks, (Sum::kBatch > 1)>(fetch, use);
    }
  }
};

extern "C" __global__ void REGISTER_CAP wall_pressure_packed(const World world) {
  sum_over_list<WallSum<Stage::kStart>, PackedList>(world);
}

extern "C" __global__ void REGISTER_CAP forces_packed(const World world) {
  sum_over_list<ForceSum, PackedList>(world);
}

extern "C" __global__ void REGISTER_CAP midstep_walls_packed(const World world) {
  sum_over_list<WallSum<Stage::kMidstep>, PackedList>(world);
}

extern "C" __global__ void REGISTER_CAP pressure_force_packed(const World world) {
  sum_over_list<PressureSum, PackedList>(world);
}

}  // namespace spillway::kernels
