// A scene at one resolution: its constants worked out, and its shapes laid on a lattice. A model is
// small; particles.hpp turns it into particles.
//
// Its coordinates have their zero at the tank's centre, where float32 is finest. In 2D the tank is
// one site, and one metre, deep in y.
#pragma once

#include <cstdint>
#include <string_view>

#include "sim/scene/particle_ranges.hpp"
#include "sim/scene/rigid_body.hpp"
#include "sim/scene/scene.hpp"
#include "sim/scene/voxels.hpp"

namespace spillway {

constexpr double kSpeedLimit = 10;          // in sound speeds; anything faster has diverged
constexpr double kMostParticles = 2e9;      // in one process: indices are 32 bits
constexpr int kMostSitesAlongAxis = 65536;  // float32 then still resolves 1/500 of the spacing

constexpr double kMostColumns = 1 << 22;  // of sites over the tank's floor, in a scene with shapes
constexpr int kFixed = -1;

constexpr double kMotionPreview = 20;  // seconds of a motion that are looked at before a run

// An obstacle that is more than a box at rest.
struct Body {
  std::size_t obstacle = 0;
  int mover = kFixed;    // or its place in Model::motions
  SiteSet moving_sites;  // a mover's wall particles
};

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
  double top_speed = 0;    // expected, from that and from whatever throws or pushes the water

  Box tank;
  bool open_top = false;
  Box bounds;                  // around the walls, the obstacles and the initial water
  std::vector<Box> obstacles;  // the boxes at rest
  std::vector<Box> solids;     // those, and the walls
  std::vector<Body> bodies;    // the other obstacles

  std::vector<Voxels> fluid_regions;  // before obstacles are carved out
  std::vector<Voxels> obstacle_regions;
  SiteSet fluid_sites;
  SiteSet wall_sites;  // but for the movers'
  std::int64_t fluid_count = 0;
  std::int64_t wall_count = 0;

  double kinematic_viscosity = 0;
  Slip slip = Slip::kPlain;
  double shifting = 0;
  glm::dvec3 period{};  // zero along an axis that has walls
  glm::dvec3 lid_velocity{};
  std::optional<Motion> tank_motion;
  std::vector<Motion> motions;
  std::vector<Region> fluid;  // as in the scene, for the velocities and pressures
  std::vector<Probe> probes;

  std::vector<std::string> warnings;  // about what is legal, but will give a misleading result

  // The scene as it was given, for values that need no working out. Where the model has a member of
  // the same name, the solvers use that member.
  Scene scene = {};

  // The free bodies come first, in the scene's order. Their particles follow those of the movers.
  std::vector<RigidBody> rigid_bodies = {};
  std::vector<Voxels> body_regions = {};  // the sites that each free body starts on
  // The largest ratio, in any freedom of any free body, of the water within h to the body's
  // inertia.
  double added_mass_ratio = 0;
  // With inlets, `fluid_count` is the most particles that the tank can hold. The ones that are not
  // in the tank count as removed.
  std::vector<PlacedInlet> inlets = {};
  std::vector<PlacedOutlet> outlets = {};
  bool has_free_surface = false;  // the water does not fill the tank
  // Set if this is one rank's part of a scene. Its fluid and its fixed walls then lie in this box.
  std::optional<Box> window = {};

  [[nodiscard]] std::int64_t free_body_particles() const;
  [[nodiscard]] bool has_moving_walls() const { return !motions.empty() || !rigid_bodies.empty(); }
  // The central form of the viscosity is right at a free surface. In a full tank, Morris's form is
  // more exact.
  [[nodiscard]] bool has_central_viscosity() const {
    return scene.scheme == Scheme::kLowDissipation && has_free_surface;
  }
  [[nodiscard]] bool is_open() const { return !inlets.empty() || !outlets.empty(); }
  [[nodiscard]] std::span<const RigidBody> free_bodies() const {
    return std::span(rigid_bodies).first(scene.bodies.size());
  }

