#include "sim/scene/body_reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "sim/scene/physics_reader.hpp"
#include "sim/scene/region_reader.hpp"

namespace spillway {
namespace {

constexpr TomlSection::Range kPositive = {1e-15, 1e15};

void read_mass(const TomlSection& section, const Scene& scene, FreeBody& body) {
  if (section.has("density") && section.has("mass"))
    section.fail("mass", "cannot be combined with 'density'");
  if (!section.has("density") && !section.has("mass"))
    section.fail("density", "is missing: give a 'density' in kg/m^3, or a 'mass' in kg");
  body.density = section.number("density", {1e-4, 1e6}).value_or(0);
  body.mass = section.number("mass", kPositive);
  if (section.has("centre_of_mass"))
    body.centre_of_mass = section.vector("centre_of_mass", scene.dimension);
  if (!section.has("inertia")) return;
  const glm::dvec3 inertia = scene.dimension == 3
                                 ? section.vector("inertia", 3)
                                 : glm::dvec3(section.number("inertia", kPositive).value_or(0));
  if (std::min({inertia.x, inertia.y, inertia.z}) <= 0)
    section.fail("inertia", "must be above zero on every axis");
  body.inertia = inertia;
}

// A 2D body moves in the plane y = 0, and turns only about y.
void read_locks(const TomlSection& section, const Scene& scene, FreeBody& body) {
  using Names = std::vector<std::string_view>;
  const bool is_3d = scene.dimension == 3;
  const Names names =
      is_3d ? Names{"x", "y", "z", "angle_x", "angle_y", "angle_z"} : Names{"x", "y", "angle"};
  body.locked_axes = {false, !is_3d, false};
  body.locked_angles = {!is_3d, false, !is_3d};
  for (const std::string& name : section.texts("lock")) {
    const auto index = static_cast<int>(std::ranges::find(names, name) - names.begin());
    if (index == std::ssize(names)) {
      section.fail("lock", fmt::format(R"(has "{}", but the freedoms are {})", name,
                                       fmt::join(names, ", ")));
    }
    const int freedom = is_3d ? index : 2 * index;
    (freedom < 3 ? body.locked_axes : body.locked_angles)[freedom % 3] = true;
  }
}

void read_velocities(const TomlSection& section, const Scene& scene, FreeBody& body) {
  if (section.has("velocity")) body.velocity = section.vector("velocity", scene.dimension);
  glm::dvec3 degrees{};
  if (scene.dimension == 2) {
    degrees.y = -section.number("angular_velocity", {-1e7, 1e7}).value_or(0);
  } else if (section.has("angular_velocity")) {
    degrees = section.vector("angular_velocity", 3);
  }
  body.angular_velocity = glm::radians(degrees);
  if (body.velocity * glm::dvec3(body.locked_axes) != glm::dvec3())
    section.fail("velocity", "must be 0 along an axis that is locked");
  if (degrees * glm::dvec3(body.locked_angles) != glm::dvec3())
    section.fail("angular_velocity", "must be 0 for an angle that is locked");
}

}  // namespace

void read_bodies(const TomlSection& root, Scene& scene) {
  const auto sections =
      root.sections("body", shape_keys_and({"name", "density", "mass", "centre_of_mass", "inertia",
                                            "velocity", "angular_velocity", "lock", "friction"}));
  if (sections.size() > kMostFreeBodies) {
    root.fail("body",
              fmt::format("appears {} times; the limit is {}", sections.size(), kMostFreeBodies));
  }
  for (const TomlSection& section : sections) {
    require_leapfrog(root, "body", scene);
    FreeBody body{read_shape(section, scene)};
    body.region.name = read_column_name(section, fmt::format("body{}", scene.bodies.size() + 1));
    for (const FreeBody& other : scene.bodies) {
      if (other.region.name == body.region.name) section.fail("name", "is that of an earlier body");
    }
    read_mass(section, scene, body);
    read_locks(section, scene, body);
    read_velocities(section, scene, body);
    body.friction = section.number("friction", {0, 2}).value_or(body.friction);
    scene.bodies.push_back(std::move(body));
  }
}

}  // namespace spillway
