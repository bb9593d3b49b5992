// The kernels with which ../virtual_gpu_benchmark.py measures the speed of the virtual GPU.
// The warp instructions that it counts for a kernel, over the seconds printed here, are its speed.
#include <chrono>
#include <cstdio>

constexpr int kBodies = 4096;
constexpr int kSide = 384;
constexpr int kTile = 16;
constexpr int kLength = 1 << 22;

// Mostly arithmetic.
__global__ void attract(const float4* bodies, float4* forces) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 self = bodies[i];
  float4 force = {};
  for (int j = 0; j < kBodies; ++j) {
    const float4 other = bodies[j];
    const float3 r = {other.x - self.x, other.y - self.y, other.z - self.z};
    const float inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + 0.01F);
    const float strength = other.w * inverse * inverse * inverse;
    force = {force.x + strength * r.x, force.y + strength * r.y, force.z + strength * r.z, 0};
  }
  forces[i] = force;
}

// Mostly shared memory.
__global__ void multiply(const float* in, float* out) {
  __shared__ float left[kTile][kTile];
  __shared__ float right[kTile][kTile];
  const unsigned row = blockIdx.y * kTile + threadIdx.y;
  const unsigned column = blockIdx.x * kTile + threadIdx.x;
  float sum = 0;
  for (unsigned first = 0; first < kSide; first += kTile) {
    left[threadIdx.y][threadIdx.x] = in[row * kSide + first + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = in[(first + threadIdx.y) * kSide + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  out[row * kSide + column] = sum;
}

// Mostly global memory, and very short threads.
__global__ void add(const float* in, float* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < kLength) out[i] = in[i] + 1;
}

template <class T>
void time_kernel(const char* name, void (*kernel)(const T*, T*), dim3 grid, dim3 block) {
  T* in = nullptr;
  T* out = nullptr;
  cudaMalloc(&in, kLength * sizeof(float));
  cudaMalloc(&out, kLength * sizeof(float));
  cudaMemset(in, 0, kLength * sizeof(float));
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  kernel<<<grid, block>>>(in, out);
  cudaDeviceSynchronize();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  std::printf("%s %.6f s\n", name, time.count());
  cudaFree(in);
  cudaFree(out);
}

int main() {
  for (int repeat = 0; repeat < 5; ++repeat) {
    time_kernel("attract", attract, kBodies / 128, 128);
    time_kernel("multiply", multiply, {kSide / kTile, kSide / kTile}, {kTile, kTile});
    time_kernel("add", add, kLength / 256, 256);
  }
}
