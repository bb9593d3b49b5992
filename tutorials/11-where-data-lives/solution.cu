// Lesson 11, worked: the drops stay on the GPU, and one float a step crosses the bus.
#include "rain.cuh"

void rain(const DeviceArray<float4>& velocity, int steps, void (*show)(float)) {
  const MappedArray<float> top(1);  // pinning is slow, so it is done once
  for (int step = 0; step < steps; ++step) {
    fall<<<kDrops / kThreads, kThreads>>>(velocity.get());
    find_top_speed<<<1, kThreads>>>(velocity.get(), top.get());
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());  // no copy is left to do the waiting
    show(*top.get());
  }
}

int main() {
  const DeviceArray<float4> velocity(random_points(kDrops));
  std::printf("%.2f ms a step\n", median_ms([&] { rain(velocity, 10, [](float) {}); }) / 10);
}
