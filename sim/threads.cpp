#include "sim/threads.hpp"

#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <latch>
#include <mutex>
#include <utility>
#include <vector>

#include "base/failure.hpp"

// From <omp.h>, which only GCC has here: clang-tidy could not read this file with it.
extern "C" {
int omp_get_max_threads() noexcept;
int omp_get_num_procs() noexcept;
int omp_get_thread_limit() noexcept;
void omp_set_num_threads(int count) noexcept;
int omp_pause_resource_all(int kind) noexcept;
}

namespace spillway::cpu {
namespace {

// OpenMP keeps a record for each new thread on the caller's stack, which far more would overflow.
constexpr int kMostThreads = 4096;

constexpr double kSampleSeconds = 0.03;  // several of the scheduler's time slices

// Counts the calling thread too. A std::thread would use malloc, which reserves 64 MiB of addresses
// for each thread and never returns them.
int startable_threads(int wanted) {
  std::latch counted(1);
  const auto wait = [](void* latch) -> void* {
    static_cast<std::latch*>(latch)->wait();
    return nullptr;
  };
  std::vector<pthread_t> threads(wanted - 1);
  int started = 0;
  while (started < wanted - 1 && pthread_create(&threads[started], nullptr, wait, &counted) == 0)
    ++started;
  counted.count_down();
  for (int k = 0; k < started; ++k) pthread_join(threads[k], nullptr);
  return started + 1;
}

}  // namespace

void stop_threads() {
  constexpr int kHardPause = 2;
  (void)omp_pause_resource_all(kHardPause);
}

void prefer_threads(int count) {
  if (std::getenv("OMP_NUM_THREADS") == nullptr) omp_set_num_threads(count);
}

void require_threads() {
  // Once they have started, OpenMP keeps its threads.
  static std::mutex mutex;
  static int checked = 1;
  const std::scoped_lock lock(mutex);
  const int wanted = std::min(omp_get_max_threads(), omp_get_thread_limit());
  if (wanted < 1 || wanted > kMostThreads) {
    throw bad_input("OMP_NUM_THREADS must be from 1 to {}. This machine has {} cores.",
                    kMostThreads, omp_get_num_procs());
  }
  if (wanted <= checked) return;
  if (const int possible = startable_threads(wanted); possible < wanted) {
    throw bad_input(
        "Only {} of {} threads could start, because of a limit on memory or on processes (see "
        "ulimit -a). Set OMP_NUM_THREADS to fewer.",
        possible, wanted);
  }
  checked = wanted;
}

int thread_count() {
  require_threads();
  int count = 0;
#pragma omp parallel reduction(+ : count)
  count += 1;
  return count;
}

void ThreadTuner::add_step(double wall_seconds, double cpu_seconds) {
  if (seconds_to_keep_ > 0) {
    seconds_to_keep_ -= wall_seconds;
    if (seconds_to_keep_ <= 0) threads_ = most_threads_;
    return;
  }
  for (Sample* sum : {&sample_, &search_}) {
    *sum = {threads_, sum->steps + 1, sum->wall_seconds + wall_seconds,
            sum->cpu_seconds + cpu_seconds};
  }
  if (sample_.wall_seconds < kSampleSeconds) return;

  const Sample sample = std::exchange(sample_, {});
  if (fastest_.steps == 0 || sample.seconds_per_step() < fastest_.seconds_per_step())
    fastest_ = sample;
  const double best = fastest_.seconds_per_step();
  const double cores = sample.cpu_seconds / sample.wall_seconds;
  if (threads_ > 1 && cores < threads_ - 0.25 && sample.seconds_per_step() < 1.3 * best) {
    threads_ = std::max(static_cast<int>(cores), 1);
    return;
  }

  // Searching may take a thirtieth of the run. The upper bound is for a process that was suspended.
  const double lost = search_.wall_seconds - search_.steps * best;
  seconds_to_keep_ = std::min(30 * lost, 5 + 200 * best);
  threads_ = seconds_to_keep_ > 0 ? fastest_.threads : most_threads_;
  fastest_ = search_ = {};
}

}  // namespace spillway::cpu
