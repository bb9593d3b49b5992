// Calculates the time of a step for a cube of water that is cut into slabs. Nothing is measured.
#include <algorithm>
#include <cmath>
#include <cstdio>

constexpr double kSecondsPerParticle = 1e-9;  // about what an H100 needs for a step
constexpr double kHaloLayers = 5;             // of particles
constexpr double kBytesPerGhost = 32;
constexpr double kBytesPerSecond = 12.5e9;  // a network of 100 Gbit/s
constexpr double kLatency = 1e-4;           // of all messages and waits in a step

void print_row(double particles, int ranks) {
  const double own = particles / ranks;
  const double cut = std::pow(particles, 2.0 / 3);  // particles in one layer
  const double ghosts = std::min(ranks - 1, 2) * kHaloLayers * cut;
  const double edge = std::min(ghosts, own);
  const double compute = own * kSecondsPerParticle;
  const double travel = ranks > 1 ? kLatency + ghosts * kBytesPerGhost / kBytesPerSecond : 0;
  const double in_turn = compute + travel;
  const double overlapped =
      edge * kSecondsPerParticle + std::max((own - edge) * kSecondsPerParticle, travel);
  std::printf("%5d %9.0fM %13.0f%% %10.0f%% %11.0f%%\n", ranks, particles / 1e6, 100 * ghosts / own,
              100 * compute / in_turn, 100 * compute / overlapped);
}

int main() {
  const char* const heading = "Ranks  Particles  Ghosts / own     In turn   Overlapped\n";
  std::printf("Strong scaling: the efficiency for one problem\n%s", heading);
  for (const int ranks : {1, 4, 16, 64}) print_row(64e6, ranks);
  std::printf("\nWeak scaling: the efficiency for 64M particles on each rank\n%s", heading);
  for (const int ranks : {1, 4, 16, 64}) print_row(64e6 * ranks, ranks);
}
