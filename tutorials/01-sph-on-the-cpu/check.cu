// Three kinds of right: a known answer, a conserved quantity, and a reference in double precision.
#include "grading.cuh"

namespace grading {

// The bell and its slope, written again, so that a slip in water.cuh cannot agree with itself.
inline double bell(double distance) {
  const double q = std::min(distance / kSupport, 1.0);
  return 7 / (M_PI * kSupport * kSupport) * std::pow(1 - q, 4) * (1 + 4 * q);
}
inline double slope(double distance) {
  return (bell(distance + 1e-7) - bell(distance - 1e-7)) / 2e-7;
}

inline double apart(const Particle& a, const Particle& b) {
  return std::hypot(a.position.x - b.position.x, a.position.y - b.position.y);
}

inline void check_densities(Water& water) {
  double worst = 0;
  double worst_with_self = 0;
  for (Particle& self : water) {
    double expected = 0;
    for (const Particle& other : water) expected += kMass * bell(apart(self, other));
    const double found = density_of(self, water);
    keep_worst(worst, found / expected - 1);
    keep_worst(worst_with_self, (found + kMass * bell(0)) / expected - 1);
    self.density = expected;
    self.pressure = 1000 + 4000 * random_fraction();
  }
  at_most("density of shaken water, against the reference", worst, 1e-5,
          worst_with_self < 1e-4
              ? "Each density lacks exactly one particle's share: a particle counts itself too."
              : "Add kMass * weight(self.position - other.position) for every particle.");
}

inline void check_forces(const Water& water) {
  Vector net;
  double total = 0;
  double largest = 0;
  double worst = 0;
  double worst_reversed = 0;
  for (const Particle& self : water) {
    double x = 0;
    double y = 0;
    for (const Particle& other : water) {
      if (&other == &self) continue;
      const double distance = apart(self, other);
      const double push =
          -kMass * slope(distance) / distance *
          (self.pressure / std::pow(self.density, 2) + other.pressure / std::pow(other.density, 2));
      x += push * (self.position.x - other.position.x);
      y += push * (self.position.y - other.position.y);
    }
    const Vector found = acceleration_of(self, water);
    net = net + found;
    total += std::hypot(x, y);
    keep_worst(largest, std::hypot(x, y));
    keep_worst(worst, std::hypot(found.x - x, found.y - y));
    keep_worst(worst_reversed, std::hypot(found.x + x, found.y + y));
  }
  at_most("net force of the water on itself", length(net) / total, 1e-5,
          std::isnan(length(net))
              ? "An acceleration is NaN. Do you divide by the distance from a particle to itself?"
              : "The water pushes itself along. A pair's term must treat both particles alike, and "
                "gravity does not belong in this sum.");
  at_most(
      "acceleration, against the reference", worst / largest, 1e-4,
      worst_reversed / largest < 1e-3
          ? "The sign is reversed, so pressure attracts. gradient() points toward the neighbour."
          : "Subtract kMass * (p / rho^2 of both particles) * gradient() for every particle.");
}

inline void grade() {
  const Water still = square_of_water();
  Water shaken = still;
  for (Particle& p : shaken)
    p.position = p.position + 0.5F * kSpacing * Vector{random_fraction(), random_fraction()};
  check_densities(shaken);
  at_most("density inside still water, against 1000",
          std::abs(density_of(still[210], still) / 1000 - 1), 0.02,
          "In the middle of the square, the sum should come to nearly the rest density.");
  check_forces(shaken);
}

}  // namespace grading
