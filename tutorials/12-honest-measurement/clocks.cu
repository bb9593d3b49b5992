// One kernel, and five answers to the question of how long it takes.
#include <chrono>

#include "course.cuh"

constexpr int kCount = 64 << 20;

__global__ void scale(float4* data, long long* cycles) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const long long start = clock64();
  const float4 v = data[i];
  data[i] = {v.x * 0.5F, v.y * 0.5F, v.z * 0.5F, v.w * 0.5F};
  if (i == kCount / 2) *cycles = clock64() - start;
}

template <class Work>
double host_ms(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

int main() {
  const double start_up = host_ms([] { check(cudaFree(nullptr)); });
  const DeviceArray<float4> data(kCount);
  const DeviceArray<float4> other(kCount);
  const DeviceArray<long long> cycles(1);
  check(cudaMemset(data.get(), 0x7e, data.bytes()));
  check(cudaDeviceSynchronize());
  const auto launch = [&] { scale<<<kCount / 256, 256>>>(data.get(), cycles.get()); };
  const auto launch_and_wait = [&] {
    launch();
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  };

  std::printf("the first CUDA call         %9.3f ms\n", start_up);
  std::printf("host clock, first launch    %9.3f ms\n", host_ms(launch_and_wait));
  std::printf("host clock, with a wait     %9.3f ms\n", host_ms(launch_and_wait));
  std::printf("host clock, without a wait  %9.3f ms\n", host_ms(launch));
  std::printf("events, median of nine      %9.3f ms\n", median_ms(launch));
  std::printf("clock64, in one thread      %9lld cycles\n", cycles.to_host()[0]);
  std::printf("the floor: a plain copy     %9.3f ms\n", median_ms([&] {
                check(cudaMemcpy(other.get(), data.get(), data.bytes(), cudaMemcpyDeviceToDevice));
              }));
}
