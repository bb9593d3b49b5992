// `run --output` and `--resume`, and `verify`.
#include <csignal>
#include <random>
#include <thread>

#include "base/text.hpp"
#include "sim/io/results.hpp"
#include "sim/measure/verify/verify.hpp"
#include "tests/support/command.hpp"
#include "tests/support/folders.hpp"

namespace spillway::test {
namespace {

// The runs that are killed have no end in reach, so each signal finds its run alive, however fast
// or slow the machine is. The end is chosen afterwards, from how far they came.
void expect_kills_change_nothing(const std::string& scene, double shortest_run) {
  const std::string command = "run " + scene + " --every 0.02 --checkpoint-every 0.02 --output ";
  const Scratch folder;
  const std::string resume = " --resume " + folder.path();
  std::mt19937 random(scene.size());
  for (int round = 0; round < 5; ++round) {
    const std::size_t frames = std::ranges::count_if(
        files_in(folder), [](const auto& file) { return file.first.ends_with(".vtp"); });
    Process process(
        spillway_command(command + folder.path() + " --until 1e6" + (round > 0 ? resume : "")));
    ASSERT_TRUE(wait_for_file(process, folder.path(frame_name(frames)))) << process.errors();
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 100));
    process.send(round == 2 ? SIGINT : SIGKILL);
    EXPECT_EQ(process.wait(), round == 2 ? 0 : 128 + SIGKILL) << process.errors();
  }
  const Scratch whole;
  const double reached =
      run(command + whole.path() + resume + " --steps 0", 0)["simulated_seconds"];
  const std::string until = fmt::format(" --until {}", std::max(reached + 0.1, shortest_run));
  EXPECT_EQ(run("run " + scene + resume + until, 0)["state_hash"],
            run(command + whole.path() + " --force" + until, 0)["state_hash"]);
  EXPECT_EQ(files_in(folder), files_in(whole));
}

TEST(Output, ARunKilledAtRandomMomentsEndsWithTheSameFiles) {
  expect_kills_change_nothing("wave-tank --particles 1000 --backend cpu", 1);
}

TEST(GpuOutput, ARunKilledAtRandomMomentsEndsWithTheSameFiles) {
  NEED_GPU();
  expect_kills_change_nothing("spillway --particles 60k --backend gpu", 0.7);
}

TEST(Output, VtksOwnReaderReadsIt) {
  NEED_VTK();
  const Scratch folder;
  copy_samples(folder);
  const std::string scene = folder.write("far.toml", R"(spacing = 0.1
physics.sound_speed = 30
tank = {min = [1000, -2000, 0], max = [1001, -1999, 1]}
fluid = [{min = [1000, -2000, 0], max = [1000.5, -1999, 0.4], velocity = [0.5, 0, 0]}]
body = [{min = [1000.6, -1999.7, 0.6], max = [1001, -1999.3, 1], density = 100}])");
  const Json result =
      run(fmt::format("run {} --until 0.1 --every 0.05 --output {}", scene, folder.path("out")), 0);
  Process reader({vtk_python(), folder.path("read_vtk.py"), folder.path("out/particles.pvd")});
  ASSERT_EQ(reader.wait(), 0) << reader.errors();
  const Json frames = Json::parse(reader.output());
  ASSERT_EQ(frames.size(), 3U);
  Process solids({vtk_python(), folder.path("read_vtk.py"), folder.path("out/solids.pvd")});
  ASSERT_EQ(solids.wait(), 0) << solids.errors();
  const Json box = Json::parse(solids.output()).back();
  EXPECT_EQ(Json({box["cells"], box["solid"][0]}), Json({12, 1}));
  EXPECT_NEAR(box["position"][2], result["bodies"][0]["position"][2], 0.04);
  const Json& first = frames[0];
  EXPECT_EQ(Json({first["points"], first["cells"], first["points_in_cells"], first["id"]}),
            Json({200, 200, 200, Json{99.5}}));
  EXPECT_EQ(first["velocity"], Json({0.5, 0, 0}));
  EXPECT_NEAR(first["pressure"][0], 9810 * 0.2, 0.01);
  EXPECT_NEAR(first["density"][0], 1000 + 9810 * 0.2 / (30 * 30), 0.1);
  EXPECT_EQ(frames[2]["time"], result["simulated_seconds"]);
  for (int axis = 0; axis < 3; ++axis)
    EXPECT_NEAR(frames[2]["position"][axis], result["centre_of_mass"][axis], 1e-9);
}

