#include "sim/scene/scene.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/embedded.hpp"
#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/spelling.hpp"
#include "base/toml_change.hpp"
#include "base/toml_file.hpp"
#include "sim/scene/body_reader.hpp"
#include "sim/scene/open_boundary_reader.hpp"
#include "sim/scene/physics_reader.hpp"
#include "sim/scene/probe_reader.hpp"
#include "sim/scene/region_reader.hpp"
#include "sim/scene/wave_reader.hpp"

namespace spillway {
namespace {

constexpr std::size_t kLargestFile = 1 << 20;

void read_tank(const TomlSection& tank, Scene& scene) {
  scene.dimension = tank.vector_length("min");
  scene.tank = read_box(tank, scene);
  scene.open_top = tank.flag("open_top").value_or(false);
  const std::string_view letters = scene.dimension == 3 ? "xyz" : "x-y";
  for (const std::string& name : tank.texts("periodic")) {
    const std::size_t axis =
        name.size() == 1 && name != "-" ? letters.find(name) : std::string::npos;
    if (axis == std::string::npos) {
      tank.fail("periodic", fmt::format(R"(has "{}", but the axes are {})", name,
                                        scene.dimension == 3 ? "x, y and z" : "x and y"));
    }
    scene.periodic[static_cast<int>(axis)] = true;
  }
  if (scene.open_top && scene.periodic.z)
    tank.fail("periodic", "joins the top to the floor, so the top cannot be open");
  if (tank.has("lid_velocity")) {
    scene.lid_velocity = tank.vector("lid_velocity", scene.dimension);
    if (scene.open_top || scene.periodic.z) tank.fail("lid_velocity", "needs a tank with a lid");
    if (scene.lid_velocity.z != 0)
      tank.fail("lid_velocity", "must lie along the lid. For a piston, give an obstacle a motion");
  }
}

// Comes before all else, so that a newer file is not blamed for keys that it may rightly have.
void require_known_version(const toml::table& table, const std::string& name) {
  const toml::node* version = table.get("version");
  if (version == nullptr || !version->is_number()) return;
  if (const auto number = version->value<double>(); number != 1.0 && number != 2.0) {
    throw bad_input(
        "{}:{}: this Spillway reads scenes with 'version = 1' or 'version = 2' only. If the file "
        "is from a newer Spillway, update.",
        name, version->source().begin.line);
  }
}

}  // namespace

Vertical Vertical::against(glm::dvec3 gravity) {
  int axis = 2;
  for (const int other : {1, 0}) {
    if (std::abs(gravity[other]) > std::abs(gravity[axis])) axis = other;
  }
  return {axis, gravity[axis] > 0 ? -1 : 1};
}

Scene parse_scene(std::string_view toml_text, const std::string& name) {
  return parse_changed_scene(toml_text, name, {});
}

Scene parse_changed_scene(std::string_view toml_text, const std::string& name,
                          const std::vector<std::string>& changes) {
  toml::table table = parse_toml(toml_text, name);
  for (const std::string& change : changes) apply_change(table, change);
  require_known_version(table, name);
  const TomlSection root(table, name, "",
                         {"version", "spacing", "gravity", "physics", "tank", "fluid", "obstacle",
                          "probe", "body", "inlet", "outlet", "wave_maker", "absorbing_zone"});
  const auto version =
      static_cast<int>(root.number("version", {1, kSceneVersion}).value_or(kSceneVersion));
  Scene scene;
  scene.name = name;
  scene.changes = changes;
  const auto spacing = root.number("spacing", {kSmallestSpacing, kLargestSpacing});
  if (!spacing) root.fail("spacing", "is missing: give the distance between particles, in metres");
  scene.spacing = *spacing;

  const auto tank =
      root.section("tank", {"min", "max", "open_top", "periodic", "lid_velocity", "motion"});
  if (!tank) root.fail("tank", "is missing: add a [tank] with 'min' and 'max'");
  read_tank(*tank, scene);

  read_physics(root, version, scene);
  scene.tank_motion = read_tank_motion(*tank, scene);
  scene.fluid = read_fluid(root, scene);
  read_open_boundaries(root, scene);
  if (scene.fluid.empty() && scene.inlets.empty())
    root.fail("fluid", "is missing: add a [[fluid]] with 'min' and 'max', or an [[inlet]]");
  scene.obstacles = read_obstacles(root, scene);
  read_waves(root, scene);
  if (std::ranges::any_of(scene.obstacles, &Region::turns))
    require_leapfrog(root, root.has("obstacle") ? "obstacle" : "wave_maker", scene);
  read_bodies(root, scene);
  scene.probes = read_probes(root, scene);
  return scene;
}

Scene as_first_released(Scene scene) {
  for (const EmbeddedFile& file : embedded_released_scenes()) {
    if (std::filesystem::path(file.path).stem() != scene.name || !scene.is_built_in) continue;
    Scene released = parse_changed_scene(file.text, scene.name, scene.changes);
    released.spacing = scene.spacing;
    released.integrator = scene.integrator;
    released.courant = scene.courant;
    released.has_default_integrator = true;
    return released;
  }
  return scene;
}

Scene with_classic_scheme(Scene scene) {
  if (!scene.classic_viscosity) return scene;
  scene.scheme = Scheme::kClassic;
  scene.artificial_viscosity = *scene.classic_viscosity;
  scene.classic_viscosity.reset();
  scene.riemann_dissipation = scene.acoustic_damping = 0;
  scene.has_wall_law = false;
  return scene;
}

Scene with_default_integrator(Scene scene, Integrator integrator) {
  if (integrator == Integrator::kAdamsBashforth) scene = with_classic_scheme(std::move(scene));
  if (!scene.has_default_integrator) return scene;
  if (scene.courant == default_courant(scene.integrator))
    scene.courant = default_courant(integrator);
  scene.integrator = integrator;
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
  return load_changed_scene(path_or_built_in_name, {});
}

Scene load_changed_scene(const std::string& name, const std::vector<std::string>& changes) {
  const std::vector<std::string> names = built_in_scenes();
  if (const auto found = std::ranges::find(names, name); found != names.end()) {
    Scene scene = parse_changed_scene(embedded_scenes()[found - names.begin()].text, name, changes);
    scene.is_built_in = true;
    return scene;
  }
  if (std::error_code error; !std::filesystem::exists(name, error) && !error) {
    const std::vector<std::string_view> views(names.begin(), names.end());
    throw bad_input("There is no file or built-in scene '{}'.{} Built in: {}.", name,
                    did_you_mean(name, views), fmt::join(names, ", "));
  }
  return parse_changed_scene(read_text(name, kLargestFile), name, changes);
}

std::vector<std::string> scene_words(const Scene& scene) {
  std::vector<std::string> words = {scene.name, "--spacing", fmt::to_string(scene.spacing)};
  for (const std::string& change : scene.changes) words.insert(words.end(), {"--set", change});
  return words;
}

}  // namespace spillway
