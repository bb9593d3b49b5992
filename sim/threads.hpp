// How many OpenMP threads there are, and how many of them a step should use.
#pragma once

namespace spillway::cpu {

// Throws Error if the system cannot start as many threads as OpenMP will ask for. OpenMP itself
// would end the program.
void require_threads();

// Call it before fork(). The child would have none of the threads, and wait for them without end.
// The next parallel loop starts them again.
void stop_threads();

// Sets how many threads there are, unless OMP_NUM_THREADS does.
void prefer_threads(int count);

// The most threads that OpenMP gives the solver. OMP_NUM_THREADS sets it. Throws as above.
int thread_count();

// Every parallel loop ends by waiting for its slowest thread. If other programs share the cores,
// that thread may not run for milliseconds, which is longer than a whole step of a small scene.
// Fewer threads are then faster, and this class finds how many.
//
// It measures steps with all the threads. If those did not get a core each, it measures again with
// as many threads as they got cores, and so on down. It keeps the fastest count for a while, and
// repeats.
class ThreadTuner {
 public:
  explicit ThreadTuner(int most_threads) : most_threads_(most_threads), threads_(most_threads) {}

  [[nodiscard]] int threads() const { return threads_; }
  // After each step. `cpu_seconds` is the sum over all threads.
  void add_step(double wall_seconds, double cpu_seconds);

 private:
  struct Sample {
    int threads = 0;
    double steps = 0;
    double wall_seconds = 0;
    double cpu_seconds = 0;

    [[nodiscard]] double seconds_per_step() const { return wall_seconds / steps; }
  };

  int most_threads_;
  int threads_;
  double seconds_to_keep_ = 0;  // until the next search
  Sample sample_;               // with `threads_`
  Sample fastest_;              // of this search
  Sample search_;               // all of this search
};

}  // namespace spillway::cpu
