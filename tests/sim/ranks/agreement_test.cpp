// Several ranks against one process, on scenes that together have every feature.
#include <glm/geometric.hpp>

#include "base/text.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/io/scene_request.hpp"
#include "sim/measure/step_check.hpp"
#include "tests/sim/ranks/mpi_support.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/scene_text.hpp"

namespace spillway::test {
namespace {

struct Case {
  std::string name;
  std::string text;
  int steps = 0;
  std::vector<std::string> must_happen = {};  // JSON keys that must be over zero
};

std::vector<Case> all_cases() {
  const std::string probes = R"toml(
probe = [{type = "height", position = [0.3, 0]}, {type = "elevation", position = [0.33, 0.2]},
         {type = "pressure", position = [0.2, 0.05]}, {type = "velocity", position = [0.45, 0.1]},
         {type = "discharge", min = [0.3, 0], max = [0.3, 0.5]}, {type = "energy"},
         {type = "force", obstacle = "tank"}, {type = "force", body = "body1"},
         {type = "moment", body = "body1"}])toml";
  return {{"Channel", kScenesWithParts[0] + probes, 120, {"particles_entered", "particles_left"}},
          {"PeriodicAndMoving", kScenesWithParts[1], 60},
          {"RockingAndDraining", kScenesWithParts[2] + probes, 150},
          {"DryAtFirst",
           R"toml(spacing = 0.02
physics.smoothing_ratio = 1.5
tank = {min = [0, 0], max = [0.4, 0.12]}
inlet = [{min = [0, 0], max = [0, 0.08], velocity = 1.5}]
outlet = [{min = [0.4, 0], max = [0.4, 0.12]}])toml",
           1500,
           {"particles_entered", "particles_left", "rebalances"}},
          {"LidAndShifting", R"toml(spacing = 0.02
gravity = [0, 0]
physics = {kinematic_viscosity = 0.01, shifting = 1, smoothing_ratio = 1.5}
tank = {min = [0, 0], max = [1, 0.3], periodic = ["x"], lid_velocity = [1, 0]}
fluid = [{min = [0, 0], max = [1, 0.3], velocity = [0.5, "0.2 * sin(2*pi*x) * sin(pi*y/0.3)"]}]
probe = [{type = "velocity", position = [0.99, 0.2]}, {type = "force", obstacle = "tank"}])toml",
           60},
          {"MeshCutAlongY",
           R"toml(spacing = 0.04
physics.smoothing_ratio = 1.3
tank = {min = [0, 0, 0], max = [0.32, 1.6, 0.4]}
fluid = [{min = [0, 0, 0], max = [0.32, 0.72, 0.28], velocity = [0, 1.5, 0]}]
obstacle = [{name = "ball", shape = "mesh", file = "ball.obj"}]
probe = [{type = "force", obstacle = "ball"}])toml",
           120,
           {"rebalances"}},
          {"Waves", R"toml(spacing = 0.02
physics.smoothing_ratio = 1.5
tank = {min = [0, 0], max = [1.6, 0.4]}
fluid = [{min = [0, 0], max = [1.6, 0.2]}]
wave_maker = {type = "flap", height = 0.05, period = 0.8, ramp = 0.1}
absorbing_zone = [{start = [1, 0], end = [1.6, 0]}])toml",
           150},
          {"AdamsBashforthOverTheRim",
           R"toml(spacing = 0.02
physics.integrator = "adams-bashforth"
tank = {min = [0, 0], max = [1.2, 0.2], open_top = true}
fluid = [{min = [0, 0], max = [0.6, 0.1]}, {min = [1, 0.24], max = [1.2, 0.34], velocity = [3, 0]}]
obstacle = [{min = [0.7, 0], max = [0.8, 0.1]}])toml",
           500,
           {"escaped_particles", "rebalances"}}};
}

