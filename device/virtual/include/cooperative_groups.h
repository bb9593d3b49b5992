// Cooperative groups: a block, tiles of it within a warp, and a grid that cannot synchronise.
#pragma once

#define SPILLWAY_GROUP __device__ __inline__ __attribute__((always_inline, nodebug))

namespace cooperative_groups {

// A whole block, or consecutive lanes of one warp.
class thread_group {
 public:
  SPILLWAY_GROUP thread_group(unsigned size, unsigned rank, unsigned lanes)
      : size_(size), rank_(rank), lanes_(lanes) {}

  SPILLWAY_GROUP unsigned size() const { return size_; }
  SPILLWAY_GROUP unsigned num_threads() const { return size_; }
  SPILLWAY_GROUP unsigned thread_rank() const { return rank_; }
  SPILLWAY_GROUP void sync() const { lanes_ == 0 ? __syncthreads() : __syncwarp(lanes_); }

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

template <unsigned kSize, class Parent = void>
class thread_block_tile : public thread_group {
  static_assert(kSize <= 32, "The virtual GPU has tiles of at most 32 threads.");

 public:
  SPILLWAY_GROUP explicit thread_block_tile(const thread_group& parent)
      : thread_group(tiled_partition(parent, kSize)),
        number_(parent.thread_rank() / kSize),
        count_((parent.size() + kSize - 1) / kSize) {}

  static constexpr SPILLWAY_GROUP unsigned size() { return kSize; }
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
  SPILLWAY_GROUP int any(int predicate) const { return __any_sync(lanes_, predicate); }
  SPILLWAY_GROUP int all(int predicate) const { return __all_sync(lanes_, predicate); }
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

template <unsigned kSize, class T, class Operation>
SPILLWAY_GROUP T reduce(const thread_block_tile<kSize>& tile, T value, Operation operation) {
  for (int distance = kSize / 2; distance > 0; distance /= 2)
    value = operation(value, tile.shfl_xor(value, distance));
  return value;
}

}  // namespace cooperative_groups

#undef SPILLWAY_GROUP
