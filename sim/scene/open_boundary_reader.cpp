#include "sim/scene/open_boundary_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "sim/scene/physics_reader.hpp"
#include "sim/scene/region_reader.hpp"

namespace spillway {
namespace {

constexpr std::size_t kMostOpenings = 16;

bool overlap(const Opening& one, const Opening& other, const Scene& scene) {
  const glm::dvec3 shared =
      glm::min(one.patch.max, other.patch.max) - glm::max(one.patch.min, other.patch.min);
  return one.axis == other.axis && one.inward == other.inward &&
         std::ranges::all_of(scene.axes(),
                             [&](int axis) { return axis == one.axis || shared[axis] > 0; });
}

// The rectangle is cut off at the edges of the tank's side.
Opening read_opening(const TomlSection& section, const Scene& scene,
                     std::vector<Opening>& earlier) {
  const Box box = read_rectangle(section, scene);
  const Box& tank = scene.tank;
  Opening opening{{glm::max(box.min, tank.min), glm::min(box.max, tank.max)}};
  for (const int axis : scene.axes()) {
    if (box.min[axis] == box.max[axis]) opening.axis = axis;
  }
  const int axis = opening.axis;
  const double slack = 1e-6 * (tank.max[axis] - tank.min[axis]);
  opening.inward = box.min[axis] - tank.min[axis] <= slack ? 1 : -1;
  if (opening.inward < 0 && tank.max[axis] - box.min[axis] > slack) {
    section.fail("min", fmt::format("must lie on a side of the tank, at {:g} or {:g}, not at {:g}",
                                    tank.min[axis], tank.max[axis], box.min[axis]));
  }
  if (scene.periodic[axis]) section.fail("min", "lies on a periodic side, which has no wall");
  if (std::ranges::any_of(earlier, [&](const Opening& o) { return overlap(opening, o, scene); }))
    section.fail("min", "overlaps an earlier inlet or outlet");
  if (earlier.size() == kMostOpenings)
    section.fail("min", fmt::format("is one too many; {} openings are the limit", kMostOpenings));
  return earlier.emplace_back(opening);
}

double read_inlet_speed(const TomlSection& section, const Scene& scene, const Opening& opening) {
  if (!section.is_list("velocity")) return section.number("velocity", {1e-12, 1e4}).value_or(0);
  glm::dvec3 velocity = section.vector("velocity", scene.dimension);
  const double speed = velocity[opening.axis] * opening.inward;
  velocity[opening.axis] = 0;
  if (speed <= 0 || velocity != glm::dvec3())
    section.fail("velocity", "must point straight into the tank");
  return speed;
}

Inlet read_inlet(const TomlSection& section, const Scene& scene, const Opening& opening) {
  if (section.has("velocity") && section.has("discharge"))
    section.fail("discharge", "cannot be combined with 'velocity'");
  if (!section.has("velocity") && !section.has("discharge")) {
    section.fail("velocity",
                 fmt::format("is missing: give a 'velocity' in m/s, or a 'discharge' in m^{}/s",
                             scene.dimension));
  }
  return {opening, read_inlet_speed(section, scene, opening),
          section.number("discharge", {1e-18, 1e9}), section.number("ramp", {0, 1e6}).value_or(0)};
}

Outlet read_outlet(const TomlSection& section, const Scene& scene, const Opening& opening) {
  if (scene.open_top && opening.axis == 2 && opening.inward < 0)
    section.fail("min", "lies on the open top, which has no wall");
  const int up = scene.vertical().axis;
  const Outlet outlet{opening, section.number("level", {scene.tank.min[up], 1e9}),
                      section.number("pressure", {0, 1e12})};
  if (outlet.level && scene.gravity[up] == 0)
    section.fail("level", "needs gravity. Give a 'pressure' instead");
  return outlet;
}

}  // namespace

void read_open_boundaries(const TomlSection& root, Scene& scene) {
  std::vector<Opening> all;
  for (const TomlSection& section :
       root.sections("inlet", {"min", "max", "velocity", "discharge", "ramp"})) {
    require_leapfrog(root, "inlet", scene);
    scene.inlets.push_back(read_inlet(section, scene, read_opening(section, scene, all)));
  }
  for (const TomlSection& section : root.sections("outlet", {"min", "max", "level", "pressure"})) {
    require_leapfrog(root, "outlet", scene);
    scene.outlets.push_back(read_outlet(section, scene, read_opening(section, scene, all)));
  }
}

}  // namespace spillway
