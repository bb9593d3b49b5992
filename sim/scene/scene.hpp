// A scene as its file gives it; docs/scenes.md has the format. A 2D vector (a, b) is held as
// (a, 0, b).
#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/scene/mesh.hpp"
#include "sim/scene/motion.hpp"

namespace spillway {

constexpr int kSceneVersion = 2;
constexpr double kSmallestSpacing = 1e-6;  // m
constexpr double kLargestSpacing = 1e3;

struct Box {
  glm::dvec3 min{};
  glm::dvec3 max{};

  [[nodiscard]] bool holds(glm::dvec3 p) const {
    return p.x >= min.x && p.x <= max.x && p.y >= min.y && p.y <= max.y && p.z >= min.z &&
           p.z <= max.z;
  }
};

// The axis that is nearest to straight up. With no gravity it is z.
struct Vertical {
  int axis = 2;
  int sign = 1;

  [[nodiscard]] static Vertical against(glm::dvec3 gravity);
  [[nodiscard]] glm::dvec3 up() const {
    glm::dvec3 unit{};
    unit[axis] = sign;
    return unit;
  }
  bool operator==(const Vertical&) const = default;
};

struct MeshSolid;

constexpr int kMostMovers = 4;

enum class Shape : std::uint8_t { kBox, kSphere, kCylinder, kMesh };
constexpr std::array<std::string_view, 4> kShapeNames = {"box", "sphere", "cylinder", "mesh"};

// Some fluid, or an obstacle. Unless it is a box, `min` and `max` only bound it.
struct Region : Box {
  Region(const Box& box = {}) : Box(box) {}
  Region(glm::dvec3 low, glm::dvec3 high) : Box{low, high} {}

  Shape shape = Shape::kBox;
  glm::dvec3 origin{};  // a sphere's centre, a cylinder's start, a mesh's offset
  glm::dvec3 axis{};    // from a cylinder's start to its end
  double radius = 0;
  std::shared_ptr<const std::vector<Triangle>> mesh;  // scaled and turned, around the origin

  VectorFormula velocity;           // of fluid at the start, by position
  std::optional<Formula> pressure;  // the same. Unset: that of its own weight
  std::string name;                 // of an obstacle, for probes
  std::optional<Motion> motion;     // of an obstacle

  std::shared_ptr<const MeshSolid> solid;  // worked out from `mesh`; see solid_of()
  // For checkpoints up to version 2: thin parts get no extra sites, and a site is inside a mesh if
  // an odd number of its triangles are below it.
  bool has_old_sites = false;
};

// What velocity a wall particle shows the water, along the wall: its own; the water's, mirrored so
// that on the surface it is the wall's; or the water's.
enum class Slip : std::uint8_t { kPlain, kNone, kFree };
constexpr std::array<std::string_view, 3> kSlipNames = {"plain", "no-slip", "free-slip"};

enum class Quantity : std::uint8_t { kHeight, kPressure, kForce };
constexpr std::array<std::string_view, 3> kQuantityNames = {"height", "pressure", "force"};

// How a step advances the water; docs/method.md explains both.
enum class Integrator : std::uint8_t { kAdamsBashforth, kLeapfrog };
constexpr std::array<std::string_view, 2> kIntegratorNames = {"adams-bashforth", "leapfrog"};

constexpr std::string_view name(Integrator integrator) {
  return kIntegratorNames.at(static_cast<std::size_t>(integrator));
}

constexpr double default_courant(Integrator integrator) {
  return integrator == Integrator::kLeapfrog ? 1.2 : 0.2;
}

struct Probe {
  std::string name;
  Quantity quantity = Quantity::kHeight;
  glm::dvec3 position{};
  std::size_t obstacle = 0;  // for a force
};

struct Scene {
  std::string name;
  int dimension = 3;
  double spacing = 0;               // m between particles at the start
  glm::dvec3 gravity{0, 0, -9.81};  // m/s^2

  double density = 1000;                  // kg/m^3, at rest
  std::optional<double> smoothing_ratio;  // h / spacing, 1 to 3. Unset: sqrt(dimension)
  std::optional<double> sound_speed;      // m/s. Unset: ten times the speed of the longest fall
  double artificial_viscosity = 0.1;      // Monaghan's alpha, 0 to 10
  double density_diffusion = 0.1;         // delta, 0 to 1
  double courant = 0.2;                   // the share of h that sound crosses in a step

  Box tank;
  bool open_top = false;
  std::vector<Region> fluid;
  std::vector<Region> obstacles;

  double kinematic_viscosity = 0;  // m^2/s
  Slip slip = Slip::kPlain;
  double shifting = 0;  // its diffusion coefficient over h c, 0 to 3
  glm::bvec3 periodic{false};
  glm::dvec3 lid_velocity{};  // m/s, along the lid
  std::optional<Motion> tank_motion;
  std::vector<Probe> probes;

  // A Scene that a program fills in starts with the defaults of format 1, as `courant` does.
  Integrator integrator = Integrator::kAdamsBashforth;
  bool has_default_integrator = false;  // the file left the choice open

  [[nodiscard]] Vertical vertical() const {
    return Vertical::against(gravity * (1.0 - glm::dvec3(periodic)));
  }
  [[nodiscard]] std::vector<int> axes() const {
    return dimension == 3 ? std::vector{0, 1, 2} : std::vector{0, 2};
  }
};

// A number in a scene file's [physics] table, with the lowest and the highest value that it may
// have.
struct PhysicsKey {
  std::string_view name;
  double Scene::* member;
  double lowest;
  double highest;
  bool is_optional_term = true;  // the strength of a term that is off at zero
};

inline constexpr std::array kPhysicsKeys = {
    PhysicsKey{"density", &Scene::density, 1e-3, 1e5, false},
    PhysicsKey{"artificial_viscosity", &Scene::artificial_viscosity, 0, 10, false},
    PhysicsKey{"density_diffusion", &Scene::density_diffusion, 0, 1, false},
    PhysicsKey{"courant", &Scene::courant, 0.001, 2, false},
    PhysicsKey{"kinematic_viscosity", &Scene::kinematic_viscosity, 0, 1e3},
    PhysicsKey{"shifting", &Scene::shifting, 0, 3},
};

// These throw Error, naming the file, the line and the cause.
Scene parse_scene(std::string_view toml_text, const std::string& name);
Scene load_scene(const std::string& path_or_built_in_name);

// The scene with this integrator, unless its file has chosen one. A Courant number that was the
// default becomes the new integrator's default.
Scene with_default_integrator(Scene scene, Integrator integrator);

std::vector<std::string> built_in_scenes();

}  // namespace spillway
