// Scenes that are legal but mislead, and runs that go wrong, say why.
#include "sim/measure/probes.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/window_driver.hpp"

namespace spillway::test {
namespace {

constexpr const char* kPool =
    "spacing = 0.02\ntank.min = [0, 0]\ntank.max = [0.4, 0.5]\n"
    "fluid = [{min = [0, 0], max = [0.4, 0.24]}]\n";

Json run_pool(const Scratch& folder, const std::string& more, const char* goal, int exit_code = 0) {
  return run(fmt::format("run {} {}", folder.write("pool.toml", kPool + more), goal), exit_code);
}

TEST(Warnings, BuiltInScenesHaveNone) {
  for (const std::string& name : built_in_scenes())
    EXPECT_EQ(model_of(name).warnings, std::vector<std::string>()) << name;
  const Json report = run("run dam-break-400 --until 1", 0);
  EXPECT_EQ(report["warnings"], Json::array());
  EXPECT_EQ(report["sound_speed"], model_of("dam-break-400").sound_speed);
  EXPECT_EQ(report["smoothing_length"], model_of("dam-break-400").smoothing_length);
}

TEST(Warnings, EachKindIsGivenBeforeTheRun) {
  const Scratch folder;
  (void)folder.write("clock.csv", "t,x\n1700000000,0\n1700000000.2,0.05\n");
  (void)folder.write("past.csv", "t,x\n-3,0\n-1,0.05\n");
  (void)folder.write("mm.obj", obj_text(box_mesh({0, 0, 0}, {200, 200, 400})));
  (void)folder.write("cm.obj", obj_text(box_mesh({0, 0, 0}, {20, 20, 40})));
  (void)folder.write("film.obj", obj_text(box_mesh({0.1, 0, 0.3}, {0.2, 1, 0.4}) +
                                          box_mesh({0.15, 0, 0.341}, {0.3, 1, 0.345})));
  const std::string block = "obstacle = [{min = [0.1, 0.3], max = [0.2, 0.4], name = 'ram', ";
  for (const auto& [more, words] : std::vector<std::pair<std::string, std::string>>{
           {"tank.motion.table = 'clock.csv'", "from t = 1700000000 to 1700000000.2 s"},
           {block + "motion.table = 'past.csv'}]", "('ram') runs from t = -3 to -1 s"},
           {"tank.motion.angle = 't < 1.234 ? 0 : 10'", "at t = 1.234 s"},
           {block + "motion.offset = ['t < 0.5 ? 0 : 0.05', 0]}]", "jumps by 0.05 m"},
           {"obstacle = [{shape = 'mesh', file = 'mm.obj', offset = [0.3, 0]}]", "millimetres?"},
           {"obstacle = [{shape = 'mesh', file = 'cm.obj', offset = [0.3, 0]}]", "40 m across"},
           {"obstacle = [{min = [0.2, 0], max = [0.22, 0.5], name = 'gate'}]",
            "('gate') is too thin"},
           {"obstacle = [{min = [0, 0.1], max = [0.3, 0.14]}]", "spacing of 0.008 m"},
           {"tank.motion.offset = ['t < 0.1 ? 0 : 0.05', 0]", "at t = 0.1 s"},
           {"physics.shifting = 2", "free surface"},
           {"physics = {shifting = 1, density_diffusion = 0}", "so little diffusion"},
           {"tank.open_top = true\ngravity = [-9.81, 0]", "is not the top"}}) {
    const Json warnings = run_pool(folder, more, "--steps 1")["warnings"];
    ASSERT_EQ(warnings.size(), 1) << more << warnings;
    EXPECT_TRUE(contains(warnings[0], words));
  }
  Process text(spillway_command("run --steps 1 " + folder.path("pool.toml")));
  EXPECT_EQ(text.wait(), 0);
  EXPECT_TRUE(contains(text.errors(), "Warning: open_top"));

  const Model film =
      make_model(load_scene(folder.write("film.toml",
                                         "spacing = 0.02\ntank = {min = [0, 0], max = [0.4, 0.5]}\n"
                                         "fluid = [{shape = 'mesh', file = 'film.obj'}]")));
  EXPECT_TRUE(contains(film.warnings.at(0), "[[fluid]] number 1 is too thin"));
}

TEST(Warnings, EnergyThatNothingSuppliedIsReported) {
  const Scratch folder;
  for (const char* physics :
       {"physics.shifting = 2", "version = 1\nphysics = {shifting = 2, density_diffusion = 0}"})
    EXPECT_TRUE(contains(run_pool(folder, physics, "--until 3")["warnings"].back(), "energy rose"));
  for (const char* more :
       {"", "gravity = [0, 0]", "tank.motion.offset = ['0.02 * sin(8 * t)^2', 0]"})
    EXPECT_EQ(run_pool(folder, more, "--until 1")["warnings"], Json::array()) << more;
}

TEST(Warnings, TheWindowShowsThem) {
  NEED_WINDOW();
  const Scratch folder;
  WindowDriver window(folder.write(
      "gate.toml", std::string(kPool) + "obstacle = [{min = [0.2, 0], max = [0.21, 0.4]}]"));
  EXPECT_TRUE(contains(window.wait_frames(3)["warnings"].at(0), "0.01 m thick"));
  window.screenshot("warning");
  window.click("Hide warnings");
  window.wait_for("the warning to go",
                  [](const Json& now) { return !now["controls"].contains("Hide warnings"); });
}

TEST(Divergence, NamesItsCause) {
  const Scratch folder;
  const std::string slow = "physics.sound_speed = 25\n";
  for (const auto& [more, cause] : std::vector<std::pair<std::string, std::string>>{
           {"tank.motion.offset = ['t < 0.1 ? 0 : 0.2', 0]",
            "jump of 0.2 m in the motion of the tank"},
           {"tank.motion.angle = 't < 0.123 ? 0 : 20'",
            "in the motion of the tank, at t = 0.123 s"},
           {slow + "obstacle = [{min = [0, 0.24], max = [0.4, 0.34], motion.offset = [0, '-0.2 * "
                   "t']}]",
            "squeezed"},
           {slow + "obstacle = [{min = [0.1, 0], max = [0.2, 0.3]}, {min = [0, 0.1], max = [0.1, "
                   "0.3], motion.offset = [0, '-0.1 * t']}]",
            "squeezed between [[obstacle]] number 2"},
           {"physics.sound_speed = 0.5", "raise sound_speed"}}) {
    EXPECT_TRUE(contains(run_pool(folder, more, "--until 2", 5)["error"]["message"], cause));
  }
}

TEST(Gravity, MayPointAlongAnyAxis) {
  for (int k = 0; k < 6; ++k) {
    const int axis = k / 2;
    const bool floor_is_low = k % 2 == 0;
    Scene scene;
    scene.spacing = 0.04;
    scene.gravity = {};
    scene.gravity[axis] = floor_is_low ? -9.81 : 9.81;
    scene.tank = {{}, glm::dvec3(0.48)};
    scene.tank.max[axis] = 0.8;
    Region water = scene.tank;
    (floor_is_low ? water.max : water.min)[axis] = 0.4;
    if (k >= 2) {  // the same water, as a shape that is stored by column
      water.shape = Shape::kMesh;
      water.mesh = std::make_shared<const Mesh>(box_mesh(water.min, water.max));
    }
    scene.fluid = {water};
    glm::dvec3 on_floor(0.24);
    on_floor[axis] = floor_is_low ? 0 : 0.8;
    scene.probes = {{"depth", Quantity::kHeight, on_floor},
                    {"floor", Quantity::kPressure, on_floor}};
    const Model model = make_model(scene);
    const std::vector<double> read = Probes(model).read(*make_solver(model, Backend::kCpu, {}));
    EXPECT_NEAR(read[0], 0.4, 0.002) << k;
    EXPECT_NEAR(read[1], 3924, 10) << k;
  }
}

}  // namespace
}  // namespace spillway::test
