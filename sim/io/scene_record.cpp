#include "sim/io/scene_record.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/ext/vector_uint2_sized.hpp>
#include <glm/geometric.hpp>

#include "base/bytes.hpp"
#include "sim/scene/solid_places.hpp"

namespace spillway {
namespace {

// Positions are from the tank's centre, and turn with it. So the water is where it was, and as
// fast, only if the tank is: three corners that are not in a line fix its pose.
struct TankCorner {
  glm::dvec3 position;
  glm::dvec3 velocity;
};

// These two are part of the checkpoint's format. One ObstacleRecord follows for each obstacle.
struct SceneRecord {
  std::array<TankCorner, 3> corners;
  glm::dvec3 period;
  std::uint32_t open_top;
  std::uint32_t initial_sites;  // checksums, as is the next
  std::uint64_t probes;
  glm::dvec4 initial_flow;  // a weighted mean of the velocities and pressures that the scene gives
};

struct ObstacleRecord {
  std::uint64_t shape;  // a checksum
  Box bounds;           // at the checkpoint's time
};

static_assert(sizeof(SceneRecord) == 216 && sizeof(ObstacleRecord) == 56);

template <class T>
void add_to_checksum(std::uint32_t& sum, const T& value) {
  sum = crc32_z(sum, reinterpret_cast<const Bytef*>(&value), sizeof value);
}

// Of the shape alone, wherever it lies.
std::uint32_t shape_checksum(const Voxels& voxels) {
  const Sites& bounds = voxels.bounds();
  std::uint32_t sum = 0;
  add_to_checksum(sum, bounds.max - bounds.min);
  for (int y = bounds.min.y; y < bounds.max.y && !voxels.is_box(); ++y) {
    for (int x = bounds.min.x; x < bounds.max.x; ++x) {
      for (const Run run : voxels.column(x, y))
        add_to_checksum(sum, glm::ivec4(x - bounds.min.x, y - bounds.min.y, run - bounds.min.z));
    }
  }
  return sum;
}

// Formulas are sampled at a few points, whose steps along the axes have no common period.
glm::dvec4 initial_flow_of(const Model& model) {
  constexpr int kPoints = 8;
  glm::dvec4 mean{};
  for (const Region& region : model.fluid) {
    const Formula pressure_at = region.pressure.value_or(0);
    for (int k = 1; k <= kPoints; ++k) {
      const glm::dvec3 share = glm::fract(glm::dvec3(0.819, 0.671, 0.550) * static_cast<double>(k));
      const glm::dvec3 point = glm::mix(region.min, region.max, share);
      const glm::dvec4 flow(evaluate(region.velocity, point),
                            pressure_at(point) / (model.density * model.sound_speed));
      // Outside a round region, but inside its bounds, a formula need not have a value.
      if (std::isfinite(glm::length(flow))) mean += flow * (2.0 * k / (kPoints * (kPoints + 1)));
    }
  }
  return mean;
}

std::uint32_t probes_checksum(const Model& model) {
  std::uint32_t sum = 0;
  for (const Probe& probe : model.probes) {
    add_to_checksum(sum, probe.quantity);
    add_to_checksum(sum, probe.position);
    if (probe.quantity == Quantity::kDischarge) add_to_checksum(sum, probe.section);
    if (probe.target != Target::kObstacle)
      add_to_checksum(sum, glm::u64vec2(probe.target, probe.obstacle));
    else if (probe.is_load())
      add_to_checksum(sum, shape_checksum(model.obstacle_regions[probe.obstacle]));
  }
  return sum;
}

SceneRecord record_of(const Model& model, double time) {
  SceneRecord record{{}, model.period,           model.open_top ? 1U : 0U,
                     0,  probes_checksum(model), initial_flow_of(model)};
  const Placement placement(model, time);
  const Box& tank = model.tank;
  const std::array corners = {tank.min, tank.max, glm::dvec3(tank.max.x, tank.min.y, tank.min.z)};
  std::ranges::transform(corners, record.corners.begin(), [&](glm::dvec3 corner) {
    return TankCorner{placement.position(corner), placement.velocity(corner, {})};
  });
  for (const Voxels& region : model.fluid_regions) {
    add_to_checksum(record.initial_sites, region.bounds().min);
    add_to_checksum(record.initial_sites, shape_checksum(region));
  }
  return record;
}

glm::dvec3 obstacle_offset(const Model& model, std::size_t obstacle, double time) {
  const auto body = std::ranges::find(model.bodies, obstacle, &Body::obstacle);
  return body != model.bodies.end() ? offset_of(*body, motion_at(model, time)) : glm::dvec3();
}

std::vector<ObstacleRecord> obstacles_of(const Model& model, double time) {
  std::vector<ObstacleRecord> records;
  for (const Voxels& voxels : model.obstacle_regions) {
    const glm::dvec3 offset = obstacle_offset(model, records.size(), time);
    records.push_back({shape_checksum(voxels), model.box_of(voxels.bounds(), offset)});
  }
  // An obstacle that turns is recorded by the places of two of its corners.
  const std::vector<SolidPlace> places = solid_places(model, time, initial_bodies(model));
  for (std::size_t k = 0; k < records.size(); ++k) {
    if (!model.scene.obstacles[k].turns()) continue;
    const glm::dvec3 one = places[k](records[k].bounds.min);
    const glm::dvec3 other = places[k](records[k].bounds.max);
    records[k].bounds = {glm::min(one, other), glm::max(one, other)};
  }
  return records;
}

bool is_same_place(const Model& model, glm::dvec3 a, glm::dvec3 b) {
  return glm::distance(a, b) <= 0.01 * model.spacing;
}

bool is_near_water(const Model& model, const State& state, const Box& box) {
  const glm::dvec3 middle = 0.5 * (box.min + box.max);
  const glm::dvec3 reach = 0.5 * (box.max - box.min) + model.support();
  return std::ranges::any_of(state.particles, [&](const Particle& particle) {
    return !particle.removed &&
           Box{-reach, reach}.holds(model.wrapped(glm::dvec3(particle.position) - middle));
  });
}

// The first of `obstacles` that the water can feel and that is not among `others`, counted from 1.
// Zero if there is none.
std::size_t first_change(const Model& model, const State& state,
                         const std::vector<ObstacleRecord>& obstacles,
                         const std::vector<ObstacleRecord>& others) {
  for (std::size_t k = 0; k < obstacles.size(); ++k) {
    const ObstacleRecord& obstacle = obstacles[k];
    const bool is_unchanged = std::ranges::any_of(others, [&](const ObstacleRecord& other) {
      return other.shape == obstacle.shape &&
             is_same_place(model, other.bounds.min, obstacle.bounds.min) &&
             is_same_place(model, other.bounds.max, obstacle.bounds.max);
    });
    if (!is_unchanged && is_near_water(model, state, obstacle.bounds)) return k + 1;
  }
  return 0;
}

// Water that rests on a surface may be inside it by a rounding error, so a particle counts only if
// it is inside by a tenth of the spacing.
std::int64_t particles_inside(const Model& model, const State& state, std::size_t obstacle) {
  const glm::dvec3 offset = obstacle_offset(model, obstacle, state.progress.time);
  return std::ranges::count_if(state.particles, [&](const Particle& particle) {
    bool inside = !particle.removed;
    for (int k = 0; k < 8 && inside; ++k) {
      const glm::dvec3 corner = 0.2 * glm::dvec3(glm::ivec3(k % 2, k / 2 % 2, k / 4)) - 0.1;
      inside = model.obstacle_regions[obstacle].holds(
          model.site_of(glm::dvec3(particle.position) - offset + corner * model.pitch));
    }
    return inside;
  });
}

std::string obstacle_title(const Model& model, std::size_t number) {
  const std::string& name = model.scene.obstacles.at(number - 1).name;
  return name.empty() ? fmt::format("[[obstacle]] number {}", number)
                      : fmt::format("the obstacle '{}'", name);
}

std::string tank_misfit(const Model& model, const SceneRecord& saved, const SceneRecord& now,
                        double time) {
  if (!is_same_place(model, saved.period, now.period)) return "other axes are periodic";
  if (saved.open_top != now.open_top) return "the tank's open_top has changed";
  for (std::size_t k = 0; k < now.corners.size(); ++k) {
    const TankCorner& before = saved.corners.at(k);
    const TankCorner& after = now.corners.at(k);
    if (!is_same_place(model, before.position, after.position))
      return fmt::format("at t = {:.5g} s, the tank has another position or angle", time);
    if (!(glm::distance(before.velocity, after.velocity) <= 1e-3 * model.sound_speed))
      return fmt::format("at t = {:.5g} s, the tank's motion has another velocity", time);
  }
  return {};
}

}  // namespace

std::string scene_record(const Model& model, double time) {
  std::string bytes;
  put(bytes, record_of(model, time));
  for (const ObstacleRecord& obstacle : obstacles_of(model, time)) put(bytes, obstacle);
  return bytes;
}

bool is_scene_record(std::string_view bytes) {
  return bytes.size() >= sizeof(SceneRecord) &&
         (bytes.size() - sizeof(SceneRecord)) % sizeof(ObstacleRecord) == 0;
}

std::string misfit_of(const State& state, std::string_view record, const Model& model) {
  const double time = state.progress.time;
  if (record.empty()) {
    for (std::size_t k = 0; k < model.obstacle_regions.size(); ++k) {
      if (const std::int64_t count = particles_inside(model, state, k); count > 0)
        return fmt::format("{} would have {} particles inside it", obstacle_title(model, k + 1),
                           count);
    }
    return {};
  }

  const auto saved = take<SceneRecord>(record);
  const SceneRecord now = record_of(model, time);
  if (std::string misfit = tank_misfit(model, saved, now, time); !misfit.empty()) return misfit;

  std::vector<ObstacleRecord> before;
  while (!record.empty()) before.push_back(take<ObstacleRecord>(record));
  const std::vector<ObstacleRecord> after = obstacles_of(model, time);
  if (const std::size_t number = first_change(model, state, after, before); number > 0) {
    return fmt::format("at t = {:.5g} s, {} has another place or shape, and is in or at the water",
                       time, obstacle_title(model, number));
  }
  if (const std::size_t number = first_change(model, state, before, after); number > 0) {
    return fmt::format(
        "at t = {:.5g} s, [[obstacle]] number {} was at the water, and is no longer there", time,
        number);
  }

  if (saved.initial_sites != now.initial_sites) return "a [[fluid]] has another place or shape";
  if (!(glm::distance(saved.initial_flow, now.initial_flow) <= 1e-9 * model.sound_speed))
    return "a [[fluid]] starts with another velocity or pressure";
  return {};
}

bool have_probes_changed(std::string_view record, const Model& model) {
  return !record.empty() && take<SceneRecord>(record).probes != probes_checksum(model);
}

}  // namespace spillway
