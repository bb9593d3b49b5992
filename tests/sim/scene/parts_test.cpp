// Reading schemes, bodies, openings, wave makers, polygons and turned boxes.
#include "sim/scene/placement.hpp"
#include "tests/support/scene_text.hpp"

namespace spillway::test {
namespace {

constexpr const char* kTankWithWater = R"toml(spacing = 0.02
tank = {min = [0, 0], max = [2, 1]}
fluid = [{min = [0, 0], max = [2, 0.4]}]
)toml";

TEST(Schemes, Format1AndTheBenchmarkKeepTheClassicOne) {
  const Model first = model_of_text(std::string("version = 1\n") + kTankWithWater);
  const Model named = model_of_text(std::string(kTankWithWater) + "physics.scheme = 'classic'");
  const Model fallen_back = make_model(
      with_default_integrator(parse_scene(kTankWithWater, "test"), Integrator::kAdamsBashforth));
  for (const Model& model : {first, named, fallen_back, model_of("dam-break-3d", 1000)}) {
    EXPECT_EQ(model.artificial_viscosity, 0.1);
    EXPECT_NEAR(model.smoothing_length / model.spacing, std::sqrt(model.dimension), 1e-3);
    EXPECT_EQ(model.scene.riemann_dissipation + model.scene.acoustic_damping, 0);
    EXPECT_FALSE(model.scene.has_wall_law);
  }
  const Model usual = model_of_text(kTankWithWater);
  EXPECT_EQ(usual.artificial_viscosity, 0);
  EXPECT_TRUE(usual.scene.has_wall_law);
}

TEST(Schemes, APeriodicAxisThatSuitedTheClassicOneIsNotRefused) {
  const Model model = model_of_text(R"toml(spacing = 0.05
tank = {min = [0, 0], max = [0.6, 1], periodic = ["x"]}
fluid = [{min = [0, 0], max = [0.6, 0.5]}])toml");
  EXPECT_NEAR(model.smoothing_length, 0.6 / 8, 1e-4);
}

TEST(Schemes, ABuiltInSceneOfTheReleaseIsStillThereForItsCheckpoints) {
  const Scene released = with_default_integrator(as_first_released(load_scene("spillway")),
                                                 Integrator::kAdamsBashforth);
  EXPECT_EQ(released.tank.max, glm::dvec3(2.4, 0.5, 0.8));
  EXPECT_EQ(released.artificial_viscosity, 0.03);
  EXPECT_EQ(released.courant, 0.2);
  EXPECT_EQ(released.integrator, Integrator::kAdamsBashforth);
}

// A script reads probes.csv by the names or the order of its columns.
TEST(BuiltInScenes, KeepTheProbesOfTheReleaseInTheirOrder) {
  std::size_t compared = 0;
  for (const std::string& name : built_in_scenes()) {
    const Scene now = load_scene(name);
    const std::vector<Probe> released = as_first_released(now).probes;
    ASSERT_GE(now.probes.size(), released.size()) << name;
    for (std::size_t k = 0; k < released.size(); ++k, ++compared) {
      EXPECT_EQ(now.probes[k].name, released[k].name) << name;
      EXPECT_EQ(now.probes[k].quantity, released[k].quantity) << name;
    }
  }
  EXPECT_GT(compared, 0U);
}

TEST(Shapes, APolygonAndATurnedBoxHaveTheirAreas) {
  const auto area_of = [](const std::string& shape) {
    return 1e-4 *
           count_fluid(parse_scene(
               "spacing = 0.01\ntank = {min = [0, 0], max = [2, 2]}\n[[fluid]]\n" + shape, "test"));
  };
  const std::string concave = "shape = 'polygon'\npoints = ";
  EXPECT_NEAR(area_of(concave + "[[0, 0], [1, 0], [2, 0], [2, 1], [1, 0.5], [0, 1], [0, 0]]"), 1.5,
              0.005);
  EXPECT_NEAR(area_of(concave + "[[0, 1], [1, 0.5], [2, 1], [2, 0], [0, 0]]"), 1.5, 0.005);
  EXPECT_NEAR(area_of("min = [0.5, 0.9]\nmax = [1.5, 1.1]\nrotation = 30"), 0.2, 0.002);

  const Model model =
      model_of_text(std::string(kTankWithWater) +
                    "obstacle = [{min = [0.6, 0.45], max = [1.4, 0.55], rotation = 45}]");
  EXPECT_TRUE(model.obstacle_regions[0].holds(model.site_of({0.2, 0, 0.2}))) << "anticlockwise";
  EXPECT_FALSE(model.obstacle_regions[0].holds(model.site_of({0.2, 0, -0.2})));
}

TEST(SceneParts, EachMistakeNamesItsCause) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"body = [{min = [1, 0.5], max = [1.3, 0.8]}]", "give a 'density'"},
      {"body = [{min = [1, 0.5], max = [1.3, 0.8], mass = 1, density = 1}]", "cannot be combined"},
      {"body = [{min = [1, 0.5], max = [1.3, 0.8], mass = 1, lock = ['z']}]", "x, y, angle"},
      {"body = [{min = [1, 0.5], max = [1.3, 0.8], mass = 1, lock = ['x'], velocity = [1, 0]}]",
       "locked"},
      {"version = 1\nbody = [{min = [1, 0.5], max = [1.3, 0.8], mass = 1}]", "version = 2"},
      {"version = 1\nphysics.roughness = 0.01", "version = 2"},
      {"physics = {roughness = 0.01, walls = 'free-slip'}", "wall-law"},
      {"inlet = [{min = [0.5, 0], max = [0.5, 0.4], velocity = 1}]", "at 0 or 2, not at 0.5"},
      {"inlet = [{min = [0, 0], max = [0.1, 0.4], velocity = 1}]", "exactly one axis"},
      {"inlet = [{min = [0, 0], max = [0, 0.4]}]", "or a 'discharge' in m^2/s"},
      {"inlet = [{min = [2, 0], max = [2, 0.4], velocity = [1, 0]}]", "straight into the tank"},
      {"inlet = [{min = [0, 0], max = [0, 0.4], velocity = 1}]\noutlet = [{min = [0, 0.3], max = "
       "[0, 1]}]",
       "overlaps"},
      {"inlet = [{min = [0, 0], max = [0, 0.4], velocity = 1}]\nobstacle = [{min = [0, 0], max = "
       "[0.3, 0.2]}]",
       "is covered by"},
      {"gravity = [0, 0]\noutlet = [{min = [2, 0], max = [2, 1], level = 0.3}]", "needs gravity"},
      {"wave_maker = {height = 0.1}", "'period'"},
      {"wave_maker = {height = 0.3, period = 0.8}", "breaks at a height of 0.138"},
      {"wave_maker = {height = 0.1, period = 2, position = 0.01}", "stays in the tank"},
      {"obstacle = [{shape = 'polygon', points = [[0, 0], [1, 1], [1, 0], [0, 0.5]]}]",
       "no edges that cross"},
      {"obstacle = [{shape = 'polygon', points = [0, 0, 1, 1]}]", "pairs of numbers"},
      {"probe = [{type = 'force', body = 'boat'}]", "needs a [[body]]"},
      {"probe = [{type = 'energy', position = [0, 0]}]", "does not go with this type"}};
  for (const auto& [text, cause] : mistakes)
    EXPECT_TRUE(contains(failure_of([&] { model_of_text(kTankWithWater + text); }).message, cause))
        << text;
}

}  // namespace
}  // namespace spillway::test
