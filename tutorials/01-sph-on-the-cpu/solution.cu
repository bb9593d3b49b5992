// Lesson 1, worked: the two sums that make particles into water.
#include "water.cuh"

// Every particle is a blob of mass, and the density at a place is the sum of the blobs there.
// `self` is one of `water`, and its own blob counts like any other.
float density_of(const Particle& self, const Water& water) {
  float density = 0;
  for (const Particle& other : water) density += kMass * weight(self.position - other.position);
  return density;
}

// `stress` is the same whichever of the pair is `self`, and the gradient changes its sign, so the
// two are pushed equally and oppositely. The gradient at zero is zero: `self` needs no test.
Vector acceleration_of(const Particle& self, const Water& water) {
  Vector acceleration;
  for (const Particle& other : water) {
    const float stress = self.pressure / (self.density * self.density) +
                         other.pressure / (other.density * other.density);
    acceleration -= kMass * stress * gradient(self.position - other.position);
  }
  return acceleration;
}

int main() { show_dam_break(); }
