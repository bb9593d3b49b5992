// Lesson 1: write the two sums that make particles into water. water.cuh has everything else.
#include "water.cuh"

// TODO: return the sum, over all of `water`, of mass times weight(). `self` is one of `water`.
float density_of([[maybe_unused]] const Particle& self, [[maybe_unused]] const Water& water) {
  return kRestDensity;
}

// TODO: return the acceleration that pressure gives `self`. step() adds gravity.
Vector acceleration_of([[maybe_unused]] const Particle& self, [[maybe_unused]] const Water& water) {
  return {0, 0};
}

int main() { show_dam_break(); }
