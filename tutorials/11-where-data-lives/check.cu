// The linker sends the calls that lesson.toml names through the counters here.
#include "check_copies.cuh"

namespace grading {

constexpr const char* kWaitHint =
    "The speed was read before it had been written. Mapped or pinned memory needs no cudaMemcpy(), "
    "but the host still needs the wait, because a launch is asynchronous. Call "
    "cudaDeviceSynchronize() before you read the speed.";

inline double host_bytes_for_kernels = 0;  // the size of the mapped arrays
inline int late_allocations = 0;
inline std::vector<float> shown;
inline const float4* first_drop = nullptr;
inline std::vector<float> first_drop_when_shown;  // its z

inline void count_allocation(size_t mapped_bytes) {
  late_allocations += shown.empty() ? 0 : 1;
  host_bytes_for_kernels += mapped_bytes;
}

// NOLINTBEGIN(readability-identifier-naming): the names end in CUDA's
COUNT(cudaMalloc, count_allocation(0), (void** memory, size_t bytes), (memory, bytes))
COUNT(cudaHostAlloc, count_allocation(bytes), (void** memory, size_t bytes, unsigned flags),
      (memory, bytes, flags))
COUNT(cudaMallocHost, count_allocation(bytes), (void** memory, size_t bytes), (memory, bytes))
// Managed memory moves to the host when the host reads it, so its size counts as one copy.
COUNT(cudaMallocManaged, (count_allocation(0), bytes_copied += bytes),
      (void** memory, size_t bytes, unsigned flags), (memory, bytes, flags))
// NOLINTEND(readability-identifier-naming)

inline void show(float speed) {
  end_if_bug_was_found();
  shown.push_back(speed);
  float4 drop = {};
  check(real_cudaMemcpy(&drop, first_drop, sizeof drop, cudaMemcpyDeviceToHost));
  first_drop_when_shown.push_back(drop.z);
  delay_next_launch();
}

inline void check_speeds(std::vector<float4> expected) {
  double worst = 0;
  int out_of_turn = 0;
  for (size_t step = 0; step < shown.size(); ++step) {
    for (float4& v : expected) v.z -= 9.81F * 0.01F;
    keep_worst(worst, shown[step] / top_speed_of(expected) - 1);
    out_of_turn += std::abs(first_drop_when_shown[step] - expected[0].z) < 1e-3F ? 0 : 1;
  }
  if (!at_most("calls of show() before or after their turn", out_of_turn, 0,
               "Each step lets the drops fall once, as fall() does, and stores their velocities. "
               "Call show() after that, and before the next step."))
    return;
  const char* hint =
      "Each speed must be the top speed of all the drops, after the step just taken. Launch "
      "find_top_speed<<<1, kThreads>>> after fall(), and read its result after that. A kernel of "
      "your own must include the drops of all blocks.";
  if (shown[1] == shown[0])
    hint =
        "The speed shown is an old one. Find the top speed and bring it to the host in every step. "
        "If you use atomicMax(), set the maximum back to zero before each step.";
  if (shown[0] == 0)
    hint =
        "The speed shown is zero. In every step, launch find_top_speed() after fall(), and then "
        "bring its result to the host.";
  if (shown[0] > 1e6F)
    hint =
        "The speed shown looks like the bits of a float, read as an integer. Copy its 4 bytes into "
        "a float. A cast does not do that.";
  // The virtual GPU would have reported a missing wait.
  if (!kIsVirtual && (shown[0] == 0 || shown[1] == shown[0])) hint = kWaitHint;
  at_most("error in the speeds shown", worst, 1e-5, hint);
}

// The counters mean something only if every drop has fallen, and if they saw the result cross.
inline void check_fused(const std::vector<float4>& at_start, const std::vector<float4>& at_end,
                        double bus_bytes) {
  level("fused");
  double worst = 0;
  for (int i = 0; i < kDrops; ++i) {
    keep_worst(worst, at_end[i].x - at_start[i].x);
    keep_worst(worst, at_end[i].y - at_start[i].y);
    keep_worst(worst, at_end[i].z - (at_start[i].z - 9.81 * 0.01 * shown.size()));
  }
  at_most("error in the velocities after the last step", worst, 1e-4,
          "Every drop must fall in every step, as in fall(), and its velocity must be stored.");
  if (!kIsVirtual) return;
  at_most("results made by atomics in mapped memory",
          bus_bytes == 0 && host_bytes_for_kernels > 0 ? 1 : 0, 0,
          "Each atomic operation on mapped memory crosses the bus. Find the maximum in device "
          "memory, and move it to the host once.");
}

inline void grade() {
  if (!gpu_for("the speeds shown, and the bytes that cross the bus")) return;
  advise("read_before_sync", "", kWaitHint);
  advise("too_slow", "",
         "If find_top_speed() is launched with many blocks, each of them searches all the drops. "
         "Launch it with one block of kThreads.");
  advise("uninitialised", "'best'", "find_top_speed() takes one block of kThreads threads.");
  advise("out_of_bounds", "'best'", "find_top_speed() takes one block of kThreads threads.");
  constexpr int kSteps = 8;
  const std::vector<float4> at_start = random_points(kDrops);
  const DeviceArray<float4> velocity(at_start);
  name_array(velocity.get(), "velocity");
  first_drop = velocity.get();
  bytes_copied = 0;
  if (!counted("steps", [&] { rain(velocity, kSteps, show); }) ||
      !at_most("calls of show() too many or too few", std::abs(1.0 * shown.size() - kSteps), 0,
               "Call show() once after every step."))
    return;

  check_speeds(at_start);
  // A card does not count what kernels move across the bus, so there an array's size stands for it.
  const double by_kernels = kIsVirtual ? spillway_bus_bytes() : host_bytes_for_kernels;
  if (!has_passed_virtual)
    at_most(
        "bytes across the bus in a step", (bytes_copied + by_kernels) / kSteps, 64,
        by_kernels > bytes_copied
            ? "Each load and store of mapped memory crosses the bus. Keep everything else in "
              "device memory, and let one thread write the top speed."
            : "Many values cross the bus, but the host needs only one: to_host() copies its whole "
              "array. Let find_top_speed() find the number on the device, and move only that.");
  at_most("allocations after the first step", late_allocations, 0,
          "Allocating is slow, and freeing waits for the GPU. Allocate once, before the loop.");
  const double bus_bytes = bytes_copied + by_kernels;
  if (!has_failed) check_fused(at_start, velocity.to_host(), bus_bytes);
}

}  // namespace grading
