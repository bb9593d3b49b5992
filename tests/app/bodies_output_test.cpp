// What `run` writes about bodies, solids and open boundaries.
#include "base/text.hpp"
#include "sim/io/solids_vtk.hpp"
#include "sim/io/vtk.hpp"
#include "tests/support/command.hpp"
#include "tests/support/folders.hpp"

namespace spillway::test {
namespace {

constexpr const char* kSceneWithABall = R"toml(spacing = 0.04
tank = {min = [10, 0], max = [11, 1]}
fluid = [{min = [10, 0], max = [11, 0.2]}]
inlet = [{min = [10, 0], max = [10, 0.2], velocity = 0.5}]
obstacle = [{min = [10.6, 0], max = [10.8, 0.2]}]
body = [{name = "ball", shape = "sphere", centre = [10.5, 0.75], radius = 0.2, density = 500, velocity = [1, 0]}]
)toml";

class BodiesOutput : public testing::Test {
 protected:
  Scratch scenes;
  Scratch results;
  std::string scene = scenes.write("scene.toml", kSceneWithABall);
  std::string command = "run --backend cpu " + scene + " --every 0.05 ";
};

TEST_F(BodiesOutput, HasThemInJsonInCsvAndForParaView) {
  const Json answer = run(command + "--until 0.1 --output " + results.path(), 0);
  const double time = answer["simulated_seconds"];
  ASSERT_EQ(answer["bodies"].size(), 1U);
  EXPECT_EQ(answer["bodies"][0]["name"], "ball");
  EXPECT_NEAR(answer["bodies"][0]["position"][0], 10.5 + time, 1e-5);
  EXPECT_NEAR(answer["bodies"][0]["position"][1], 0.75 - 9.81 * time * time / 2, 1e-5);
  EXPECT_EQ(answer["particles_entered"], 5);

  const std::string table = results.read("bodies.csv");
  EXPECT_TRUE(
      table.starts_with("time_s,ball_x_m,ball_y_m,ball_angle_deg,ball_velocity_x_m_per_s,"));
  EXPECT_TRUE(lines_of(table).at(1).starts_with("0,10.5,0.75,"));
  const std::vector<Frame> frames = frames_in_pvd(results.read("solids.pvd"));
  ASSERT_EQ(frames.size(), 3U);
  EXPECT_EQ(time_of_solids(results.path(frames[2].file)), time);
}

TEST_F(BodiesOutput, AResumedRunEndsWithTheSameFiles) {
  run(command + "--until 0.1 --output " + results.path(), 0);
  const std::string early = results.read("latest.checkpoint");
  run(command + "--until 0.3 --resume " + results.path(), 0);
  (void)results.write("latest.checkpoint", early);
  run(command + "--until 0.2 --resume " + results.path(), 0);
  const Scratch whole;
  run(command + "--until 0.2 --output " + whole.path(), 0);
  EXPECT_EQ(files_in(results), files_in(whole));
}

TEST_F(BodiesOutput, AnotherBodyOrFlowIsRefusedOnResuming) {
  run(command + "--until 0.1 --output " + results.path(), 0);
  const std::string resume = command + "--until 0.2 --resume " + results.path();
  edit(scene, "density = 500", "density = 500, centre_of_mass = [10.5, 0.7]");
  EXPECT_TRUE(contains(run(resume, 2).dump(), "('ball') has another shape or centre of mass"));
  (void)scenes.write("scene.toml", kSceneWithABall);
  edit(scene, "velocity = 0.5", "velocity = 0.1");
  EXPECT_TRUE(contains(run(resume, 2).dump(), "has another size or flow"));
}

TEST_F(BodiesOutput, AUsersFileOfTheSameNameIsKept) {
  (void)results.write("bodies.csv", "mine");
  EXPECT_TRUE(contains(run(command + "--steps 1 --force --output " + results.path(), 2).dump(),
                       "bodies.csv"));
  run("run --backend cpu dam-break-400 --steps 1 --force --output " + results.path(), 0);
  EXPECT_EQ(results.read("bodies.csv"), "mine");
}

}  // namespace
}  // namespace spillway::test