TEST(Output, NothingWrittenIsHarmedWithoutForce) {
  const Scratch folder;
  (void)folder.write("notes.txt", "mine");
  const std::string checkpoint = folder.path("latest.checkpoint");
  const std::string command =
      "run sloshing-tank --particles 300 --backend cpu --until 0.1 --output " + folder.path();
  run(command, 0);
  EXPECT_EQ(lines_of(folder.read("probes.csv")).at(0), "time_s,left_m,wall_Pa");
  EXPECT_EQ(lines_of(folder.read("probes.csv")).size(), 22U);
  const Files before = files_in(folder);
  const auto expect_refusal = [&](const std::string& arguments, const char* cause) {
    EXPECT_TRUE(contains(run(arguments, 2)["error"]["message"], cause));
    EXPECT_EQ(files_in(folder), before);
  };
  expect_refusal(command, "--force");
  expect_refusal("run still-tank --resume " + checkpoint, "of another scene");
  const Scratch other;
  expect_refusal(command + " --force --resume " +
                     other.write("cut", folder.read("latest.checkpoint").substr(0, 999)),
                 "cut short");

  // A limit on the size of files stands for a full disk.
  std::vector<std::string> limited =
      spillway_command("run sloshing-tank --backend cpu --until 0.2 --resume " + checkpoint);
  limited.insert(limited.begin(), {"sh", "-c", "ulimit -f 8; exec \"$@\"", "sh"});
  Process full(limited);
  EXPECT_EQ(full.wait(), 2);
  EXPECT_TRUE(contains(full.errors(), "Cannot write"));
  Files after = files_in(folder);
  after["probes.csv"] = before.at("probes.csv");  // it has more rows
  EXPECT_EQ(after, before);

  EXPECT_EQ(run("run sloshing-tank --backend cpu --until 0.2 --resume " + checkpoint, 0)["frames"],
            5);
  EXPECT_EQ(lines_of(folder.read("probes.csv")).size(), 42U);
  EXPECT_EQ(run(command + " --force", 0)["frames"], 3);
  EXPECT_EQ(files_in(folder), before);
}

TEST(Verify, CoarseVersionsOfTheQuickCasesPassOnTheCpu) {
  const Scratch folder;
  for (const char* arguments : {"hydrostatic --particles 900", "poiseuille --particles 900",
                                "taylor-green --particles 2500", "martin-moyce --particles 800"}) {
    const Json json =
        run(fmt::format("verify {} --backend cpu --output {}", arguments, folder.path()), 0);
    EXPECT_EQ(json["passed"], true);
    EXPECT_LE(json["cases"][0]["error"], json["cases"][0]["tolerance"]);
    EXPECT_TRUE(
        contains(folder.read(json["cases"][0]["name"].get<std::string>() + ".svg"), "<polyline"));
  }
  EXPECT_EQ(run("verify taylor-green --particles 200 --backend cpu", 1)["passed"], false);
  EXPECT_TRUE(
      contains(run("verify poisseuille", 2)["error"]["message"], "Did you mean 'poiseuille'?"));
}

TEST(Verify, TheSlowCavityPassesCoarselyOnTheCpu) {
  CaseResult result;
  add_cavity({.particles = 1600}, 100, result);
  EXPECT_TRUE(passed(result.checks));
}

TEST(Verify, PoiseuillesSeriesStartsAtRestAndEndsAsAParabola) {
  EXPECT_NEAR(poiseuille_speed(0.3, 0, 1, 1, 8), 0, 1e-5);
  EXPECT_DOUBLE_EQ(poiseuille_speed(0.5, 100, 1, 1, 8), 1);
  EXPECT_NEAR(poiseuille_speed(2e-5, 0.045, 1e-3, 1e-6, 1e-4), 4.588135e-07, 1e-12);
}

}  // namespace
}  // namespace spillway::test
