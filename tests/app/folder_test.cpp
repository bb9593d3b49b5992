// A run's folder: who may write to it, what may be removed, and whether its files agree.
#include <csignal>

#include "base/text.hpp"
#include "sim/io/results.hpp"
#include "sim/io/vtk.hpp"
#include "tests/support/command.hpp"
#include "tests/support/folders.hpp"

namespace spillway::test {
namespace {

std::string slosh(const std::string& arguments) {
  return "run sloshing-tank --particles 200 --backend cpu --every 0.01 --probe-every 0.01 " +
         arguments;
}

// With equal intervals, each frame has a row, a line in the series and a file.
void expect_files_agree(const Scratch& folder) {
  const std::vector<Frame> frames = frames_in_pvd(folder.read(kSeriesName));
  const std::string csv = folder.read(kProbesName);
  ASSERT_EQ(lines_of(csv).size(), frames.size() + 1);
  for (std::size_t k = 0; k < frames.size(); ++k) {
    EXPECT_EQ(split(lines_of(csv)[k + 1], ',')[0], fmt::to_string(frames[k].time));
    EXPECT_EQ(time_of_vtp(folder.path(frames[k].file)), frames[k].time);
  }
  EXPECT_EQ(files_in(folder).size(), frames.size() + 3);
}

TEST(Folder, HasOneWriterUntilThatIsKilled) {
  const Scratch folder;
  const Scratch other;
  std::filesystem::create_directory_symlink(folder.path(), other.path("link"));
  Process first(spillway_command(slosh("--until 1e6 --output " + folder.path())));
  ASSERT_TRUE(wait_for_file(first, folder.path(frame_name(1))));
  for (const std::string& second :
       {"--output " + folder.path(), "--force --output " + other.path("link"),
        "--resume " + folder.path(), "--resume " + other.path("link/latest.checkpoint")}) {
    EXPECT_TRUE(contains(run(slosh("--steps 1 " + second), 2)["error"]["message"], "Another run"));
  }
  run(slosh(fmt::format("--steps 1 --resume {} --output {}", folder.path(), other.path("copy"))),
      0);
  first.send(SIGKILL);
  first.wait();
  run(slosh("--steps 1 --resume " + folder.path()), 0);
  expect_files_agree(folder);
}

TEST(Folder, ForceRemovesOnlyResults) {
  const Scratch folder;
  const std::string command = slosh("--force --until 0.02 --output " + folder.path());
  run(command, 0);
  for (const char* name :
       {"particles_for_paper.vtp", "particles_000001_best.vtp", "particles_1.vtp",
        "particles_202401.vtp", "particles_20240131.vtp", "particles_.vtp",
        "particles_000001.vtp.mine.part", "probes.csv.old.part", "a.part"}) {
    (void)folder.write(name, folder.read(frame_name(1)));
  }
  const Files before = files_in(folder);
  run(slosh("--until 0.1 --resume " + folder.path()), 0);
  (void)folder.write(frame_name(11) + ".4711.part", "left by a killed run");
  run(command, 0);
  EXPECT_EQ(files_in(folder), before);
}

TEST(Folder, AUsersFileWithTheNameOfAResultIsKept) {
  for (const char* name : {"probes.csv", "particles.pvd", "latest.checkpoint",
                           "particles_000000.vtp", "particles_000002.vtp"}) {
    const Scratch folder;
    (void)folder.write(name, "mine");
    const Json result = run(slosh("--force --until 0.05 --output " + folder.path()), 2);
    EXPECT_TRUE(contains(result["error"]["message"], name));
    EXPECT_EQ(folder.read(name), "mine");
  }
}

TEST(Folder, AHangupSavesTheRunUnlessItIsIgnored) {
  for (const bool ignored : {false, true}) {
    const Scratch folder;
    std::vector<std::string> command =
        spillway_command(slosh("--json --until 1e6 --output " + folder.path()));
    command.insert(command.begin(),
                   {"env", ignored ? "--ignore-signal=HUP" : "--default-signal=HUP"});
    Process process(command);
    ASSERT_TRUE(wait_for_file(process, folder.path(frame_name(2))));
    process.send(SIGHUP);
    process.send(SIGHUP);
    if (ignored) {
      const std::size_t later = files_in(folder).size() + 5;
      ASSERT_TRUE(wait_for_file(process, folder.path(frame_name(later))));
      process.send(SIGTERM);
    }
    ASSERT_EQ(process.wait(), 0) << process.errors();
    EXPECT_EQ(run(slosh("--steps 1 --resume " + folder.path()), 0)["simulated_seconds"],
              Json::parse(process.output())["simulated_seconds"]);
    expect_files_agree(folder);
  }
}

TEST(Folder, FilesAgreeAfterAResumeFromAnEarlierCheckpoint) {
  for (const bool series_is_lost : {false, true}) {
    const Scratch folder;
    run(slosh("--until 0.03 --output " + folder.path()), 0);
    const std::string early = folder.read("latest.checkpoint");
    run(slosh("--until 0.08 --resume " + folder.path()), 0);
    (void)folder.write("latest.checkpoint", early);
    if (series_is_lost) std::filesystem::remove(folder.path(kSeriesName));
    EXPECT_EQ(run(slosh("--steps 1 --resume " + folder.path()), 0)["frames"], 4);
    expect_files_agree(folder);
  }
}

TEST(Folder, TheNamesOfProbesStayTextInASpreadsheet) {
  const Scratch folder;
  std::string scene = R"(spacing = 0.1
tank = {min = [0, 0], max = [1, 1]}
fluid = [{min = [0, 0], max = [1, 0.5]}]
)";
  for (const char* name : {"=1+2", "+a", "-a", "@a", " =a", "a;=b", "a-b"})
    scene += fmt::format("[[probe]]\nname = '{}'\ntype = 'height'\nposition = [0.5, 0]\n", name);
  const std::string command = "run --backend cpu " + folder.write("scene.toml", scene);
  const std::string heading = "time_s,'=1+2_m,'+a_m,'-a_m,'@a_m, '=a_m,a;'=b_m,a-b_m";
  run(command + " --until 0.01 --output " + folder.path(), 0);
  std::string csv = folder.read(kProbesName);
  EXPECT_EQ(lines_of(csv).at(0), heading);

  // A file whose heading has no apostrophes can be continued too.
  std::erase(csv, '\'');
  (void)folder.write(kProbesName, csv + "my note\n");
  run(command + " --until 0.02 --resume " + folder.path(), 0);
  EXPECT_EQ(lines_of(folder.read(kProbesName)).at(0), heading);
  EXPECT_TRUE(contains(folder.read(kProbesName), "\nmy note\n"));
}

}  // namespace
}  // namespace spillway::test
