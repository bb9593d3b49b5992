// Resuming with a scene that was edited: the result is right, or the run is refused.
#include <zlib.h>

#include <numbers>

#include "base/bytes.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/scene/particles.hpp"
#include "tests/support/command.hpp"
#include "tests/support/folders.hpp"

namespace spillway::test {
namespace {

constexpr const char* kEditedScene = R"toml(spacing = 0.025
physics = {scheme = "classic", sound_speed = 25, kinematic_viscosity = 1e-6, courant = 0.2}
tank = {min = [0, 0], max = [1.5, 0.5], motion.angle = "3 * sin(5*t)^2"}
fluid = [{min = [0.2, 0], max = [0.7, 0.25], velocity = [0, 0]}]
probe = [{type = "height", position = [0.5, 0]}]
[[obstacle]]
name = "piston"
min = [0.1, 0]
max = [0.2, 0.4]
motion.offset = ["0.2 * t^2", 0]
[[obstacle]]
min = [1.2, 0.1]
max = [1.3, 0.2]
)toml";

class Resume : public testing::Test {
 protected:
  void SetUp() override {
    run(command_with("", "") + " --until 0.1 --output " + results.path(), 0);
  }

  [[nodiscard]] std::string command_with(const std::string& from, const std::string& to) const {
    const std::string scene = scenes.write("scene.toml", kEditedScene);
    edit(scene, from, to);
    return "run --backend cpu " + scene;
  }

  [[nodiscard]] Json resume_with(const std::string& from, const std::string& to,
                                 const std::string& arguments, int exit_code) const {
    return run(fmt::format("{} --resume {} {}", command_with(from, to), results.path(), arguments),
               exit_code);
  }

  void save_as_version_2() const {
    std::string bytes = results.read("latest.checkpoint");
    bytes.resize(bytes.size() - (216 + 2 * 56 + 4));
    bytes.erase(168, 8 + 32);
    bytes[8] = 2;
    put(bytes, static_cast<std::uint32_t>(
                   crc32_z(0, reinterpret_cast<Bytef*>(bytes.data()), bytes.size())));
    (void)results.write("latest.checkpoint", bytes);
  }

