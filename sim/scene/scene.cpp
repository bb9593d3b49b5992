#include "sim/scene/scene.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <glm/geometric.hpp>

#include "sim/embedded.hpp"
#include "sim/failure.hpp"
#include "sim/io/files.hpp"
#include "sim/scene/toml_section.hpp"
#include "sim/spelling.hpp"

namespace spillway {
namespace {

constexpr std::size_t kLargestFile = 1 << 20;
constexpr std::size_t kMostRegions = 64;
constexpr double kStrongestGravity = 1e6;

std::vector<int> axes(const Scene& scene) {
  return scene.dimension == 3 ? std::vector{0, 1, 2} : std::vector{0, 2};
}

Box read_box(const TomlSection& section, const Scene& scene) {
  const Box box{section.vector("min", scene.dimension), section.vector("max", scene.dimension)};
  for (const int axis : axes(scene)) {
    if (box.max[axis] <= box.min[axis]) section.fail("max", "must exceed 'min' on every axis");
  }
  return box;
}

void require_fluid_inside(const TomlSection& section, const Box& box, const Scene& scene) {
  for (const int axis : axes(scene)) {
    const double slack = 1e-6 * (scene.tank.max[axis] - scene.tank.min[axis]);
    const bool has_lid = axis != 2 || !scene.open_top;
    if (box.min[axis] < scene.tank.min[axis] - slack) section.fail("min", "lies outside the tank");
    if (has_lid && box.max[axis] > scene.tank.max[axis] + slack) {
      section.fail("max", "lies outside the tank");
    }
  }
}

// An obstacle may stick out; the part beyond the walls is cut off.
void require_obstacle_inside(const TomlSection& section, const Box& box, const Scene& scene) {
  for (const int axis : axes(scene)) {
    const bool has_lid = axis != 2 || !scene.open_top;
    if (box.max[axis] <= scene.tank.min[axis] ||
        (has_lid && box.min[axis] >= scene.tank.max[axis])) {
      section.fail("min", "puts the whole obstacle outside the tank");
    }
  }
}

using PlacementRule = void (*)(const TomlSection&, const Box&, const Scene&);

std::vector<Box> read_regions(const TomlSection& root, std::string_view key, const Scene& scene,
                              PlacementRule require_placement) {
  std::vector<Box> boxes;
  for (const TomlSection& section : root.sections(key, {"shape", "min", "max"})) {
    if (const std::string shape = section.text("shape").value_or("box"); shape != "box") {
      section.fail("shape", fmt::format(R"(is "{}", but the only shape is "box")", shape));
    }
    boxes.push_back(read_box(section, scene));
    require_placement(section, boxes.back(), scene);
  }
  if (boxes.size() > kMostRegions) {
    root.fail(key, fmt::format("appears {} times; the limit is {}", boxes.size(), kMostRegions));
  }
  return boxes;
}

void read_physics(const TomlSection& root, Scene& scene) {
  if (root.has("gravity")) scene.gravity = root.vector("gravity", scene.dimension);
  if (glm::length(scene.gravity) > kStrongestGravity) {
    root.fail("gravity", fmt::format("must be at most {} m/s^2", kStrongestGravity));
  }
  const auto physics =
      root.section("physics", {"density", "smoothing_ratio", "sound_speed", "artificial_viscosity",
                               "density_diffusion", "courant"});
  if (!physics) return;
  const auto read = [&](std::string_view key, TomlSection::Range range, double& value) {
    value = physics->number(key, range).value_or(value);
  };
  read("density", {1e-3, 1e5}, scene.density);
  read("artificial_viscosity", {0, 10}, scene.artificial_viscosity);
  read("density_diffusion", {0, 1}, scene.density_diffusion);
  read("courant", {0.001, 2}, scene.courant);
  scene.smoothing_ratio = physics->number("smoothing_ratio", {1, 3});
  scene.sound_speed = physics->number("sound_speed", {1e-4, 1e5});
}

toml::table parse_toml(std::string_view text, const std::string& name) {
  try {
    return toml::parse(text, name);
  } catch (const toml::parse_error& error) {
    throw bad_input("{}:{}: not valid TOML. {}.", name, error.source().begin.line,
                    error.description());
  }
}

// Comes before all else, so that a newer file is not blamed for keys that it may rightly have.
void require_known_version(const toml::table& table, const std::string& name) {
  const toml::node* version = table.get("version");
  if (version != nullptr && version->is_number() &&
      version->value<double>() != double{kSceneVersion}) {
    throw bad_input(
        "{}:{}: this Spillway reads scenes with 'version = {}' only. If the file is "
        "from a newer Spillway, update.",
        name, version->source().begin.line, kSceneVersion);
  }
}

}  // namespace

Scene parse_scene(std::string_view toml_text, const std::string& name) {
  const toml::table table = parse_toml(toml_text, name);
  require_known_version(table, name);
  const TomlSection root(table, name, "",
                         {"version", "spacing", "gravity", "physics", "tank", "fluid", "obstacle"});
  (void)root.number("version", {kSceneVersion, kSceneVersion});
  Scene scene;
  scene.name = name;
  const auto spacing = root.number("spacing", {kSmallestSpacing, kLargestSpacing});
  if (!spacing) root.fail("spacing", "is missing: give the distance between particles, in metres");
  scene.spacing = *spacing;

  const auto tank = root.section("tank", {"min", "max", "open_top"});
  if (!tank) root.fail("tank", "is missing: add a [tank] with 'min' and 'max'");
  scene.dimension = tank->vector_length("min");
  scene.tank = read_box(*tank, scene);
  scene.open_top = tank->flag("open_top").value_or(false);

  read_physics(root, scene);
  scene.fluid = read_regions(root, "fluid", scene, require_fluid_inside);
  if (scene.fluid.empty()) root.fail("fluid", "is missing: add a [[fluid]] with 'min' and 'max'");
  scene.obstacles = read_regions(root, "obstacle", scene, require_obstacle_inside);
  return scene;
}

std::vector<std::string> built_in_scenes() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_scenes()) {
    names.push_back(std::filesystem::path(file.path).stem());
  }
  return names;
}

Scene load_scene(const std::string& path_or_built_in_name) {
  const std::string& name = path_or_built_in_name;
  const std::vector<std::string> names = built_in_scenes();
  if (const auto found = std::ranges::find(names, name); found != names.end()) {
    return parse_scene(embedded_scenes()[found - names.begin()].text, name);
  }
  if (std::error_code error; !std::filesystem::exists(name, error) && !error) {
    const std::vector<std::string_view> views(names.begin(), names.end());
    throw bad_input("There is no file or built-in scene '{}'.{} Built in: {}.", name,
                    did_you_mean(name, views), fmt::join(names, ", "));
  }
  return parse_scene(read_text(name, kLargestFile), name);
}

}  // namespace spillway
