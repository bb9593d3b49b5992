#include "sim/cpu/pair_loops.hpp"

namespace spillway::cpu {

std::vector<PairLoops> supported_pair_loops() {
  std::vector<PairLoops> loops;
  if (__builtin_cpu_supports("avx512f")) loops.push_back(kAvx512Loops);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) loops.push_back(kAvx2Loops);
  loops.push_back(kSse2Loops);
  return loops;
}

}  // namespace spillway::cpu