  Scratch scenes;
  Scratch results;
};

TEST_F(Resume, RefusesWaterThatDoesNotFitAndChangesNothing) {
  const Files before = files_in(results);
  for (const auto& [from, to, cause] : std::vector<std::array<std::string, 3>>{
           {"[0.1, 0]\nmax = [0.2,", "[0.7, 0]\nmax = [0.8,", "'piston' has another place"},
           {"[0.1, 0]\nmax = [0.2,", "[1.0, 0]\nmax = [1.1,", "number 1 was at the water"},
           {"[1.2, 0.1]\nmax = [1.3,", "[0.7, 0.1]\nmax = [0.8,", "number 2 has another place"},
           {"0.2 * t^2", "5 * t^2", "'piston'"},
           {"0.2 * t^2", "-5 * t^2", "'piston'"},
           {"3 * sin", "6 * sin", "another position or angle"},
           {"sin(5*t)^2", "sin(5*t)^2 + 20 * (t - 0.1)", "the tank"},
           {"[0.2, 0], max = [0.7,", "[0.3, 0], max = [0.8,", "[[fluid]] has another place"},
           {"velocity = [0, 0]", "velocity = ['y', 0]", "another velocity or pressure"},
           {"sound_speed = 25", "sound_speed = 30", "set sound_speed = 25"},
           {"[0.5, 0]", "[0.6, 0]", "The probes"}}) {
    EXPECT_TRUE(contains(resume_with(from, to, "--until 0.2", 2)["error"]["message"], cause)) << to;
    EXPECT_EQ(files_in(results), before);
  }
}

TEST_F(Resume, TakesChangesThatLeaveTheWaterRight) {
  for (const auto& [from, to] : std::vector<std::array<std::string, 2>>{
           {"[1.2, 0.1]\nmax = [1.3,", "[1.3, 0.1]\nmax = [1.4,"},
           {"0.2 * t^2", "0.2 * t^2 + max(t - 0.11, 0)^2"},
           {"sin(5*t)^2", "sin(5*t)^2 + max(t - 0.11, 0)^2"},
           {"\"piston\"", "\"paddle\""},
           {"spacing = 0.025", "gravity = [0, -5]\nspacing = 0.025"},
           {"[0.5, 0]", "[0.6, 0]"}}) {
    const Json result =
        resume_with(from, to, "--until 0.12 --force --output " + scenes.path("b"), 0);
    EXPECT_GE(result["simulated_seconds"], 0.12);
    EXPECT_EQ(result["particles_through_walls"], 0);
  }
}

TEST(ResumeWithIntegrators, TheCheckpointDecidesUnlessTheSceneDoes) {
  const Scratch folder;
  const std::string water =
      "spacing = 0.05\ntank = {min = [0, 0], max = [1, 1]}\nfluid = [{min = [0, 0], max = [0.4, "
      "0.5]}]\n";
  const auto run_with = [&](const std::string& first_lines, const std::string& flags) {
    return run(
        fmt::format("run {} --backend cpu {}", folder.write("s.toml", first_lines + water), flags),
        0);
  };
  const std::string resume =
      "--steps 40 --force --resume " + folder.path("old") + " --output " + folder.path("new");
  (void)run_with("version = 1\n", "--steps 20 --output " + folder.path("old"));
  const Json unbroken = run_with("version = 1\n", "--steps 40");
  EXPECT_EQ(unbroken["integrator"], "adams-bashforth");
  EXPECT_EQ(run_with("", "--steps 40")["integrator"], "leapfrog");
  for (const char* open : {"", "version = 2\n"})
    EXPECT_EQ(run_with(open, resume)["state_hash"], unbroken["state_hash"]);

  const Json switched = run_with("physics.integrator = 'leapfrog'\n", resume);
  EXPECT_EQ(switched["integrator"], "leapfrog");
  EXPECT_GT(switched["simulated_seconds"], 2 * unbroken["simulated_seconds"].get<double>());
  EXPECT_NEAR(switched["energy"], unbroken["energy"], 0.01 * unbroken["energy"].get<double>());
}

TEST_F(Resume, TheTimeStepFollowsNewPhysics) {
  const std::string elsewhere = " --force --output " + scenes.path("b");
  const Json start = resume_with("", "", "--steps 0" + elsewhere, 0);
  const double h = 0.025 * std::numbers::sqrt2;
  for (const auto& [from, to, step] : std::vector<std::tuple<std::string, std::string, double>>{
           {"1e-6", "10", 0.2 * h / (25 + 90 / h)},
           {"courant = 0.2", "courant = 0.01", 0.01 * h / 25}}) {
    const Json next = resume_with(
        from, to, fmt::format("--steps {}{}", start["steps"].get<int>() + 1, elsewhere), 0);
    EXPECT_NEAR(next["simulated_seconds"].get<double>() - start["simulated_seconds"].get<double>(),
                step, 1e-3 * step);
    EXPECT_LT(next["energy"], 1.01 * start["energy"].get<double>());
  }
}

TEST_F(Resume, AnOldCheckpointIsRefusedWithWaterInsideAnObstacle) {
  save_as_version_2();
  for (const auto& [from, to] : std::vector<std::array<std::string, 2>>{
           {"0.2 * t^2", "9 * t^2"}, {"[0.1, 0]\nmax = [0.2,", "[0.7, 0]\nmax = [0.8,"}}) {
    EXPECT_TRUE(contains(resume_with(from, to, "", 2)["error"]["message"], "'piston' would have"));
  }
  EXPECT_GE(resume_with("", "", "--until 0.11", 0)["simulated_seconds"], 0.11);
}

TEST_F(Resume, AnOldCheckpointOfATableKeepsItsPressuresAtANewSoundSpeed) {
  (void)scenes.write("m.csv", "t,x\n0,0\n1,0.02\n");
  const std::string command = command_with(R"(offset = ["0.2 * t^2", 0])", R"(table = "m.csv")");
  run(command + " --until 0.1 --force --output " + results.path(), 0);
  save_as_version_2();
  Scene scene = load_scene(scenes.path("scene.toml"));
  const auto highest_pressure = [&](double sound_speed) {
    scene.sound_speed = sound_speed;
    const Model model = make_model(scene);
    const State state = read_checkpoint(results.path(), model);
    return model.pressure_at(
        std::ranges::max(state.particles, {}, &Particle::density_offset).density_offset);
  };
  const double saved = highest_pressure(25);
  for (const double sound_speed : {25.0001, 22.0})
    EXPECT_NEAR(highest_pressure(sound_speed), saved, 0.01 * saved);
  EXPECT_TRUE(contains(failure_of([&] { highest_pressure(50); }).message, "sound speed"));
}

TEST(LinkedCheckpoint, IsReplacedAndNotOverwritten) {
  const Scratch folder;
  run("run dam-break-400 --backend cpu --steps 2 --output " + folder.path("out"), 0);
  const std::string link = folder.path("out/latest.checkpoint");
  std::filesystem::rename(link, folder.path("target"));
  std::filesystem::create_symlink(folder.path("target"), link);
  std::filesystem::create_hard_link(folder.path("target"), folder.path("old"));
  const std::string before = folder.read("old");
  run("run dam-break-400 --backend cpu --steps 4 --resume " + folder.path("out"), 0);
  EXPECT_TRUE(std::filesystem::is_symlink(link));
  EXPECT_TRUE(folder.read("old") == before);
  EXPECT_EQ(read_checkpoint(link, model_of("dam-break-400")).progress.step, 4);
}

TEST(LinkedCheckpoint, IsReplacedByTheLibraryToo) {
  const Scratch folder;
  const Model model = model_of("dam-break-400");
  const std::string link = folder.path("link");
  std::filesystem::create_symlink(folder.write("target", "before"), link);
  std::filesystem::create_hard_link(folder.path("target"), folder.path("old"));
  write_checkpoint(link, model, initial_state(model));
  EXPECT_TRUE(std::filesystem::is_symlink(link));
  EXPECT_TRUE(folder.read("old") == "before");
  EXPECT_EQ(std::ssize(read_checkpoint(link, model).particles), model.fluid_count);
}

}  // namespace
}  // namespace spillway::test
