// What the lessons' check.cu files share. The grader compiles the student's file, then check.cu,
// then a main() that hands grade() to run(). Findings go into a file, a line each, with tabs
// between the fields, so that nothing the student prints is mistaken for one.
#pragma once

#include <cstring>

#include "course.cuh"

namespace grading {

inline std::FILE* sheet = nullptr;
inline bool has_gpu = false;

// Returns whether it passed. NaN does not.
inline bool at_most(const char* name, double error, double tolerance, const char* hint) {
  std::fprintf(sheet, "check\t%s\t%.9g\t%.9g\t%s\n", name, error, tolerance, hint);
  std::fflush(sheet);
  return error <= tolerance;
}

// Whether the checks that follow can run. If not, that goes on the sheet.
inline bool gpu_for(const char* what) {
  if (!has_gpu) std::fprintf(sheet, "not_run\t%s\n", what);
  return has_gpu;
}

// For --plot: the student's value at x, or the reference's.
inline void plot(const char* title, bool is_reference, double x, double y) {
  std::fprintf(sheet, "point\t%s\t%d\t%.9g\t%.9g\n", title, is_reference ? 1 : 0, x, y);
}

// std::max would drop a NaN.
inline void keep_worst(double& worst, double error) {
  if (!std::isnan(worst) && !(std::abs(error) <= worst)) worst = std::abs(error);
}

// Waits for the student's kernels. A refusal or a fault is a failed check.
inline bool ran() {
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  if (error == cudaSuccess) return true;
  char hint[256];
  std::snprintf(hint, sizeof hint, "CUDA answered %s. %s", cudaGetErrorName(error),
                error == cudaErrorIllegalAddress
                    ? "A kernel used an index outside its array, or a pointer to the host's memory."
                    : "Lesson 3 explains refused launches: look at the numbers in <<< >>>.");
  return at_most("the kernels ran", 1, 0, hint);
}

// A device array between wide margins, so that an index a little out of range is found, and does
// not fault. The margins hold zeros.
template <class T>
class Fenced {
 public:
  explicit Fenced(const std::vector<T>& values)
      : count_(values.size()), all_(count_ + 2 * kMargin) {
    check(cudaMemcpy(get(), values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  [[nodiscard]] T* get() const { return all_.get() + kMargin; }
  [[nodiscard]] std::vector<T> to_host() const {
    const std::vector<T> all = all_.to_host();
    return {all.begin() + kMargin, all.end() - kMargin};
  }
  [[nodiscard]] int bytes_written_outside() const {
    const std::vector<T> all = all_.to_host();
    const auto written = [](const T* first) {
      const auto* bytes = reinterpret_cast<const char*>(first);
      return kMargin * sizeof(T) - std::count(bytes, bytes + kMargin * sizeof(T), 0);
    };
    return written(all.data()) + written(all.data() + kMargin + count_);
  }

 private:
  static constexpr int kMargin = 4096;
  size_t count_;
  DeviceArray<T> all_;
};

// Whatever is launched next has to wait for tens of milliseconds, so a missing wait always shows.
template <long long kCycles = 50'000'000>
__global__ void dawdle() {
  for (const long long start = clock64(); clock64() - start < kCycles;) {
  }
}

// The arguments are the sheet's path, and "gpu" if there is one.
inline int run(char** arguments, void (*grade)()) {
  sheet = std::fopen(arguments[1], "w");
  if (sheet == nullptr) return 2;
  has_gpu = std::strcmp(arguments[2], "gpu") == 0;
  grade();
  std::fputs("done\n", sheet);
  return std::fclose(sheet);
}

}  // namespace grading
