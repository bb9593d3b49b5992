#include "grading.cuh"

namespace grading {

// The outputs start as NaN, so whatever was not written, or was read too early, shows.
inline bool check_ring(const char* name, int count) {
  std::vector<float> densities = random_floats(count);
  for (float& density : densities) density += 1000;
  const Fenced<float> density(densities);
  const Fenced<float> pressure(std::vector<float>(count, NAN));
  const Fenced<float> push(std::vector<float>(count, NAN));
  step({density.get(), pressure.get(), push.get(), count});
  if (!ran()) return false;

  const std::vector<float> found = push.to_host();
  int wrong = 0;
  for (int i = 0; i < count; ++i) {
    const double expected =
        400.0 * (densities[(i + count - 1) % count] - densities[(i + 1) % count]);
    wrong += std::abs(found[i] - expected) <= 1e-3 ? 0 : 1;
  }
  const std::vector<float> pressures = pressure.to_host();
  const auto unwritten =
      std::count_if(pressures.begin(), pressures.end(), [](float p) { return std::isnan(p); });
  const char* hint = "A push was found before its neighbours' pressures. Launch `pressures` first.";
  if (unwritten > 0)
    hint =
        "Most particles have no thread. The index needs blockIdx.x, and the launch enough blocks.";
  if (unwritten > 0 && unwritten < 256)
    hint =
        "The last few particles have no thread. Integer division rounds down; round the number of "
        "blocks up.";
  const int outside = pressure.bytes_written_outside() + push.bytes_written_outside();
  return at_most(name, wrong, 0, hint) &&
         (outside == 0 ||
          at_most("bytes written past the arrays' ends", outside, 0,
                  "The last block has more threads than particles are left. Guard the index."));
}

inline void grade() {
  if (gpu_for("the results, for 400, 1,024 and 1,000,003 particles") &&
      check_ring("wrong pushes among 400", 400) && check_ring("wrong pushes among 1,024", 1024))
    check_ring("wrong pushes among 1,000,003", 1'000'003);
}

}  // namespace grading
