// Lesson 11: the results are right, but the GPU is nearly always idle. Find the hidden copy.
#include "rain.cuh"

// Takes `steps` steps. After each it hands the top speed to show(), before it takes the next.
void rain(const DeviceArray<float4>& velocity, int steps, void (*show)(float)) {
  for (int step = 0; step < steps; ++step) {
    fall<<<kDrops / kThreads, kThreads>>>(velocity.get());
    check(cudaGetLastError());
    show(top_speed_of(velocity.to_host()));
  }
}

int main() {
  const DeviceArray<float4> velocity(random_points(kDrops));
  std::printf("%.2f ms a step\n", median_ms([&] { rain(velocity, 10, [](float) {}); }) / 10);
}
