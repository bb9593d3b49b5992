// Kernels with known patterns of access to memory. Each is launched once, as one warp. The manual
// compares the virtual GPU's counters for them with Nsight Compute's.
#include <cstdio>

template <class T, int kStride, int kOffset = 0>
__global__ void global_stride(const T* in, T* out) {
  const unsigned index = threadIdx.x * kStride;
  out[index] = in[index + kOffset];
}

__global__ void global_divergent(const float* in, float* out) {
  if (threadIdx.x % 3 == 0) out[threadIdx.x] = in[(threadIdx.x * 37) % 101];
}

// Lane i reads element (i / kGroup) * kStride % kWrap. `zero` hides the index from the compiler.
template <class T, int kStride, int kGroup = 1, int kWrap = 1056>
__global__ void shared_stride(const T* in, T* out, unsigned zero) {
  __shared__ T tile[1056];
  const unsigned index = threadIdx.x / kGroup * kStride % kWrap;
  if (threadIdx.x % kGroup == 0 && threadIdx.x / kGroup * kStride < kWrap)
    tile[index] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[index + zero];
}

// Of a float4 that is copied, the card loads all members if three are used, and else only the used
// ones.
__global__ void global_two_members(const float4* in, float4* out) {
  const float4 value = in[threadIdx.x];
  out[threadIdx.x].x = value.x + value.z;
}

__global__ void global_three_members(const float4* in, float4* out) {
  const float4 value = in[threadIdx.x];
  if (value.x == 0) out[threadIdx.x].x = value.y + value.z;
}

__global__ void shared_one_member(const float4* in, float4* out) {
  __shared__ float4 tile[32];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  const float4 value = tile[threadIdx.x / 32];
  out[threadIdx.x].x = value.w;
}

template <class T, class... More>
void launch(void (*kernel)(const T*, T*, More...), void* in, void* out) {
  kernel<<<1, 32>>>(static_cast<const T*>(in), static_cast<T*>(out), More{}...);
}

int main() {
  void* in = nullptr;
  void* out = nullptr;
  cudaMalloc(&in, 1 << 16);
  cudaMalloc(&out, 1 << 16);
  cudaMemset(in, 0, 1 << 16);
  launch(global_stride<float, 1>, in, out);
  launch(global_stride<float, 1, 1>, in, out);
  launch(global_stride<float, 2>, in, out);
  launch(global_stride<float, 8>, in, out);
  launch(global_stride<float, 33>, in, out);
  launch(global_stride<char, 1>, in, out);
  launch(global_stride<double, 1>, in, out);
  launch(global_stride<float3, 1>, in, out);
  launch(global_stride<float4, 1>, in, out);
  launch(global_stride<float4, 2>, in, out);
  launch(global_divergent, in, out);
  launch(shared_stride<float, 1>, in, out);
  launch(shared_stride<float, 2>, in, out);
  launch(shared_stride<float, 32>, in, out);
  launch(shared_stride<float, 33>, in, out);
  launch(shared_stride<float, 1, 32>, in, out);
  launch(shared_stride<char, 1>, in, out);
  launch(shared_stride<double, 1>, in, out);
  launch(shared_stride<double, 2>, in, out);
  launch(shared_stride<double, 1, 2>, in, out);
  launch(shared_stride<double, 1, 32>, in, out);
  launch(shared_stride<double, 1, 1, 16>, in, out);
  launch(shared_stride<float4, 1>, in, out);
  launch(shared_stride<float4, 2>, in, out);
  launch(shared_stride<float4, 1, 2>, in, out);
  launch(shared_stride<float4, 1, 4>, in, out);
  launch(shared_stride<float4, 1, 32>, in, out);
  launch(shared_stride<float4, 1, 1, 8>, in, out);
  launch(global_two_members, in, out);
  launch(global_three_members, in, out);
  launch(shared_one_member, in, out);
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
