// A scene's probes, read from any back end by the same double-precision code.
#pragma once

#include "sim/scene/walls.hpp"
#include "sim/solver.hpp"

namespace spillway {

struct ProbeColumn {
  std::string name;  // the probe's, and the axis if there is one
  std::string unit;  // as in a CSV file: "m_per_s"
};

std::vector<ProbeColumn> columns_of(const Probe& probe, int dimension);

// Probes::columns(), without the cost of finding the walls.
std::vector<std::string> probe_columns(const Model& model);

class Probes {
 public:
  explicit Probes(const Model& model);

  // One for each probe, with its unit: "P1_Pa". A vector has one for each axis.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] std::vector<double> read(Solver& solver) const;
  // What one part of the tank adds to each value. The solver must have the water within one support
  // of that part. No vertical line may cross the part's border.
  using IsInPart = std::function<bool(glm::dvec3)>;
  [[nodiscard]] std::vector<double> read_part(Solver& solver, const IsInPart& is_in_part) const;

 private:
  std::vector<std::string> columns_;
  std::vector<std::vector<WallParticle>> walls_;  // for each probe: those whose load it measures
};

// The kernel-weighted mean velocity of the water around a point in the model's coordinates.
glm::dvec3 velocity_at(const Model& model, std::span<const Particle> particles, glm::dvec3 point);

}  // namespace spillway
