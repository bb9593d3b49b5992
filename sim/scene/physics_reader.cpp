#include "sim/scene/physics_reader.hpp"

#include <fmt/format.h>

#include <glm/geometric.hpp>

namespace spillway {
namespace {

constexpr double kStrongestGravity = 1e6;

// The names of Slip, and then one more.
constexpr std::array<std::string_view, 4> kWallNames = {"plain", "no-slip", "free-slip",
                                                        "wall-law"};
constexpr std::size_t kWallLaw = 3;

void read_integrator(const TomlSection& physics, int version, Scene& scene) {
  const auto named = physics.choice("integrator", kIntegratorNames);
  if (version == 1) {
    if (named) physics.fail("integrator", "needs 'version = 2' at the top of the file");
    return;
  }
  scene.integrator = named ? static_cast<Integrator>(*named) : Integrator::kLeapfrog;
  scene.has_default_integrator = !named;
  scene.courant = default_courant(scene.integrator);
}

void read_scheme(const TomlSection& physics, Scene& scene) {
  const auto named = physics.choice("scheme", kSchemeNames);
  const bool is_leapfrog = scene.integrator == Integrator::kLeapfrog;
  scene.scheme = static_cast<Scheme>(named.value_or(is_leapfrog ? 1 : 0));
  if (scene.scheme == Scheme::kClassic) return;
  if (named) {
    require_leapfrog(physics, "scheme", scene);
  } else {
    scene.classic_viscosity =
        physics.number("artificial_viscosity", {0, 10}).value_or(scene.artificial_viscosity);
  }
  scene.artificial_viscosity = 0;
  scene.riemann_dissipation = 3;
  scene.acoustic_damping = 1;
}

void read_walls(const TomlSection& physics, Scene& scene) {
  std::size_t usual = scene.scheme == Scheme::kClassic ? 0 : kWallLaw;
  if (scene.kinematic_viscosity > 0) usual = static_cast<std::size_t>(Slip::kNone);
  if (scene.roughness > 0) usual = kWallLaw;
  const std::optional<std::size_t> named = physics.choice("walls", kWallNames);
  if (named == kWallLaw) require_leapfrog(physics, "walls", scene);
  scene.has_wall_law = named.value_or(usual) == kWallLaw;
  scene.slip = scene.has_wall_law ? Slip::kPlain : static_cast<Slip>(named.value_or(usual));
  if (scene.roughness == 0) return;
  if (!scene.has_wall_law) physics.fail("roughness", R"(needs walls = "wall-law")");
  if (scene.vertical() != Vertical{} || scene.gravity.z == 0 || scene.periodic.z)
    physics.fail("roughness", "needs gravity that points down the last axis, to a floor");
}

}  // namespace

void require_leapfrog(const TomlSection& section, std::string_view key, Scene& scene) {
  if (scene.integrator != Integrator::kLeapfrog) {
    section.fail(key,
                 "needs the leapfrog. Write 'version = 2' at the top of the file, and leave out "
                 "'integrator'");
  }
  scene.has_default_integrator = false;
  scene.classic_viscosity.reset();
}

void read_physics(const TomlSection& root, int version, Scene& scene) {
  if (root.has("gravity")) scene.gravity = root.vector("gravity", scene.dimension);
  if (glm::length(scene.gravity) > kStrongestGravity) {
    root.fail("gravity", fmt::format("must be at most {} m/s^2", kStrongestGravity));
  }
  TomlSection::Keys keys;
  for (const PhysicsKey& key : kPhysicsKeys) keys.push_back(key.name);
  keys.insert(keys.end(), {"smoothing_ratio", "sound_speed", "walls", "integrator", "scheme"});
  const toml::table no_keys;
  const TomlSection physics =
      root.section("physics", keys).value_or(TomlSection(no_keys, scene.name, "[physics]", keys));
  read_integrator(physics, version, scene);
  read_scheme(physics, scene);
  for (const PhysicsKey& key : kPhysicsKeys) {
    double& value = scene.*key.member;
    value = physics.number(key.name, {key.lowest, key.highest}).value_or(value);
  }
  for (const char* key : {"riemann_dissipation", "acoustic_damping", "roughness"}) {
    if (physics.has(key)) require_leapfrog(physics, key, scene);
  }
  read_walls(physics, scene);
  scene.smoothing_ratio = physics.number("smoothing_ratio", {1, 3});
  scene.sound_speed = physics.number("sound_speed", {1e-4, 1e5});
}

}  // namespace spillway
