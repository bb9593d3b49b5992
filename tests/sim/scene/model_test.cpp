#include "sim/scene/model.hpp"

#include <set>

#include "sim/measure/totals.hpp"
#include "sim/scene/particles.hpp"
#include "sim/scene/walls.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

TEST(Model, TheTwoNamedScenesHaveTheirSizes) {
  EXPECT_EQ(model_of("dam-break-400").fluid_count, 400);
  EXPECT_EQ(model_of("dam-break-400", 400).fluid_count, 400);
  const Model model = model_of("dam-break-3d");
  EXPECT_EQ(model.fluid_count, 89 * 149 * 67);
  EXPECT_DOUBLE_EQ(model.smoothing_length, 1.732 * 0.0045);
  EXPECT_EQ(model.sound_speed, 34.1);
  EXPECT_EQ(model.extrapolation_factor(), 0.5);
  EXPECT_EQ(with_adams_bashforth("dam-break-3d").extrapolation_factor(), 0.5);
  EXPECT_NEAR(model.mass * static_cast<double>(model.fluid_count), 1000 * 0.4 * 0.67 * 0.3, 0.5);
}

TEST(Model, AnySceneRescalesToNearlyAnyCount) {
  for (const std::string& name : built_in_scenes()) {
    for (const std::int64_t wanted : {1000, 77'000, 2'000'000, 200'000'000}) {
      if (name == "poiseuille" && wanted > 1'000'000) {  // a millimetre wide
        EXPECT_TRUE(contains(failure_of([&] { model_of(name, wanted); }).message, "1e-06"));
        continue;
      }
      // These are too long for their height, or have a body whose distance field would be huge.
      if (wanted > 2'000'000 &&
          (name == "flume" || name == "rough-channel" || !load_scene(name).bodies.empty()))
        continue;
      // Counts move a layer at a time. Half a layer of the drop's shallow pool is 3.6% at 77,000.
      const double fine = name == "drop" && wanted == 77'000 ? 0.036 : 0.02;
      const double tolerance = wanted == 1000 ? 0.08 : fine;
      const auto count = static_cast<double>(model_of(name, wanted).fluid_count);
      EXPECT_NEAR(count / static_cast<double>(wanted), 1, tolerance) << name << " " << wanted;
    }
  }
}

TEST(Model, ParticleCountsTakeSuffixes) {
  EXPECT_EQ(parse_particle_count("400"), 400);
  EXPECT_EQ(parse_particle_count("400k"), 400'000);
  EXPECT_EQ(parse_particle_count("1.1M"), 1'100'000);
  EXPECT_EQ(parse_particle_count("1e6"), 1'000'000);
  for (const char* text : {"", "0", "-4", "1.5", "k", "2MB", "nan", "inf", "1,000"}) {
    EXPECT_EQ(failure_of([&] { parse_particle_count(text); }).cause, Cause::kBadInput) << text;
  }
}

TEST(Model, OverlapsAreCarvedAndNoSiteIsUsedTwice) {
  const Model model = make_model(parse_scene(R"(spacing = 0.1
tank = {min = [0, 0], max = [2, 2]}
fluid = [{min = [0, 0], max = [1, 1]}, {min = [0.5, 0.5], max = [1.5, 1.5]}]
obstacle = [{min = [0.8, -1], max = [1.2, 0.7]}, {min = [1, 0.5], max = [1.3, 0.6]}])",
                                             ""));
  EXPECT_EQ(model.fluid_count, 100 + 100 - 25 - 14 - 4 - 1);
  const State state = initial_state(model);
  EXPECT_EQ(totals_of(model, state).trespassers, 0);
  std::set<std::pair<float, float>> sites;
  for (const Particle& particle : state.particles)
    sites.emplace(particle.position.x, particle.position.z);
  for (const glm::vec3 wall : wall_positions(model)) sites.emplace(wall.x, wall.z);
  EXPECT_EQ(std::ssize(sites), model.total_count());
}

TEST(Model, AnObstacleThinnerThanTheSpacingStillHasParticles) {
  Scene scene = scene_of("dam-break-400");
  const std::int64_t walls = make_model(scene).wall_count;
  scene.obstacles = {{{0.6, 0, 0}, {0.601, 0, 0.2}}};
  EXPECT_EQ(make_model(scene).wall_count, walls + 10);
}

TEST(Model, WaterStartsUnderItsOwnWeightUnlessItIsFalling) {
  const Model model = make_model(parse_scene(R"(spacing = 0.1
tank = {min = [0, 0], max = [1, 4]}
fluid = [{min = [0, 0], max = [1, 0.5]}, {min = [0, 0.5], max = [1, 1]}, {min = [0, 2], max = [1, 3]}])",
                                             ""));
  for (const Particle& particle : initial_state(model).particles) {
    const double height = particle.position.z + model.centre.z;
    EXPECT_NEAR(model.pressure_at(particle.density_offset), height < 1 ? 9810 * (1 - height) : 0,
                0.01);
  }
  EXPECT_NEAR(model.sound_speed, 10 * std::sqrt(2 * 9.81 * 3), 1e-9);
}

TEST(Model, ASceneAKilometreAwayIsTheSameScene) {
  Scene scene = scene_of("double-dam-2d");
  const State near = initial_state(make_model(scene));
  for (Box* box : std::vector<Box*>{&scene.tank, &scene.fluid.at(0), &scene.fluid.at(1),
                                    &scene.obstacles.at(0)}) {
    box->min += glm::dvec3(-1000, 0, 1000);
    box->max += glm::dvec3(-1000, 0, 1000);
  }
  EXPECT_TRUE(initial_state(make_model(scene)) == near);
}

TEST(Model, ItsRangesHoldEachKindOfParticle) {
  for (const char* name : {"dam-break-400", "wave-tank"}) {
    const Model model = model_of(name, 600);
    const ParticleRanges ranges = model.ranges();
    const std::vector<WallParticle> walls = wall_particles(model);
    EXPECT_EQ(ranges.fluid.size(), std::ssize(initial_state(model).particles));
    EXPECT_EQ(ranges.fixed_walls.begin, ranges.fluid.end);
    EXPECT_EQ(ranges.fixed_walls.size(), std::ranges::count(walls, kFixed, &WallParticle::mover));
    EXPECT_EQ(ranges.walls().size(), std::ssize(walls));
    EXPECT_EQ(ranges.moving_walls.size() > 0, !model.motions.empty());
  }
}

}  // namespace
}  // namespace spillway::test
