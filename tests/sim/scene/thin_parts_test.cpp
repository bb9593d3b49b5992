// Walls that are thinner than the spacing hold water, and what crosses a wall is counted.
#include <set>

#include "sim/io/checkpoint.hpp"
#include "sim/measure/totals.hpp"
#include "sim/scene/particles.hpp"
#include "tests/support/command.hpp"
#include "tests/support/meshes.hpp"

namespace spillway::test {
namespace {

// Whether water could get from one site to another, by straight steps or across an edge.
bool has_path(const Model& model, glm::ivec3 from, glm::ivec3 to) {
  const Sites room = model.room();
  std::set<std::array<int, 3>> reached;
  for (std::vector<glm::ivec3> waiting = {from}; !waiting.empty();) {
    const glm::ivec3 site = waiting.back();
    waiting.pop_back();
    if (site == to) return true;
    if (glm::clamp(site, room.min, room.max - 1) != site ||
        std::ranges::any_of(model.obstacle_regions,
                            [&](const Voxels& solid) { return solid.holds(site); }) ||
        !reached.insert({site.x, site.y, site.z}).second)
      continue;
    for (int k = 0; k < 27; ++k) {
      const glm::ivec3 step = glm::ivec3(k % 3, k / 3 % 3, k / 9) - 1;
      if (step.x * step.y * step.z == 0) waiting.push_back(site + step);
    }
  }
  return false;
}

Model flat_model(const std::string& text) {
  return make_model(
      parse_scene("spacing = 0.02\ntank = {min = [0, 0], max = [1, 0.8]}\n" + text, "s"));
}

Totals totals_at(const Model& model, double time) {
  const auto solver = make_solver(model, default_backend(), {});
  require(solver->advance({.time = time}));
  return totals_of(model, solver->state());
}

TEST(ThinParts, ARandomThinShellHasNoGap) {
  const Scratch folder;
  for (unsigned seed = 0; seed < 24; ++seed) {
    std::mt19937 random(seed);
    const double thickness = std::uniform_real_distribution(0.0005, 0.06)(random);
    const glm::dvec3 centre(std::uniform_real_distribution(0.47, 0.53)(random));
    const auto surface = [&](double size) {
      return seed % 2 == 0 ? sphere_mesh(centre, size, 6) : box_mesh(centre - size, centre + size);
    };
    const Mesh shell = surface(0.25) + inside_out(surface(0.25 - thickness));
    const Model model = full_tank_around(
        folder, obj_text(seed % 3 == 0 ? shell : turned(shell, centre, random_turn(random))));
    EXPECT_FALSE(model.obstacle_regions[0].holds({10, 10, 10})) << "seed " << seed;
    EXPECT_FALSE(has_path(model, {10, 10, 10}, {0, 0, 0})) << "seed " << seed;
    EXPECT_TRUE(contains(model.warnings.at(0), "('part') is too thin")) << "seed " << seed;
  }
}

TEST(ThinParts, ABarAtAnySlantHasNoGap) {
  for (const double radius : {0.0001, 0.006, 0.012}) {
    for (const double top : {0.3, 0.31, 0.4, 0.77, 1.2}) {
      const Model model = flat_model(fmt::format(
          "fluid = [{{min = [0, 0], max = [0.2, 0.2]}}]\nobstacle = [{{shape = 'cylinder', start = "
          "[0.3, -0.05], end = [{}, 0.85], radius = {}}}]",
          top, radius));
      EXPECT_FALSE(has_path(model, {0, 0, 0}, {49, 0, 0})) << radius << " " << top;
    }
  }
}

TEST(ThinParts, WiresFinsAndSmallBallsKeepSites) {
  const Scratch folder;
  const Mesh block = box_mesh({0.1, 0.1, 0.1}, {0.5, 0.5, 0.5});
  const Mesh wire = box_mesh({0.4, 0.305, 0.305}, {0.9, 0.31, 0.31});
  EXPECT_EQ(full_tank_around(folder, obj_text(block + wire)).fluid_count, 8000 - 512 - 8);
  const Model finned = full_tank_around(
      folder,
      obj_text(block) +
          "v 0.5 0.31 0.1\nv 0.9 0.31 0.1\nv 0.9 0.31 0.5\nv 0.5 0.31 0.5\nf -4 -3 -2 -1\n");
  EXPECT_EQ(finned.fluid_count, 8000 - 512 - 64);
  EXPECT_TRUE(contains(finned.warnings.at(0), "no thickness"));
  EXPECT_EQ(flat_model("fluid = [{min = [0, 0], max = [1, 0.8]}]\n"
                       "obstacle = [{shape = 'sphere', centre = [0.5, 0.4], radius = 0.005}]")
                .fluid_count,
            50 * 40 - 1);
}

TEST(ThinParts, ThickShapesGainNoSitesAndNoWarning) {
  const Scratch folder;
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    const Mesh box = box_mesh(glm::dvec3(0.3), {0.7, 0.6, 0.5});
    EXPECT_EQ(full_tank_around(folder, obj_text(turned(box, glm::dvec3(0.5), random_turn(random))))
                  .warnings,
              std::vector<std::string>());
  }
  // A shallow beach is thin where it meets the floor.
  const Model beach = full_tank_around(folder,
                                       "v 0 0 0\nv 1 0 0\nv 1 0 0.1\nv 0 1 0\nv 1 1 0\nv 1 1 0.1\n"
                                       "f 1 2 3\nf 6 5 4\nf 1 4 5 2\nf 2 5 6 3\nf 1 3 6 4\n");
  EXPECT_EQ(beach.fluid_count, 8000 - 400);
  EXPECT_TRUE(beach.warnings.empty());
}

TEST(ThinParts, ATroughWithThinSidesHoldsItsWater) {
  const Scratch folder;
  const std::string mesh =
      folder.write("trough.obj", obj_text(box_mesh({0.292, -0.1, 0.3}, {0.708, 0.1, 0.4}) +
                                          box_mesh({0.292, -0.1, 0.4}, {0.3, 0.1, 0.7}) +
                                          box_mesh({0.7, -0.1, 0.4}, {0.708, 0.1, 0.7})));
  for (const std::string& parts :
       {"{shape = 'mesh', file = '" + mesh + "'}",
        std::string("{min = [0.292, 0.3], max = [0.708, 0.4]}, {min = [0.281, 0.4], max = [0.293, "
                    "0.7]}, {min = [0.7, 0.4], max = [0.708, 0.7]}")}) {
    const Model model = flat_model(
        "physics.scheme = 'classic'\nfluid = [{min = [0.3, 0.4], max = [0.7, 0.6]}]\nobstacle = [" +
        parts + "]");
    EXPECT_TRUE(contains(model.warnings.back(), "0.008 m thick"));
    EXPECT_TRUE(contains(model.warnings.back(), "A spacing of 0.0026 m would resolve it"));
    EXPECT_NEAR(totals_at(model, 1).centre_of_mass.z, 0.5, 0.005) << parts;
  }
}

// The counts are those of Spillway 0.1, which left gaps in the bar.
TEST(ThinParts, AnOlderCheckpointResumesWithItsOwnSites) {
  const Scratch folder;
  const std::string file = folder.write("bar.toml", R"(version = 1
spacing = 0.02
tank = {min = [0, 0], max = [0.6, 0.4]}
fluid = [{min = [0, 0], max = [0.6, 0.24]}]
obstacle = [{shape = "cylinder", start = [0.25, -0.05], end = [0.4, 0.45], radius = 0.006}])");
  Scene scene = load_scene(file);
  scene.fluid[0].has_old_sites = scene.obstacles[0].has_old_sites = true;
  const Model old = make_model(scene);
  EXPECT_EQ(old.fluid_count, 351);
  EXPECT_EQ(old.wall_count, 350);
  write_checkpoint(folder.path("saved"), old, initial_state(old));
  const Json report = run("run " + file + " --steps 5 --resume " + folder.path("saved"), 0);
  EXPECT_EQ(report["fluid_particles"], old.fluid_count);
  EXPECT_TRUE(contains(report["warnings"].at(0), "older Spillway"));
}

TEST(ThinParts, AParticleBeyondASealedWallIsCounted) {
  const std::string water = "fluid = [{min = [0, 0], max = [0.2, 0.2]}]\n";
  for (const auto& [obstacle, crossings] : std::vector<std::pair<std::string, int>>{
           {"{min = [0.4, 0], max = [0.42, 0.8]}", 2},
           {"{shape = 'cylinder', start = [0.3, -0.1], end = [0.6, 0.9], radius = 0.004}", 2},
           {"{min = [0.4, 0], max = [0.42, 0.7]}", 0}}) {  // water can go over this one
    const Model model = flat_model(fmt::format("{}obstacle = [{}]", water, obstacle));
    State state = initial_state(model);
    EXPECT_EQ(totals_of(model, state).trespassers, 0);
    state.particles[3].position.x += 0.7F;
    state.particles[57].position.x += 0.7F;
    EXPECT_EQ(totals_of(model, state).trespassers, crossings) << obstacle;
  }
}

}  // namespace
}  // namespace spillway::test