  [[nodiscard]] bool is_leapfrog() const { return scene.integrator == Integrator::kLeapfrog; }
  [[nodiscard]] bool is_periodic() const { return period != glm::dvec3(); }
  [[nodiscard]] bool has_motion() const { return tank_motion || !motions.empty(); }
  [[nodiscard]] bool has_tilted_gravity() const {
    return gravity.x != 0 || gravity.y != 0 || tank_motion;
  }
  [[nodiscard]] bool walls_have_velocity() const {
    return slip != Slip::kPlain || lid_velocity != glm::dvec3() || has_moving_walls();
  }
  // Whether it uses none of the above, so that the solvers can leave them out.
  [[nodiscard]] bool is_plain() const {
    return !(is_periodic() || has_motion() || walls_have_velocity()) && bodies.empty() &&
           kinematic_viscosity == 0 && shifting == 0 && scene.roughness == 0 && !is_open() &&
           scene.absorbing_zones.empty();
  }
  // Whether anything but its own fall can give the water energy.
  [[nodiscard]] bool is_driven() const {
    return has_motion() || lid_velocity != glm::dvec3() || gravity * period != glm::dvec3() ||
           is_open();
  }
  [[nodiscard]] glm::dvec3 pivot() const {
    return tank_motion ? tank_motion->pivot - centre : glm::dvec3();
  }
  // The part of a force that pressure can balance: none, along a periodic axis.
  [[nodiscard]] glm::dvec3 non_periodic_part(glm::dvec3 force) const;
  // A point's image in the tank, or the shortest image of an offset.
  [[nodiscard]] glm::dvec3 wrapped(glm::dvec3 vector) const;
  [[nodiscard]] Vertical vertical() const { return Vertical::against(non_periodic_part(gravity)); }
  // The tank's sites. Above an open top they go on up to `ceiling`.
  [[nodiscard]] Sites room(int ceiling = 0) const;
  [[nodiscard]] glm::ivec3 site_of(glm::dvec3 point) const;
  [[nodiscard]] Box box_of(const Sites& sites, glm::dvec3 offset = {}) const {
    const glm::dvec3 corner = tank.min + offset;
    return {corner + glm::dvec3(sites.min) * pitch, corner + glm::dvec3(sites.max) * pitch};
  }
  // In the midst of water at rest.
  [[nodiscard]] double particles_within(double reach) const;
  // Enough that water on a wall's very surface finds its support full.
  [[nodiscard]] glm::ivec3 wall_layers() const;
  // It is rounded as the solvers store a step. Motions are sampled at this interval, which then
  // does not depend on the last digits of the scene's coordinates.
  [[nodiscard]] double longest_step() const {
    return static_cast<float>(courant * smoothing_length / signal_speed());
  }

  [[nodiscard]] double support() const { return 2 * smoothing_length; }
  [[nodiscard]] std::int64_t total_count() const { return fluid_count + wall_count; }
  [[nodiscard]] std::int64_t fixed_wall_count() const {
    return static_cast<std::int64_t>(wall_sites.count());
  }
  [[nodiscard]] ParticleRanges ranges() const;
  // Seconds that the longest fall takes; zero with no gravity.
  [[nodiscard]] double fall_time() const;
  // Tait's equation of state, and its constant B.
  [[nodiscard]] double stiffness() const { return density * sound_speed * sound_speed / 7; }
  [[nodiscard]] double pressure_at(double density_offset) const;
  [[nodiscard]] double density_offset_at(double pressure) const;
  // The sound speed, or more where strong viscosity or diffusion needs shorter steps than sound.
  [[nodiscard]] double signal_speed() const;
  // How far into a step Adams-Bashforth extrapolates the rates, and the leapfrog the density that
  // gives the pressure: a half, or a little more where nothing else damps sound.
  [[nodiscard]] double extrapolation_factor() const;
  // The acoustic damper takes the pressure from the density of this much later.
  [[nodiscard]] double damping_time() const {
    return scene.acoustic_damping * smoothing_length / sound_speed;
  }
  // The rate, in 1/s, at which the water in an outlet's buffer goes to its wanted state.
  [[nodiscard]] double buffer_rate() const { return 0.25 * sound_speed / smoothing_length; }
  // A body that is light or thin vibrates faster than the water, and needs shorter steps.
  [[nodiscard]] double signal_speed_of_bodies() const;
  // The part of the Riemann dissipation's speed that the laminar viscosity already supplies.
  [[nodiscard]] double laminar_speed() const { return 16 * kinematic_viscosity / smoothing_length; }
  // The Wendland kernel's value at distance zero.
  [[nodiscard]] double kernel_sigma() const;
  // Particle mass times K, where the Wendland kernel's gradient is -K (1 - q)^3 offset.
  [[nodiscard]] double gradient_scale() const;
};

double smoothing_length_of(const Scene& scene);

// Throws Error if the scene has no particles at its spacing, or too many.
Model make_model(const Scene& scene);

// The spacing at which the scene's fluid count comes nearest to `particles`.
double spacing_for(Scene scene, std::int64_t particles);

// "400", "400k", "2M", "1.5M"; throws Error.
std::int64_t parse_particle_count(std::string_view text);
// The same, for a scene that several processes share.
std::int64_t parse_shared_particle_count(std::string_view text, int processes);

}  // namespace spillway
