#include "sim/scene/region_reader.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "base/failure.hpp"
#include "sim/scene/mesh_solid.hpp"
#include "sim/scene/prisms.hpp"

namespace spillway {
namespace {

constexpr std::size_t kMostRegions = 64;
constexpr std::size_t kMostCorners = 2000;
constexpr TomlSection::Range kLength = {1e-9, 1e9};

// A file that the scene names is looked for beside the scene. Its errors get the scene's line too.
template <class Read>
auto read_named_file(const TomlSection& section, std::string_view key, const Scene& scene,
                     Read read) {
  std::string name = section.text(key).value_or("");
  if (name.empty()) section.fail(key, "is missing: give the file's path, relative to the scene");
  std::ranges::replace(name, '\\', '/');
  try {
    return read(std::filesystem::path(scene.name).parent_path() / name);
  } catch (const Error& error) {
    const std::string_view cause = error.what();
    section.fail(key, fmt::format("cannot be used. {}",
                                  cause.substr(0, cause.size() - cause.ends_with('.'))));
  }
}

double radius_of(const TomlSection& section) {
  const std::optional<double> radius = section.number("radius", kLength);
  if (!radius) section.fail("radius", "is missing");
  return *radius;
}

void read_sphere(const TomlSection& section, const Scene& scene, Region& region) {
  if (section.has("centre") && section.has("center")) section.fail("center", "repeats 'centre'");
  region.origin = section.vector(section.has("center") ? "center" : "centre", scene.dimension);
  region.radius = radius_of(section);
  region.min = region.origin - region.radius;
  region.max = region.origin + region.radius;
}

void read_cylinder(const TomlSection& section, const Scene& scene, Region& region) {
  region.origin = section.vector("start", scene.dimension);
  const glm::dvec3 end = section.vector("end", scene.dimension);
  region.axis = end - region.origin;
  region.radius = radius_of(section);
  if (glm::length(region.axis) == 0) section.fail("end", "must differ from 'start'");
  const glm::dvec3 axis = glm::normalize(region.axis);
  const glm::dvec3 rim = region.radius * glm::sqrt(glm::max(1.0 - axis * axis, 0.0));
  region.min = glm::min(region.origin, end) - rim;
  region.max = glm::max(region.origin, end) + rim;
}

glm::dquat read_rotation(const TomlSection& section, const Scene& scene) {
  glm::dvec3 degrees{};
  if (scene.dimension == 2) degrees.y = -section.number("rotation", {-360, 360}).value_or(0);
  if (scene.dimension == 3 && section.has("rotation")) degrees = section.vector("rotation", 3);
  return {glm::radians(degrees)};
}

std::vector<Triangle> read_placed_mesh(const TomlSection& section, const Scene& scene,
                                       Region& region) {
  std::vector<Triangle> mesh = read_named_file(section, "file", scene, read_mesh);
  glm::dvec3 scale(1);
  if (section.is_list("scale")) {
    scale =
        section.vector("scale", scene.dimension) + glm::dvec3(0, scene.dimension == 2 ? 1 : 0, 0);
    if (scale.x * scale.y * scale.z == 0) section.fail("scale", "must not be zero on any axis");
  } else {
    scale *= section.number("scale", kLength).value_or(1);
  }
  if (section.has("offset")) region.origin = section.vector("offset", scene.dimension);

  const glm::dquat turn = read_rotation(section, scene);
  for (Triangle& triangle : mesh) {
    for (glm::dvec3& corner : triangle) corner = turn * (scale * corner);
  }
  if (scene.dimension == 2) {  // the scene's plane cuts it through the middle
    const Box bounds = bounds_of(mesh);
    for (Triangle& triangle : mesh) {
      for (glm::dvec3& corner : triangle) corner.y -= 0.5 * (bounds.min.y + bounds.max.y);
    }
  }
  return mesh;
}

void read_mesh_shape(const TomlSection& section, const Scene& scene, Region& region) {
  region.mesh =
      std::make_shared<const std::vector<Triangle>>(read_placed_mesh(section, scene, region));
  const Box bounds = bounds_of(*region.mesh);
  Box tank{scene.tank.min - region.origin, scene.tank.max - region.origin};
  if (scene.dimension == 2) {
    tank.min.y = bounds.min.y;
    tank.max.y = bounds.max.y;
  }
  region.solid = read_named_file(section, "file", scene, [&](const std::filesystem::path& path) {
    return std::make_shared<const MeshSolid>(
        solid_of_mesh(*region.mesh, path.string(), Surroundings{tank, scene.vertical()}));
  });
  const Box filled = bounds_of(region.solid->surface.triangles());  // terrain reaches far down
  region.min = region.origin + glm::min(bounds.min, filled.min);
  region.max = region.origin + glm::max(bounds.max, filled.max);
}

Region read_box_shape(const TomlSection& section, const Scene& scene) {
  const Box box = read_box(section, scene);
  if (!section.has("rotation")) return box;
  TurnedBox turned{0.5 * (box.max - box.min), read_rotation(section, scene)};
  if (scene.dimension == 2) turned.half_size.y = glm::length(turned.half_size);
  Region region = region_of_mesh(box_mesh(turned), 0.5 * (box.min + box.max));
  region.turned_box = turned;
  return region;
}

Region read_polygon(const TomlSection& section, const Scene& scene) {
  const std::vector<glm::dvec2> corners = section.pairs("points");
  if (corners.size() < 3 || corners.size() > kMostCorners)
    section.fail("points", fmt::format("needs from 3 to {} corners", kMostCorners));
  glm::dvec2 across(scene.tank.min.y, scene.tank.max.y);
  if (scene.dimension == 2) {
    if (section.has("y")) section.fail("y", "has no meaning in 2D");
    across = glm::dvec2(-1, 1) * glm::distance(scene.tank.min, scene.tank.max);
  } else if (section.has("y")) {
    const glm::dvec3 ends = section.vector("y", 2);
    across = {ends.x, ends.z};
    if (across.y <= across.x) section.fail("y", "must go from a lower value to a higher one");
  }
  std::vector<Triangle> mesh = polygon_prism(corners, across.x, across.y);
  if (mesh.empty()) section.fail("points", "must enclose an area, with no edges that cross");
  return region_of_mesh(std::move(mesh), {});
}

// A box of fluid that sticks out is taken for a mistake. Anything else is cut off at the walls.
void require_in_tank(const TomlSection& section, const Region& region, const Scene& scene,
                     bool is_fluid) {
  const bool is_box = region.shape == Shape::kBox;
  for (const int axis : scene.axes()) {
    const bool has_lid = axis != 2 || !scene.open_top;
    const double slack = 1e-6 * (scene.tank.max[axis] - scene.tank.min[axis]);
    if (is_box && is_fluid) {
      if (region.min[axis] < scene.tank.min[axis] - slack)
        section.fail("min", "lies outside the tank");
      if (has_lid && region.max[axis] > scene.tank.max[axis] + slack)
        section.fail("max", "lies outside the tank");
    }
    if (region.max[axis] <= scene.tank.min[axis] ||
        (has_lid && region.min[axis] >= scene.tank.max[axis])) {
      section.fail(
          section.has("min") ? "min" : "shape",
          fmt::format(
              "puts the whole {} outside the tank{}", is_fluid ? "fluid" : "obstacle",
              section.has("file") ? ". Is the mesh in millimetres? Then set scale = 0.001" : ""));
    }
  }
}

Motion read_motion(const TomlSection& section, const Scene& scene) {
  Motion motion;
  if (section.has("table")) {
    if (section.has("offset") || section.has("angle"))
      section.fail("table", "cannot be combined with 'offset' or 'angle'");
    motion.table = read_named_file(section, "table", scene, [&](const auto& path) {
      return read_motion_table(path, scene.dimension);
    });
  } else if (!section.has("offset") && !section.has("angle")) {
    section.fail("offset", "is missing: give formulas of t, or a 'table'");
  }
  motion.offset = section.formulas("offset", scene.dimension, "t");
  motion.angle = section.formula("angle", "t");
  try {
    (void)motion.at(0, 1e-4);
  } catch (const Error&) {
    section.fail(section.has("offset") ? "offset" : "angle",
                 "gives no finite number just before or after t = 0");
  }
  return motion;
}

void read_pivot_and_axis(const TomlSection& section, const Scene& scene, glm::dvec3 usual_pivot,
                         Motion& motion) {
  motion.pivot = section.has("pivot") ? section.vector("pivot", scene.dimension) : usual_pivot;
  if (!section.has("axis")) return;
  if (scene.dimension == 2) section.fail("axis", "has no meaning in 2D");
  if (glm::length(section.vector("axis", 3)) == 0) section.fail("axis", "must not be zero");
  motion.axis = glm::normalize(section.vector("axis", 3));
}

void require_few(const TomlSection& root, std::string_view key, std::size_t count) {
  if (count > kMostRegions)
    root.fail(key, fmt::format("appears {} times; the limit is {}", count, kMostRegions));
}

}  // namespace

Box read_box(const TomlSection& section, const Scene& scene) {
  const Box box{section.vector("min", scene.dimension), section.vector("max", scene.dimension)};
  for (const int axis : scene.axes()) {
    if (box.max[axis] <= box.min[axis]) section.fail("max", "must exceed 'min' on every axis");
  }
  return box;
}

Box read_rectangle(const TomlSection& section, const Scene& scene) {
  const Box box{section.vector("min", scene.dimension), section.vector("max", scene.dimension)};
  int flat_axes = 0;
  for (const int axis : scene.axes()) {
    if (box.max[axis] < box.min[axis]) section.fail("max", "must not be less than 'min'");
    flat_axes += box.max[axis] == box.min[axis] ? 1 : 0;
    if (box.max[axis] < scene.tank.min[axis] || box.min[axis] > scene.tank.max[axis])
      section.fail("min", "lies outside the tank");
  }
  if (flat_axes != 1) {
    section.fail("max", fmt::format("must equal 'min' on exactly one axis, so that they make a {}",
                                    scene.dimension == 3 ? "rectangle" : "line"));
  }
  return box;
}

std::string read_column_name(const TomlSection& section, const std::string& usual) {
  std::string name = section.text("name").value_or(usual);
  if (name.empty() || name.find_first_of(",\"\n\r") != std::string::npos) {
    section.fail("name",
                 "heads a CSV column, so it needs some text, and no comma or quotation mark");
  }
  return name;
}

TomlSection::Keys shape_keys_and(TomlSection::Keys more) {
  more.insert(more.begin(), {"shape", "min", "max", "centre", "center", "radius", "start", "end",
                             "file", "scale", "rotation", "offset", "points", "y"});
  return more;
}

Region read_shape(const TomlSection& section, const Scene& scene) {
  // The names of Shape, and then one that becomes a mesh.
  constexpr std::array<std::string_view, 5> kNames = {"box", "sphere", "cylinder", "mesh",
                                                      "polygon"};
  const std::array<std::vector<std::string_view>, 5> keys = {
      {{"min", "max", "rotation"},
       {"centre", "center", "radius"},
       {"start", "end", "radius"},
       {"file", "scale", "rotation", "offset"},
       {"points", "y"}}};
  const std::size_t shape = section.choice("shape", kNames).value_or(0);
  for (const auto& some : keys) {
    for (const std::string_view key : some) {
      if (section.has(key) && std::ranges::count(keys.at(shape), key) == 0) {
        section.fail(key, fmt::format("does not go with shape = \"{}\"", kNames.at(shape)));
      }
    }
  }
  Region region;
  if (shape < kShapeNames.size()) region.shape = static_cast<Shape>(shape);
  if (kNames.at(shape) == "box") region = read_box_shape(section, scene);
  if (kNames.at(shape) == "sphere") read_sphere(section, scene, region);
  if (kNames.at(shape) == "cylinder") read_cylinder(section, scene, region);
  if (kNames.at(shape) == "mesh") read_mesh_shape(section, scene, region);
  if (kNames.at(shape) == "polygon") region = read_polygon(section, scene);
  if (scene.dimension == 2) region.min.y = region.max.y = 0;
  return region;
}

std::vector<Region> read_fluid(const TomlSection& root, const Scene& scene) {
  const auto sections = root.sections("fluid", shape_keys_and({"velocity", "pressure"}));
  require_few(root, "fluid", sections.size());
  const char* place = scene.dimension == 3 ? "xyz" : "x-y";
  std::vector<Region> regions;
  for (const TomlSection& section : sections) {
    Region& region = regions.emplace_back(read_shape(section, scene));
    require_in_tank(section, region, scene, true);
    region.velocity = section.formulas("velocity", scene.dimension, place);
    if (section.has("pressure")) region.pressure = section.formula("pressure", place);
  }
  return regions;
}

std::vector<Region> read_obstacles(const TomlSection& root, const Scene& scene) {
  const auto sections = root.sections("obstacle", shape_keys_and({"name", "motion"}));
  require_few(root, "obstacle", sections.size());
  std::vector<Region> regions;
  int movers = 0;
  for (const TomlSection& section : sections) {
    Region region = read_shape(section, scene);
    require_in_tank(section, region, scene, false);
    region.name = section.text("name").value_or("");
    if (!region.name.empty() && std::ranges::count(regions, region.name, &Region::name) > 0) {
      section.fail("name", "is that of an earlier obstacle");
    }
    if (const auto motion =
            section.section("motion", {"offset", "angle", "table", "pivot", "axis"})) {
      region.motion = read_motion(*motion, scene);
      if (++movers > kMostMovers)
        section.fail("motion", fmt::format("is one too many; {} obstacles can move", kMostMovers));
      read_pivot_and_axis(*motion, scene, 0.5 * (region.min + region.max), *region.motion);
      for (const int axis : scene.axes()) {
        if (scene.periodic[axis] && region.motion->moves_along(axis))
          section.fail("motion", "must be 0 along a periodic axis");
      }
    }
    regions.push_back(std::move(region));
  }
  return regions;
}

std::optional<Motion> read_tank_motion(const TomlSection& tank, const Scene& scene) {
  const auto section = tank.section("motion", {"offset", "angle", "table", "pivot", "axis"});
  if (!section) return std::nullopt;
  Motion motion = read_motion(*section, scene);
  const glm::dvec3 middle_of_floor =
      glm::mix(scene.tank.min, scene.tank.max, 0.5 - 0.5 * scene.vertical().up());
  read_pivot_and_axis(*section, scene, middle_of_floor, motion);
  if (motion.moves_along(3) && glm::any(scene.periodic))
    tank.fail("motion", "cannot turn a periodic tank");
  return motion;
}

}  // namespace spillway
