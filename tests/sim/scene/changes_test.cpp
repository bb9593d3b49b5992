// Changes to a scene's values, as --set gives them.
#include "tests/support/scene_text.hpp"

namespace spillway::test {
namespace {

TEST(SceneChanges, ReachEveryKindOfValueInTheirOrder) {
  const Scene scene = load_changed_scene(
      "draught", {"physics.kinematic_viscosity=1", "physics.kinematic_viscosity = 1e-4",
                  "physics.walls=no-slip", "gravity=[0, -5]", "fluid.max.1=0.25",
                  "body[0].name=a b", "body.a b.density=300", "body.1.density=400"});
  EXPECT_EQ(scene.kinematic_viscosity, 1e-4);
  EXPECT_EQ(scene.slip, Slip::kNone);
  EXPECT_EQ(scene.gravity, glm::dvec3(0, 0, -5));
  EXPECT_EQ(scene.fluid[0].max.z, 0.25);
  EXPECT_EQ(scene.bodies[0].density, 300);
  EXPECT_EQ(scene.bodies[1].density, 400);
}

TEST(SceneChanges, WorkOnEveryBuiltInSceneAndOnItsReleasedVersion) {
  for (const std::string& name : built_in_scenes()) {
    const Scene scene = load_changed_scene(name, {"physics.kinematic_viscosity=1e-4"});
    EXPECT_EQ(scene.kinematic_viscosity, 1e-4) << name;
    EXPECT_EQ(as_first_released(scene).kinematic_viscosity, 1e-4) << name;
    EXPECT_EQ(scene_words(scene).back(), "physics.kinematic_viscosity=1e-4");
  }
}

TEST(SceneChanges, EachMistakeNamesTheChangeAndTheCause) {
  for (const auto& [change, cause] : std::vector<std::pair<std::string, std::string>>{
           {"physics.densty=1", "Did you mean 'density'"},
           {"phisics.density=1", "Did you mean 'physics'"},
           {"physics.density=1,5", "must be a number"},
           {"physics.density=nan", "must be from"},
           {"physics.density=1\nspacing=1", "must be a number"},
           {"physics.density=", "KEY=VALUE"},
           {"physics..density=1", "KEY=VALUE"},
           {"spacing", "KEY=VALUE"},
           {"spacing.x=1", "has no parts"},
           {"gravity=[0,", "not valid TOML"},
           {"body.density=1", "is a list of 2"},
           {"body.2.density=1", "from 0 to 1"}}) {
    const std::string message =
        failure_of([&] { (void)load_changed_scene("draught", {change}); }).message;
    EXPECT_TRUE(contains(message, change));
    EXPECT_TRUE(contains(message, cause));
  }
}

}  // namespace
}  // namespace spillway::test
