// A scene as its file gives it; docs/scenes.md has the format. A 2D vector (a, b) is held as
// (a, 0, b).
#pragma once

#include <array>
#include <glm/ext/quaternion_double.hpp>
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

// A box at any angle, around a region's origin.
struct TurnedBox {
  glm::dvec3 half_size{};
  glm::dquat turn{1, 0, 0, 0};
};

// Some fluid, an obstacle or a body. Unless it is a box, `min` and `max` only bound it.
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
  std::optional<TurnedBox> turned_box;  // what `mesh` was made from, if it was
  bool is_prism = false;                // `mesh` is a polygon or a turned box, and not from a file

  [[nodiscard]] bool turns() const { return motion && motion->moves_along(3); }
};

constexpr int kMostFreeBodies = 32;

// A [[body]]: a rigid solid that the water, gravity and contacts move.
struct FreeBody {
  Region region;
  double density = 0;                             // kg/m^3. It is used if there is no mass.
  std::optional<double> mass = {};                // kg; in 2D, for each metre of depth
  std::optional<glm::dvec3> centre_of_mass = {};  // unset: that of a uniform solid
  std::optional<glm::dvec3> inertia = {};         // about the scene's axes, at the start
  glm::dvec3 velocity{};
  glm::dvec3 angular_velocity{};  // radians a second
  glm::bvec3 locked_axes{false};
  glm::bvec3 locked_angles{false};
  double friction = 0.5;    // Coulomb's coefficient
  bool is_dropped = false;  // it was added to a running scene, so it takes no water's place
};

// A rectangle on one side of the tank.
struct Opening {
  Box patch;
  int axis = 0;
  int inward = 1;  // the direction into the tank along that axis: 1 or -1
};

struct Inlet {
  Opening opening;
  double speed = 0;                      // m/s. It is used if there is no discharge.
  std::optional<double> discharge = {};  // m^3/s; in 2D, m^2/s
  double ramp = 0;                       // seconds in which the flow rises from zero
};

// With neither a level nor a pressure, the water falls out freely.
struct Outlet {
  Opening opening;
  std::optional<double> level = {};
  std::optional<double> pressure = {};  // Pa, at and above the level
};

// Its damping rises from zero at `start` to `rate` at `end`, and stays so beyond.
struct AbsorbingZone {
  glm::dvec3 start{};
  glm::dvec3 end{};
  double rate = 0;  // 1/s
};

// What velocity a wall particle shows the water, along the wall: its own; the water's, mirrored so
// that on the surface it is the wall's; or the water's.
enum class Slip : std::uint8_t { kPlain, kNone, kFree };
constexpr std::array<std::string_view, 3> kSlipNames = {"plain", "no-slip", "free-slip"};

enum class Quantity : std::uint8_t {
  kHeight,
  kPressure,
  kForce,
  kVelocity,
  kElevation,
  kDischarge,
  kMoment,
  kEnergy,
};
constexpr std::array<std::string_view, 8> kProbeTypes = {
    "height", "pressure", "force", "velocity", "elevation", "discharge", "moment", "energy"};

// What a force or a moment is measured on.
enum class Target : std::uint8_t { kObstacle, kBody, kTank };

// How a step advances the water; docs/method.md explains both.
enum class Integrator : std::uint8_t { kAdamsBashforth, kLeapfrog };
constexpr std::array<std::string_view, 2> kIntegratorNames = {"adams-bashforth", "leapfrog"};

constexpr std::string_view name(Integrator integrator) {
  return kIntegratorNames.at(static_cast<std::size_t>(integrator));
}

constexpr double default_courant(Integrator integrator) {
  return integrator == Integrator::kLeapfrog ? 1.2 : 0.2;
}

// A set of defaults for [physics]; docs/scenes.md lists both.
enum class Scheme : std::uint8_t { kClassic, kLowDissipation };
constexpr std::array<std::string_view, 2> kSchemeNames = {"classic", "low-dissipation"};

struct Probe {
  std::string name;
  Quantity quantity = Quantity::kHeight;
  glm::dvec3 position{};
  std::size_t obstacle = 0;  // for a force or a moment: the index of the obstacle or the body
  Target target = Target::kObstacle;
  Box section = {};  // for a discharge; it is flat along one axis

  [[nodiscard]] bool is_load() const {
    return quantity == Quantity::kForce || quantity == Quantity::kMoment;
  }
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

  Scheme scheme = Scheme::kClassic;
  // Set if the file left the scheme open. It is the file's alpha under the classic scheme.
  std::optional<double> classic_viscosity = {};
  double riemann_dissipation = 0;  // eta, 0 to 10
  double acoustic_damping = 0;     // 0 to 2
  bool has_wall_law = false;       // `slip` is then kPlain
  double roughness = 0;            // m: the equivalent sand roughness of all walls

  std::vector<FreeBody> bodies = {};
  std::vector<Inlet> inlets = {};
  std::vector<Outlet> outlets = {};
  std::vector<AbsorbingZone> absorbing_zones = {};
  bool is_built_in = false;
  std::vector<std::string> changes = {};  // to its file, each as KEY=VALUE
  int processes = 1;                      // that share its particles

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
    PhysicsKey{"riemann_dissipation", &Scene::riemann_dissipation, 0, 10},
    PhysicsKey{"acoustic_damping", &Scene::acoustic_damping, 0, 2},
    PhysicsKey{"roughness", &Scene::roughness, 0, 10},
};

// These throw Error, naming the file, the line and the cause.
Scene parse_scene(std::string_view toml_text, const std::string& name);
Scene load_scene(const std::string& path_or_built_in_name);

// The same, with changes to the file's values, such as "physics.kinematic_viscosity=1e-4".
Scene parse_changed_scene(std::string_view toml_text, const std::string& name,
                          const std::vector<std::string>& changes);
Scene load_changed_scene(const std::string& name, const std::vector<std::string>& changes);

// The words of a command line that ask for this scene, at its spacing.
std::vector<std::string> scene_words(const Scene& scene);

// A built-in scene as release 0.1.0 had it, at the same spacing. Any other scene stays as it is.
Scene as_first_released(Scene scene);

// The scene with the classic scheme, unless its file has chosen another or needs one.
Scene with_classic_scheme(Scene scene);

// The scene with this integrator, unless its file has chosen one. A Courant number that was the
// default becomes the new integrator's default. Adams-Bashforth also brings the classic scheme.
Scene with_default_integrator(Scene scene, Integrator integrator);

std::vector<std::string> built_in_scenes();

}  // namespace spillway
