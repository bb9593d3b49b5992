// What the lessons' programs share: an error check, owners for memory, a timer and random numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

// Nearly every CUDA call returns an error code. This ends the program at the first bad one.
inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  const bool no_gpu = error == cudaErrorNoDevice || error == cudaErrorInsufficientDriver;
  std::fflush(stdout);
  std::fprintf(stderr, "%s%s\n", no_gpu ? "No usable GPU, so the rest did not run: " : "",
               cudaGetErrorName(error));
  std::exit(no_gpu ? 4 : 3);
}

// An array in the GPU's memory. The host cannot read through get(); only kernels can.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t count) : count_(count) {
    check(cudaMalloc(&data_, bytes()));
    check(cudaMemset(data_, 0, bytes()));
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    check(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  [[nodiscard]] T* get() const { return data_; }
  [[nodiscard]] size_t bytes() const { return count_ * sizeof(T); }
  // The copy waits for the kernels that were launched before it.
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(count_);
    check(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t count_;
};

// An array in the host's memory, pinned and mapped: get() works on the host and in kernels.
template <class T>
class MappedArray {
 public:
  explicit MappedArray(size_t count) {
    check(cudaHostAlloc(&data_, count * sizeof(T), cudaHostAllocMapped));
    std::fill_n(data_, count, T{});
  }
  MappedArray(const MappedArray&) = delete;
  MappedArray& operator=(const MappedArray&) = delete;
  ~MappedArray() { cudaFreeHost(data_); }

  [[nodiscard]] T* get() const { return data_; }

 private:
  T* data_ = nullptr;
};

// A mark in the GPU's queue of work. The GPU notes the time at which it gets there.
class Event {
 public:
  Event() { check(cudaEventCreate(&event_)); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { cudaEventDestroy(event_); }

  void record() const { check(cudaEventRecord(event_)); }
  [[nodiscard]] float ms_since(const Event& start) const {
    float ms = 0;
    check(cudaEventSynchronize(event_));
    check(cudaEventElapsedTime(&ms, start.event_, event_));
    return ms;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

// The GPU's time for the work that `launch` queues: the median of nine runs, after one to warm up.
template <class Launch>
float median_ms(Launch launch) {
  const Event start;
  const Event end;
  std::vector<float> times(10);
  for (float& time : times) {
    start.record();
    launch();
    check(cudaGetLastError());
    end.record();
    time = end.ms_since(start);
  }
  std::sort(times.begin() + 1, times.end());
  return times[5];
}

inline int sm_count() {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

// From 0 up to 1, and the same sequence on every machine.
inline float random_fraction() {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<float>(state >> 40) / (1 << 24);
}

inline std::vector<float> random_floats(size_t count) {
  std::vector<float> values(count);
  std::generate(values.begin(), values.end(), random_fraction);
  return values;
}

// Each of x, y, z and w is from `low` up to `low + width`.
inline std::vector<float4> random_points(size_t count, float low = 0, float width = 1) {
  const auto next = [&] { return low + width * random_fraction(); };
  std::vector<float4> points(count);
  for (float4& point : points) point = {next(), next(), next(), next()};
  return points;
}
