// Cooperative groups: the grid, a block, and groups of lanes within a warp.
#pragma once

#define SPILLWAY_GROUP __device__ __inline__ __attribute__((always_inline, nodebug))

// The runtime sets all of this before each launch.
extern "C" {
__device__ struct {
  unsigned long long is_cooperative, arrivals;
} spillway_grid_barrier;
}

namespace cooperative_groups {

// A whole block, or some lanes of one warp.
class thread_group {
 public:
  SPILLWAY_GROUP thread_group(unsigned size, unsigned rank, unsigned lanes)
      : size_(size), rank_(rank), lanes_(lanes) {}

  SPILLWAY_GROUP unsigned size() const { return size_; }
  SPILLWAY_GROUP unsigned num_threads() const { return size_; }
  SPILLWAY_GROUP unsigned thread_rank() const { return rank_; }
  SPILLWAY_GROUP void sync() const { lanes_ == 0 ? __syncthreads() : __syncwarp(lanes_); }
  SPILLWAY_GROUP unsigned lanes() const { return lanes_; }  // not part of CUDA

 protected:
  unsigned size_;
  unsigned rank_;
  unsigned lanes_;  // zero for a block
};

class thread_block : public thread_group {
 public:
  SPILLWAY_GROUP thread_block()
      : thread_group(blockDim.x * blockDim.y * blockDim.z,
                     (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, 0) {}

  static SPILLWAY_GROUP void sync() { __syncthreads(); }
  static SPILLWAY_GROUP dim3 group_index() { return blockIdx; }
  static SPILLWAY_GROUP dim3 thread_index() { return threadIdx; }
  static SPILLWAY_GROUP dim3 group_dim() { return blockDim; }
  static SPILLWAY_GROUP dim3 dim_threads() { return blockDim; }
};
SPILLWAY_GROUP thread_block this_thread_block() { return {}; }

SPILLWAY_GROUP thread_group tiled_partition(const thread_group& parent, unsigned size) {
  const unsigned first_lane = this_thread_block().thread_rank() % 32 / size * size;
  return {size, parent.thread_rank() % size, 0xffffffffU >> (32 - size) << first_lane};
}

// What a tile and a coalesced group have in common. The name is not CUDA's.
class lane_group : public thread_group {
 public:
  SPILLWAY_GROUP explicit lane_group(const thread_group& group) : thread_group(group) {}

  SPILLWAY_GROUP int any(int predicate) const { return __any_sync(lanes_, predicate); }
  SPILLWAY_GROUP int all(int predicate) const { return __all_sync(lanes_, predicate); }
};

// Any set of lanes. Their ranks count from the lowest lane.
class coalesced_group : public lane_group {
 public:
  SPILLWAY_GROUP explicit coalesced_group(unsigned lanes)
      : lane_group(thread_group(__popc(lanes), __popc(lanes & __nvvm_read_ptx_sreg_lanemask_lt()),
                                lanes)) {}

  // A rank outside the group gives the thread's own value.
  template <class T>
  SPILLWAY_GROUP T shfl(T value, unsigned rank) const {
    unsigned rest = lanes_;
    for (unsigned k = rank < size_ ? rank : rank_; k > 0; --k) rest &= rest - 1;
    return __shfl_sync(lanes_, value, __ffs(rest) - 1);
  }
  template <class T>
  SPILLWAY_GROUP T shfl_up(T value, int delta) const {
    return shfl(value, rank_ - delta);
  }
  template <class T>
  SPILLWAY_GROUP T shfl_down(T value, int delta) const {
    return shfl(value, rank_ + delta);
  }
  SPILLWAY_GROUP unsigned ballot(int predicate) const {
    return __reduce_or_sync(lanes_, predicate ? 1U << rank_ : 0U);
  }
};
SPILLWAY_GROUP coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
template <class Label>
SPILLWAY_GROUP coalesced_group labeled_partition(const lane_group& parent, Label label) {
  return coalesced_group(__match_any_sync(parent.lanes(), label));
}
SPILLWAY_GROUP coalesced_group binary_partition(const lane_group& parent, bool predicate) {
  return labeled_partition(parent, static_cast<int>(predicate));
}
// These parts would not be consecutive lanes, and the virtual GPU does not have them.
__device__ coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) = delete;

template <unsigned kSize, class Parent = void>
class thread_block_tile : public lane_group {
  static_assert(kSize <= 32, "The virtual GPU has tiles of at most 32 threads.");

 public:
  SPILLWAY_GROUP explicit thread_block_tile(const thread_group& parent)
      : lane_group(tiled_partition(parent, kSize)),
        number_(parent.thread_rank() / kSize),
        count_((parent.size() + kSize - 1) / kSize) {}