// The rates are those that the last step found.
void expect_same_step(const State& got, const State& right) {
  double acceleration_errors = 0;
  double accelerations = 0;
  double rate_errors = 0;
  double rates = 0;
  for (std::size_t id = 0; id < right.particles.size(); ++id) {
    const Particle& a = got.particles.at(id);
    const Particle& b = right.particles[id];
    ASSERT_EQ(a.removed, b.removed) << id;
    ASSERT_LT(glm::distance(a.position, b.position), 1e-6) << id;
    acceleration_errors += std::pow(glm::distance(a.acceleration, b.acceleration), 2);
    accelerations += glm::dot(b.acceleration, b.acceleration);
    rate_errors += std::pow(a.density_rate - b.density_rate, 2);
    rates += std::pow(b.density_rate, 2);
  }
  EXPECT_LT(std::sqrt(acceleration_errors / accelerations), kStepTolerance);
  EXPECT_LT(std::sqrt(rate_errors / rates), kStepTolerance);
  EXPECT_NEAR(got.progress.dt / right.progress.dt, 1, kStepTolerance);
  EXPECT_EQ(got.progress.next_id, right.progress.next_id);
  for (std::size_t k = 0; k < right.bodies.size(); ++k)
    EXPECT_LT(glm::distance(got.bodies.at(k).velocity, right.bodies[k].velocity), 1e-5);
}

void expect_same_totals(const Json& got, const Json& right) {
  for (const char* key : {"steps", "particles_in_tank", "particles_entered", "particles_left",
                          "escaped_particles", "particles_through_walls", "frames"})
    EXPECT_EQ(got[key], right[key]) << key;
  for (const char* key : {"energy", "simulated_seconds"})
    EXPECT_NEAR(got[key].get<double>() / right[key].get<double>(), 1, 1e-3) << key;
  for (std::size_t axis = 0; axis < right["centre_of_mass"].size(); ++axis)
    EXPECT_NEAR(got["centre_of_mass"][axis], right["centre_of_mass"][axis], 1e-4);
  std::int64_t owned = 0;
  for (const Json& load : got["rank_loads"]) owned += load["particles"].get<std::int64_t>();
  EXPECT_EQ(owned, got["particles_in_tank"]);
}

// Each value, to a hundredth of the largest in its column.
void expect_same_table(const std::string& got, const std::string& right) {
  const auto columns_in = [](const std::string& text) {
    std::map<std::size_t, std::vector<double>> columns;
    for (const std::string_view line : lines_of(text) | std::views::drop(1)) {
      std::size_t k = 0;
      for (const std::string_view cell : split(line, ','))
        columns[k++].push_back(std::stod(std::string(cell)));
    }
    return columns;
  };
  auto got_columns = columns_in(got);
  for (const auto& [k, values] : columns_in(right)) {
    ASSERT_EQ(got_columns[k].size(), values.size());
    const auto [low, high] = std::ranges::minmax(values);
    for (std::size_t row = 0; row < values.size(); ++row)
      ASSERT_NEAR(got_columns[k][row], values[row], 0.01 * std::max(-low, high) + 1e-6) << k;
  }
}

class SceneOnRanks : public testing::TestWithParam<Case> {
 protected:
  SceneOnRanks() {
    (void)folder_.write("ball.obj", obj_text(sphere_mesh({0.12, 0.85, 0.08}, 0.12, 8)));
  }

  [[nodiscard]] std::string run_to(int steps, const std::string& output) const {
    return fmt::format("run {} --steps {} --force --output {}", scene_, steps,
                       folder_.path(output));
  }
  [[nodiscard]] State state_in(const std::string& output) const {
    return read_checkpoint(folder_.path(output), make_model(load_scene(scene_)));
  }

