#include "sim/scene/probe_reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "sim/scene/region_reader.hpp"

namespace spillway {
namespace {

constexpr std::size_t kMostProbes = 64;

void require_keys_of_type(const TomlSection& section, const Probe& probe) {
  const bool is_discharge = probe.quantity == Quantity::kDischarge;
  const bool has_position =
      !is_discharge && probe.quantity != Quantity::kForce && probe.quantity != Quantity::kEnergy;
  const std::array<std::pair<std::string_view, bool>, 5> allowed = {{{"position", has_position},
                                                                     {"obstacle", probe.is_load()},
                                                                     {"body", probe.is_load()},
                                                                     {"min", is_discharge},
                                                                     {"max", is_discharge}}};
  for (const auto& [key, is_allowed] : allowed) {
    if (section.has(key) && !is_allowed) section.fail(key, "does not go with this type");
  }
}

void read_target(const TomlSection& section, const Scene& scene, Probe& probe) {
  std::vector<std::string_view> names;
  if (section.has("body")) {
    if (section.has("obstacle")) section.fail("body", "cannot be combined with 'obstacle'");
    if (scene.bodies.empty()) section.fail("body", "needs a [[body]]");
    for (const FreeBody& body : scene.bodies) names.emplace_back(body.region.name);
    probe.target = Target::kBody;
    probe.obstacle = section.choice("body", names).value_or(0);
    return;
  }
  for (const Region& obstacle : scene.obstacles) {
    if (!obstacle.name.empty()) names.emplace_back(obstacle.name);
  }
  if (names.empty() && section.text("obstacle") != "tank")
    section.fail("obstacle", R"(needs an [[obstacle]] that has a 'name', or the value "tank")");
  names.emplace_back("tank");  // last, so that an obstacle of that name has priority
  const std::optional<std::size_t> chosen = section.choice("obstacle", names);
  if (!chosen) section.fail("obstacle", R"(is missing: give an obstacle's 'name', or "tank")");
  if (*chosen + 1 == names.size()) {
    probe.target = Target::kTank;
    return;
  }
  probe.obstacle =
      std::ranges::find(scene.obstacles, names[*chosen], &Region::name) - scene.obstacles.begin();
}

glm::dvec3 read_point_in_tank(const TomlSection& section, const Scene& scene) {
  const glm::dvec3 point = section.vector("position", scene.dimension);
  for (const int axis : scene.axes()) {
    if (point[axis] < scene.tank.min[axis] ||
        (point[axis] > scene.tank.max[axis] && (axis != 2 || !scene.open_top))) {
      section.fail("position", "lies outside the tank");
    }
  }
  return point;
}

Probe read_probe(const TomlSection& section, const Scene& scene, std::size_t number) {
  const std::optional<std::size_t> type = section.choice("type", kProbeTypes);
  if (!type)
    section.fail("type", fmt::format("is missing: give one of {}", fmt::join(kProbeTypes, ", ")));
  Probe probe{read_column_name(section, fmt::format("{}{}", kProbeTypes.at(*type), number)),
              static_cast<Quantity>(*type)};
  require_keys_of_type(section, probe);
  if (probe.is_load()) read_target(section, scene, probe);
  if (probe.quantity == Quantity::kDischarge) {
    probe.section = read_rectangle(section, scene);
  } else if (probe.quantity == Quantity::kMoment) {
    if (probe.target != Target::kBody) {
      probe.position = section.vector("position", scene.dimension);
    } else if (section.has("position")) {
      section.fail("position", "does not go with 'body', whose moment is about its centre of mass");
    }
  } else if (probe.quantity != Quantity::kForce && probe.quantity != Quantity::kEnergy) {
    probe.position = read_point_in_tank(section, scene);
  }
  return probe;
}

}  // namespace

std::vector<Probe> read_probes(const TomlSection& root, const Scene& scene) {
  std::vector<Probe> probes;
  for (const TomlSection& section :
       root.sections("probe", {"name", "type", "position", "obstacle", "body", "min", "max"})) {
    if (probes.size() == kMostProbes)
      root.fail("probe",
                fmt::format("appears more than {} times, which is the limit", kMostProbes));
    Probe probe = read_probe(section, scene, probes.size() + 1);
    if (std::ranges::count(probes, probe.name, &Probe::name) > 0)
      section.fail("name", "is that of an earlier probe");
    probes.push_back(std::move(probe));
  }
  return probes;
}

}  // namespace spillway