  static constexpr SPILLWAY_GROUP unsigned size() { return kSize; }
  static constexpr SPILLWAY_GROUP unsigned num_threads() { return kSize; }
  SPILLWAY_GROUP unsigned meta_group_rank() const { return number_; }
  SPILLWAY_GROUP unsigned meta_group_size() const { return count_; }
  template <class T>
  SPILLWAY_GROUP T shfl(T value, int rank) const {
    return __shfl_sync(lanes_, value, rank, kSize);
  }
  template <class T>
  SPILLWAY_GROUP T shfl_up(T value, int delta) const {
    return __shfl_up_sync(lanes_, value, delta, kSize);
  }
  template <class T>
  SPILLWAY_GROUP T shfl_down(T value, int delta) const {
    return __shfl_down_sync(lanes_, value, delta, kSize);
  }
  template <class T>
  SPILLWAY_GROUP T shfl_xor(T value, int bits) const {
    return __shfl_xor_sync(lanes_, value, bits, kSize);
  }
  SPILLWAY_GROUP unsigned ballot(int predicate) const {
    return __ballot_sync(lanes_, predicate) >> (__ffs(lanes_) - 1);
  }

 private:
  unsigned number_;
  unsigned count_;
};
template <unsigned kSize>
SPILLWAY_GROUP thread_block_tile<kSize> tiled_partition(const thread_group& parent) {
  return thread_block_tile<kSize>(parent);
}

struct grid_group {
  static SPILLWAY_GROUP unsigned long long num_blocks() {
    return 1ULL * gridDim.x * gridDim.y * gridDim.z;
  }
  static SPILLWAY_GROUP unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static SPILLWAY_GROUP unsigned long long size() {
    return num_blocks() * this_thread_block().size();
  }
  static SPILLWAY_GROUP unsigned long long num_threads() { return size(); }
  static SPILLWAY_GROUP unsigned long long thread_rank() {
    return block_rank() * this_thread_block().size() + this_thread_block().thread_rank();
  }
  static SPILLWAY_GROUP dim3 group_dim() { return gridDim; }
  static SPILLWAY_GROUP dim3 dim_blocks() { return gridDim; }
  static SPILLWAY_GROUP dim3 block_index() { return blockIdx; }
  static SPILLWAY_GROUP bool is_valid() { return spillway_grid_barrier.is_cooperative != 0; }

  // One thread of each block counts the block's arrival, and waits until all blocks have arrived.
  static SPILLWAY_GROUP void sync() {
    if (!is_valid())
      __assert_fail("the launch uses cudaLaunchCooperativeKernel(), which a grid's sync() needs",
                    "", 0, "");
    __syncthreads();
    if (this_thread_block().thread_rank() == 0) {
      __threadfence();
      const unsigned long long barrier =
          atomicAdd(&spillway_grid_barrier.arrivals, 1) / num_blocks();
      const volatile unsigned long long& arrivals = spillway_grid_barrier.arrivals;
      while (arrivals < (barrier + 1) * num_blocks()) {
      }
    }
    __syncthreads();
  }
};
SPILLWAY_GROUP grid_group this_grid() { return {}; }

template <class Group>
SPILLWAY_GROUP void sync(const Group& group) {
  group.sync();
}

template <class T>
struct plus {
  SPILLWAY_GROUP T operator()(T a, T b) const { return a + b; }
};
template <class T>
struct less {
  SPILLWAY_GROUP T operator()(T a, T b) const { return b < a ? b : a; }
};
template <class T>
struct greater {
  SPILLWAY_GROUP T operator()(T a, T b) const { return a < b ? b : a; }
};
template <class T>
struct bit_and {
  SPILLWAY_GROUP T operator()(T a, T b) const { return a & b; }
};
template <class T>
struct bit_or {
  SPILLWAY_GROUP T operator()(T a, T b) const { return a | b; }
};
template <class T>
struct bit_xor {
  SPILLWAY_GROUP T operator()(T a, T b) const { return a ^ b; }
};

template <unsigned kSize, class T, class Operation>
SPILLWAY_GROUP T reduce(const thread_block_tile<kSize>& tile, T value, Operation operation) {
  for (int distance = kSize / 2; distance > 0; distance /= 2)
    value = operation(value, tile.shfl_xor(value, distance));
  return value;
}

template <class Group, class T, class Operation = plus<T>>
SPILLWAY_GROUP T inclusive_scan(const Group& group, T value, Operation operation = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T before = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = operation(value, before);
  }
  return value;
}
template <class Group, class T, class Operation = plus<T>>
SPILLWAY_GROUP T exclusive_scan(const Group& group, T value, Operation operation = {}) {
  const T before = group.shfl_up(inclusive_scan(group, value, operation), 1);
  return group.thread_rank() > 0 ? before : T{};
}
template <class T, class Operation>
SPILLWAY_GROUP T reduce(const coalesced_group& group, T value, Operation operation) {
  return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

}  // namespace cooperative_groups

#undef SPILLWAY_GROUP
