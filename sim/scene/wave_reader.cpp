#include "sim/scene/wave_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "sim/scene/physics_reader.hpp"
#include "sim/scene/wave_theory.hpp"

namespace spillway {
namespace {

constexpr std::size_t kMostZones = 8;
constexpr std::array<std::string_view, 2> kPaddleNames = {"piston", "flap"};
constexpr std::array<std::string_view, 2> kWaveNames = {"regular", "solitary"};

double still_depth(const Scene& scene) {
  const int up = scene.vertical().axis;
  double depth = 0;
  for (const Region& water : scene.fluid) {
    depth = std::max(depth, scene.vertical().sign > 0 ? water.max[up] - scene.tank.min[up]
                                                      : scene.tank.max[up] - water.min[up]);
  }
  return depth;
}

Wave read_wave(const TomlSection& section, const Scene& scene) {
  const auto height = section.number("height", {1e-9, 1e4});
  if (!height) section.fail("height", "is missing: give the wave's height, in metres");
  const bool is_solitary = section.choice("wave", kWaveNames) == 1;
  for (const char* key : {"period", "ramp"}) {
    if (is_solitary && section.has(key)) section.fail(key, "does not go with a solitary wave");
  }
  if (!is_solitary && !section.has("period"))
    section.fail("period", R"(is missing: give it in seconds, or write wave = "solitary")");
  const Wave wave{*height, section.number("period", {1e-4, 1e4}).value_or(0),
                  section.number("depth", {1e-9, 1e6}).value_or(still_depth(scene)),
                  -scene.gravity.z};
  if (wave.depth == 0) section.fail("depth", "is missing, and no [[fluid]] shows it");
  if (wave.height > wave.breaking_height()) {
    section.fail("height", fmt::format("is too large: in {:g} m of water, this wave breaks at a "
                                       "height of {:.3g} m",
                                       wave.depth, wave.breaking_height()));
  }
  return wave;
}

// The paddle fills the tank from its low-x end to `position`, so no water is behind it.
Region read_wave_maker(const TomlSection& section, const Scene& scene) {
  const Wave wave = read_wave(section, scene);
  const bool is_flap = section.choice("type", kPaddleNames) == 1;
  const PaddleMotion path =
      paddle_motion(wave, is_flap, section.number("ramp", {1e-6, 1e6}).value_or(2 * wave.period));

  const Box& tank = scene.tank;
  const double at_crest = is_flap ? 1 + wave.height / wave.depth : 1;
  const double needed = tank.min.x + at_crest * path.amplitude;
  const double usual = std::max(needed + 2 * scene.spacing,
                                tank.min.x + std::max(5 * scene.spacing, wave.depth / 4));
  const double position = section.number("position", {-1e9, 1e9}).value_or(usual);
  if (position <= needed || position >= tank.max.x) {
    section.fail("position", fmt::format("must be between {:.4g} and {:.4g}, so that the paddle "
                                         "stays in the tank",
                                         needed, tank.max.x));
  }
  Region paddle(tank.min, {position, tank.max.y, tank.max.z});
  paddle.name = "wave-maker";
  Motion& motion = paddle.motion.emplace();
  if (is_flap) {
    motion.pivot = {position, 0.5 * (tank.min.y + tank.max.y), tank.min.z};
    motion.angle = Formula(fmt::format("-180 / pi * atan({} / {})", path.formula, wave.depth), "t");
  } else {
    motion.offset[0] = Formula(path.formula, "t");
  }
  return paddle;
}

// At the default rate, the longest waves return with under 2% of their height.
AbsorbingZone read_zone(const TomlSection& section, const Scene& scene) {
  const glm::dvec3 start = section.vector("start", scene.dimension);
  const glm::dvec3 end = section.vector("end", scene.dimension);
  if (start == end) section.fail("end", "must differ from 'start'");
  const double celerity = std::sqrt(glm::length(scene.gravity) * still_depth(scene));
  const double rate =
      section.number("rate", {1e-9, 1e9}).value_or(12 * celerity / glm::distance(start, end));
  if (rate == 0) section.fail("rate", "is missing, and has a default only for water under gravity");
  return {start, end, rate};
}

}  // namespace

void read_waves(const TomlSection& root, Scene& scene) {
  if (const auto maker = root.section(
          "wave_maker", {"type", "wave", "height", "period", "depth", "position", "ramp"})) {
    if (scene.vertical() != Vertical{} || scene.gravity.z == 0 || scene.periodic.x)
      root.fail("wave_maker", "needs gravity down the last axis, and walls at the ends of x");
    const auto moves = [](const Region& obstacle) { return obstacle.motion.has_value(); };
    if (std::ranges::count_if(scene.obstacles, moves) == kMostMovers)
      root.fail("wave_maker", fmt::format("is one too many; {} obstacles can move", kMostMovers));
    scene.obstacles.push_back(read_wave_maker(*maker, scene));
  }
  for (const TomlSection& section : root.sections("absorbing_zone", {"start", "end", "rate"})) {
    require_leapfrog(root, "absorbing_zone", scene);
    if (scene.absorbing_zones.size() == kMostZones)
      root.fail("absorbing_zone", fmt::format("appears more than {} times", kMostZones));
    scene.absorbing_zones.push_back(read_zone(section, scene));
  }
}

}  // namespace spillway
