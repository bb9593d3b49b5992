#include "sim/threads.hpp"

#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

// A made-up machine, on which a step is 1 ms of work. Threads that have no free core each wait 20
// ms a step for one another. Returns how many times slower than the best count the tuner's choices
// are.
double slowdown(cpu::ThreadTuner& tuner, int free_cores, double cores_obtained_by_more) {
  constexpr int kSteps = 100'000;
  double total = 0;
  for (int step = 0; step < kSteps; ++step) {
    const int threads = tuner.threads();
    const bool fits = threads <= std::max(free_cores, 1);
    const double seconds = 1e-3 / threads + (fits ? 0 : 0.02);
    tuner.add_step(seconds, seconds * (fits ? threads : cores_obtained_by_more * threads));
    total += seconds;
  }
  return total / (kSteps * 1e-3 / std::max(free_cores, 1));
}

TEST(ThreadTuner, UsesTheFreeCoresAndTakesTheOthersBackLater) {
  for (const auto& [cores, free_cores, share] :
       {std::tuple{2, 0, 0.5}, {2, 1, 0.75}, {16, 0, 0.5}, {16, 15, 15.5 / 16}, {8, 4, 0.75}}) {
    cpu::ThreadTuner tuner(cores);
    EXPECT_NEAR(slowdown(tuner, cores, 1), 1, 1e-9);
    EXPECT_LT(slowdown(tuner, free_cores, share), 1.2) << free_cores << " of " << cores;
    (void)slowdown(tuner, cores, 1);
    EXPECT_EQ(tuner.threads(), cores);
  }
}

TEST(Threads, MoreThanCanStartAreBadInput) {
  for (const char* backend : {"cpu", "reference"}) {
    for (const char* threads : {"100000", "4000"}) {
      std::vector<std::string> command = spillway_command(
          fmt::format("run dam-break-3d --particles 3000 --steps 1 --backend {}", backend));
      command.insert(command.begin(),
                     {"sh", "-c", "ulimit -s 8192; ulimit -v 4000000; exec \"$@\"", "sh"});
      Process process(command, {fmt::format("OMP_NUM_THREADS={}", threads)});
      EXPECT_EQ(process.wait(), 2);
      EXPECT_TRUE(contains(process.errors(), "OMP_NUM_THREADS"));
    }
  }
}

}  // namespace
}  // namespace spillway::test
