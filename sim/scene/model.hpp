// A scene at one resolution: its constants worked out, and its shapes laid on a lattice. A model is
// small; particles.hpp turns it into particles.
//
// Its coordinates have their zero at the tank's centre, where float32 is finest. In 2D the tank is
// one site, and one metre, deep in y.
#pragma once

#include <cstdint>
#include <string_view>

#include "sim/scene/lattice.hpp"
#include "sim/scene/scene.hpp"

namespace spillway {

constexpr double kSpeedLimit = 10;          // in sound speeds; anything faster has diverged
constexpr double kMostParticles = 2e9;      // fluid and wall: indices are 32 bits
constexpr int kMostSitesAlongAxis = 65536;  // float32 then still resolves 1/500 of the spacing

struct Model {
  std::string name;
  int dimension = 3;
  double spacing = 0;
  glm::dvec3 pitch{};   // the spacing, stretched a little on each axis to fit the tank exactly
  glm::dvec3 centre{};  // of the tank, in the scene's coordinates

  glm::dvec3 gravity{};
  double density = 0;
  double mass = 0;  // of one particle
  double smoothing_length = 0;
  double sound_speed = 0;
  double artificial_viscosity = 0;
  double density_diffusion = 0;
  double courant = 0;
  double fall_height = 0;  // the furthest that any water can fall

  Box tank;
  bool open_top = false;
  Box bounds;  // around the walls, the obstacles and the initial water
  std::vector<Box> obstacles;
  std::vector<Box> solids;  // walls and obstacles

  std::vector<Sites> fluid_regions;  // before obstacles are carved out
  std::vector<Sites> obstacle_regions;
  SiteSet fluid_sites;
  SiteSet wall_sites;
  std::int64_t fluid_count = 0;
  std::int64_t wall_count = 0;

  [[nodiscard]] double support() const { return 2 * smoothing_length; }
  [[nodiscard]] std::int64_t total_count() const { return fluid_count + wall_count; }
  // Seconds that the longest fall takes; zero with no gravity.
  [[nodiscard]] double fall_time() const;
  // Tait's equation of state, and its constant B.
  [[nodiscard]] double stiffness() const { return density * sound_speed * sound_speed / 7; }
  [[nodiscard]] double pressure_at(double density_offset) const;
  [[nodiscard]] double density_offset_at(double pressure) const;
  // The sound speed, or more where strong viscosity or diffusion needs shorter steps than sound.
  [[nodiscard]] double signal_speed() const;
  // How far into a step the last two rates are extended: a half, or a little more where nothing
  // else damps sound.
  [[nodiscard]] double lead() const;
  // Particle mass times K, where the Wendland kernel's gradient is -K (1 - q)^3 offset.
  [[nodiscard]] double gradient_scale() const;
};

// Throws Error if the scene has no particles at its spacing, or too many.
Model make_model(const Scene& scene);

// The spacing at which the scene's fluid count comes nearest to `particles`.
double spacing_for(Scene scene, std::int64_t particles);

// "400", "400k", "2M", "1.5M"; throws Error.
std::int64_t parse_particle_count(std::string_view text);

}  // namespace spillway
