#include "sim/scene/scene.hpp"

#include "sim/scene/particles.hpp"
#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

constexpr std::string_view kSmallest = R"(spacing = 0.1
[tank]
min = [0.0, 0.0]
max = [2.0, 1.0]
[[fluid]]
shape = "box"
min = [0.0, 0.0]
max = [1.0, 0.5]
)";

std::string edited(std::string_view from, std::string_view to) {
  std::string text(kSmallest);
  return text.replace(text.find(from), from.size(), to);
}

// The first released format, with every key. This text must always open, to these values.
TEST(Scene, VersionOneIsReadWhole) {
  const Scene scene = parse_scene(R"(version = 1
spacing = 0.05
gravity = [0.5, 0.25, -9.0]
[physics]
density = 900.0
smoothing_ratio = 1.5
sound_speed = 34.1
artificial_viscosity = 0.02
density_diffusion = 0.15
courant = 0.1
[tank]
min = [-1.0, 0.0, 0.0]
max = [1.6, 0.67, 0.4]
open_top = true
[[fluid]]
shape = "box"
min = [0.0, 0.0, 0.0]
max = [0.4, 0.67, 0.3]
[[obstacle]]
shape = "box"
min = [0.9, 0.24, 0.0]
max = [1.02, 0.36, 0.45]
)",
                                  "all");
  EXPECT_EQ(scene.dimension, 3);
  EXPECT_EQ((std::vector{scene.spacing, scene.gravity.x, scene.gravity.y, scene.gravity.z,
                         scene.density, scene.smoothing_ratio.value_or(0),
                         scene.sound_speed.value_or(0), scene.artificial_viscosity,
                         scene.density_diffusion, scene.courant, scene.tank.min.x, scene.tank.max.y,
                         scene.fluid.at(0).max.z, scene.obstacles.at(0).min.y}),
            (std::vector{0.05, 0.5, 0.25, -9.0, 900.0, 1.5, 34.1, 0.02, 0.15, 0.1, -1.0, 0.67, 0.3,
                         0.24}));
  EXPECT_TRUE(scene.open_top);
}

TEST(Scene, TwoNumbersMeanTwoDimensionsWithTheLastAxisUp) {
  const Scene scene = parse_scene(kSmallest, "small");
  EXPECT_EQ(scene.dimension, 2);
  EXPECT_TRUE(scene.tank.max == glm::dvec3(2, 0, 1));
  EXPECT_TRUE(scene.gravity == glm::dvec3(0, 0, -9.81));
  EXPECT_FALSE(scene.open_top);
}

TEST(Scene, FilesAsPeopleSaveThemGiveTheSameWater) {
  std::string windows = "\xEF\xBB\xBF";
  for (const char letter : edited("[2.0, 1.0]", "[2, 1]"))
    windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  const Scratch scratch;
  const Scene scene = load_scene(scratch.write("b\xC3\xA9ton scene.toml", windows));
  EXPECT_TRUE(initial_state(make_model(scene)) ==
              initial_state(make_model(parse_scene(kSmallest, ""))));
  EXPECT_TRUE(contains(failure_of([&] { load_scene(scratch.write("wide", "\xFF\xFEs")); }).message,
                       "UTF-16"));
  EXPECT_TRUE(contains(failure_of([&] { load_scene("/dev/zero"); }).message, "larger than"));
}

TEST(Scene, MistakesGetTheFileTheLineAndTheCause) {
  const std::string small(kSmallest);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "f:1: 'spacing' is missing"},
      {"spacing = 0.1", "'tank' is missing"},
      {small.substr(0, small.find("[[")), "'fluid' is missing"},
      {edited("0.1", "0,1"), "f:1: not valid TOML"},
      {edited("0.1", "\"0.1\""), "f:1: 'spacing' must be a number"},
      {edited("0.1", "true"), "must be a number"},
      {edited("0.1", "nan"), "is nan, but must be from"},
      {edited("0.1", "-0.1"), "must be from"},
      {edited("spacing", "spaceing"), "Did you mean 'spacing'?"},
      {"version = 3\nnew_key = 1\n" + small, "f:1: this Spillway reads scenes with 'version = 1'"},
      {"version = 1\nphysics.integrator = 'leapfrog'\n" + small, "needs 'version = 2'"},
      {"physics.integrator = 'leapfrogg'\n" + small, "leapfrog"},
      {"version = \"1\"\n" + small, "f:1: 'version' must be a number"},
      {"gravity = [0, 0, -1]\n" + small, "f:1: 'gravity' has 3 numbers"},
      {"gravity = -9.81\n" + small, "list of 2 or 3 numbers"},
      {edited("[2.0, 1.0]", "[2.0, inf]"), "f:4: 'max' in [tank] must hold finite numbers"},
      {edited("[2.0, 1.0]", "[2.0, 0.0]"), "must exceed 'min'"},
      {edited("[tank]", "[tank]\nopen_top = 1"), "f:3: 'open_top' in [tank] must be true or false"},
      {edited("[tank]", "[[tank]]"), "must be one table"},
      {edited("[[fluid]]", "[fluid]"), "double brackets"},
      {edited("box", "blob"), "f:6: 'shape' in [[fluid]] is \"blob\""},
      {edited("[1.0, 0.5]", "[1.0, 1.5]"), "f:8: 'max' in [[fluid]] lies outside the tank"},
      {edited("max = [1.0, 0.5]", ""), "f:5: 'max' in [[fluid]] is missing"},
      {small + "[physics]\nviscosity = 1", "f:10: 'viscosity' in [physics] is not a known key"},
      {small + "[physics]\nsound_speed = 0", "'sound_speed' in [physics] is 0"},
      {small + "[[obstacle]]\nmin = [5, 0]\nmax = [6, 1]", "whole obstacle outside the tank"},
      {small + "[[obstacle]]\nmin = [0, 0]\nmax = [2, 1]", "inside obstacles"},
      {edited("[1.0, 0.5]", "[1.0, 0.01]"), "too thin"},
      {edited("0.1", "1.5"), "narrower than the spacing"},
      {edited("0.1", "1e-6"), "the limit is 65536"},
      {edited("[2.0, 1.0]", "[1e300, 1.0]"), "the limit is 65536"},
  };
  for (const auto& [text, cause] : cases) {
    const Failure failure = failure_of([&] { make_model(parse_scene(text, "f")); });
    EXPECT_EQ(failure.cause, Cause::kBadInput);
    EXPECT_TRUE(contains(failure.message, cause));
  }
}

TEST(Scene, EveryBuiltInSceneHasWater) {
  ASSERT_GE(built_in_scenes().size(), 2U);
  for (const std::string& name : built_in_scenes())
    EXPECT_GE(model_of(name).fluid_count, 400) << name;
}

}  // namespace
}  // namespace spillway::test