  // One step goes on from the checkpoint of one process, and one process from that of the ranks.
  void compare(const std::vector<int>& rank_counts, const std::string& flags) {
    const int steps = GetParam().steps;
    const Json one = run(run_to(steps, "one") + " --backend cpu", 0);
    const std::string from_one = " --resume " + folder_.path("one");
    run(run_to(steps + 1, "next") + from_one + " --backend cpu", 0);
    for (const int ranks : rank_counts) {
      SCOPED_TRACE(fmt::format("{} ranks, {}", ranks, flags));
      const Json many = run_on(ranks, run_to(steps, "many") + " --validate " + flags);
      EXPECT_EQ(many["ranks"], ranks);
      EXPECT_EQ(many["passed"], true);
      for (const std::string& key : GetParam().must_happen) EXPECT_GT(many[key], 0) << key;
      expect_same_totals(many, one);
      for (const char* table : {"/probes.csv", "/bodies.csv"})
        expect_same_table(folder_.read(std::string("many") + table),
                          folder_.read(std::string("one") + table));
      const Json resumed =
          run(run_to(steps, "back") + " --backend cpu --resume " + folder_.path("many"), 0);
      for (const char* key : {"state_hash", "particles_in_tank", "particles_entered"})
        EXPECT_EQ(resumed[key], many[key]) << key;

      run_on(ranks, fmt::format("{}{} {}", run_to(steps + 1, "step"), from_one, flags));
      expect_same_step(state_in("step"), state_in("next"));
    }
  }

  Scratch folder_;
  std::string scene_ = folder_.write("scene.toml", GetParam().text);
};

TEST_P(SceneOnRanks, CpusAgreeWithOneProcess) {
  NEED_MPI();
  compare({2, 3, 5}, "--backend cpu");
}

TEST_P(SceneOnRanks, GpusAgreeWithOneProcess) {
  NEED_MPI();
  NEED_GPU();
  compare({2, 4}, "--backend gpu");
  compare({3}, "--backend gpu --rung grid");
  compare({3}, "--backend gpu --rung list --block-size 70");
}

INSTANTIATE_TEST_SUITE_P(Every, SceneOnRanks, testing::ValuesIn(all_cases()),
                         [](const auto& one) { return one.param.name; });

// The obstacle's pressure depends on water across the seam, which is two supports from a cut.
TEST(HaloOnRanks, ReachesAroundAnObstacleAtAPeriodicSeam) {
  NEED_MPI();
  const Scratch folder;
  const std::string scene = folder.write("seam.toml", R"toml(spacing = 0.02
gravity = [0,0]
physics = {smoothing_ratio=2.5, sound_speed=20, kinematic_viscosity=0.05}
tank = {min=[0,0], max=[1.0,0.5], periodic=["x","y"]}
fluid = [{min=[0,0],max=[1.0,0.5], velocity=["0.5*sin(10*pi*x)",0.2], pressure="8000+7000*sin(10*pi*x)"}]
obstacle = [{min=[0,0],max=[1,0.14]}])toml");
  const Json result = run_on(4, "run --steps 1 --validate --backend cpu " + scene);
  EXPECT_EQ(result["checks"][0]["name"], "final: acceleration");
  EXPECT_LT(result["checks"][0]["error"], 5e-6);  // a halo without that water gives 2e-5
}

// The virtual GPU also finds races, and reads of memory that nothing has written.
TEST(KernelsOnRanks, PassTheChecksOfTheVirtualGpu) {
  NEED_MPI();
  const Scratch folder;
  const std::string scene = folder.write("channel.toml", all_cases().front().text);
  const Json result =
      run_on(2, fmt::format("run {} --steps 25 --backend virtual --validate --output {}", scene,
                            folder.path("out")));
  EXPECT_EQ(Json({result["passed"], result["rung"]}), Json({true, "packed"}));
  EXPECT_TRUE(contains(result["kernels"].dump(), "pack_density_rates"));
  EXPECT_GT(result["particles_entered"], 0);
  EXPECT_GT(result["rank_loads"][0]["migrants"], 0);
}

}  // namespace
}  // namespace spillway::test
