#include "grading.cuh"

namespace grading {

// Coordinates are multiples of 1/1024, so distances are exact and the CPU and GPU cannot disagree.
inline bool check_cloud(const char* name, int count, const char* hint) {
  std::vector<float4> points = random_points(count, 0, 1024);
  for (float4& p : points)
    p = {std::floor(p.x) / 1024, std::floor(p.y) / 1024, std::floor(p.z) / 1024, 0};
  std::vector<int> expected(kBins);
  for (const float4& self : points) {
    ++expected[bin_of(std::count_if(points.begin(), points.end(),
                                    [&](float4 other) { return is_near(self, other); }))];
  }
  const Fenced<float4> on_gpu(points);
  int misplaced = 0;
  int missing = 0;
  for (int repeat = 0; repeat < 20 && misplaced == 0; ++repeat) {  // a race need not show at once
    const Fenced<int> bins{std::vector<int>(kBins)};
    histogram<<<(count + kThreads - 1) / kThreads, kThreads>>>(on_gpu.get(), count, bins.get());
    if (!ran()) return false;
    const std::vector<int> found = bins.to_host();
    for (int bin = 0; bin < kBins; ++bin) {
      misplaced += std::abs(found[bin] - expected[bin]);
      missing += expected[bin] - found[bin];
    }
  }
  if (count % kThreads == 0 && missing > 0)
    hint =
        "Counts are lost. ++ is a read and then a write, and threads overwrite each other; use "
        "atomicAdd().";
  if (count % kThreads == 0 && missing < 0)
    hint = "There are more counts than points. Shared memory does not start at zero.";
  return at_most(name, misplaced, 0, hint);
}

inline void grade() {
  if (gpu_for("the histograms of 4,096 and 4,136 points") &&
      check_cloud("error in the histogram of 4,096 points", 4096,
                  "Neighbours are miscounted. Is the tile whole before it is read, and read before "
                  "it is replaced?"))
    check_cloud(
        "error in the histogram of 4,136 points", 4136,
        "It is right only when every block is full. A spare thread must not return early: it "
        "carries part of each tile. It must not be counted either, and the last tile is short.");
}

}  // namespace grading
