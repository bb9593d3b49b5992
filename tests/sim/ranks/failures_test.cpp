// How several ranks stop.
#include <csignal>
#include <random>

#include "sim/io/checkpoint.hpp"
#include "tests/sim/ranks/mpi_support.hpp"
#include "tests/support/folders.hpp"

namespace spillway::test {
namespace {

std::size_t times_in(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

void expect_one_report(Process& process, int exit_code, const std::string& cause) {
  EXPECT_EQ(process.wait(), exit_code) << process.errors();
  EXPECT_EQ(times_in(process.errors(), "spillway: "), 1U) << process.errors();
  EXPECT_EQ(times_in(process.errors(), cause), 1U) << process.errors();
}

TEST(FailureOnRanks, BadInputIsReportedOnce) {
  NEED_MPI();
  const Scratch folder;
  const std::string used = folder.path("used");
  run("run dam-break-400 --backend cpu --steps 1 --output " + used, 0);
  std::string bytes = folder.read("used/latest.checkpoint");
  bytes[bytes.size() * 2 / 3] ^= 1;
  const std::string damaged = folder.write("damaged.checkpoint", bytes);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"run no-such-scene", "no file or built-in scene"},
      {"run dam-break-400 --stpes 3", "Did you mean"},
      {"sweep dam-break-400", "run, validate and bench"},
      {"run dam-break-400 --cut y", "the vertical one"},
      {"run dam-break-400 --backend reference", "one process only"},
      {"run dam-break-400 --backend virtual --rung tiles", "grid, list and packed"},
      {"run dam-break-400 --output " + used, "already has results"},
      {"run dam-break-400 --resume " + damaged, "checksum is wrong"}};
  for (const auto& [arguments, cause] : cases) {
    Process process(mpi_command(3, arguments));
    expect_one_report(process, 2, cause);
    EXPECT_EQ(times_in(process.errors(), "MPI_ABORT"), 0U) << arguments;
  }
}

TEST(FailureOnRanks, DivergenceOnOneRankStopsAllAndKeepsTheCheckpoint) {
  NEED_MPI();
  const Scratch folder;
  const std::string text = R"(spacing = 0.05
physics.sound_speed = 10
tank = {min = [0, 0], max = [4, 1]}
fluid = [{min = [0, 0], max = [2, 0.4]}, {min = [3.3, 0], max = [3.8, 0.4], velocity = [60, 0]}])";
  Process process(mpi_command(3, fmt::format("run {} --checkpoint-every 1e-9 --output {}",
                                             folder.write("fast.toml", text), folder.path("out"))));
  expect_one_report(process, 5, "diverged in step");
  const State saved = read_checkpoint(folder.path("out"), make_model(parse_scene(text, "fast")));
  EXPECT_GT(saved.progress.step, 0);
}

TEST(FailureOnRanks, ARankWithoutMemoryOrWithoutTheSceneIsNamed) {
  NEED_MPI();
  Process short_of_memory(mpi_command(3, "run dam-break-3d --particles 3M --steps 1 --backend cpu",
                                      "if [[ $RANK == 2 ]]; then ulimit -d 170000; fi"));
  expect_one_report(short_of_memory, 2, "memory");
  EXPECT_TRUE(contains(short_of_memory.errors(), "Rank 2"));

  const Scratch folder;
  (void)folder.write("tank.toml", R"(spacing = 0.1
tank = {min = [0, 0], max = [1, 1]}
fluid = [{min = [0, 0], max = [1, 0.5]}])");
  Process elsewhere(
      mpi_command(2, "run tank.toml", "if [[ $RANK == 0 ]]; then cd " + folder.path() + "; fi"));
  expect_one_report(elsewhere, 2, "Rank 1");
}

// A run that writes a checkpoint all the time, and whose ranks have written down their processes.
struct EndlessRun {
  Scratch folder;
  Process process{mpi_command(3,
                              "run dam-break-400 --particles 3000 --backend cpu --until 1000 "
                              "--every 0.002 --checkpoint-every 0.002 --json --output " +
                                  folder.path("out"),
                              "echo $$ >" + folder.path("$RANK"))};
  bool has_started = wait_for_file(process, folder.path("out/particles_000001.vtp"));

  [[nodiscard]] pid_t id_of(int rank) const { return std::stoi(folder.read(std::to_string(rank))); }
  [[nodiscard]] State saved() const {
    return read_checkpoint(folder.path("out"), model_of("dam-break-400", 3000));
  }
};

TEST(FailureOnRanks, ASignalToAnyRankSavesACheckpoint) {
  NEED_MPI();
  for (const bool through_mpirun : {false, true}) {
    EndlessRun run;
    ASSERT_TRUE(run.has_started) << run.process.errors();
    if (through_mpirun) {
      run.process.send(SIGUSR1);
    } else {
      kill(run.id_of(2), SIGTERM);
    }
    ASSERT_EQ(run.process.wait(), 0) << run.process.errors();
    const Json result = Json::parse(run.process.output());
    EXPECT_EQ(result["interrupted"], true);
    EXPECT_EQ(result["steps"], run.saved().progress.step);
  }
}

// With --gtest_repeat and --gtest_shuffle, each round has other moments.
TEST(FailureOnRanks, AKilledRankLeavesNoHangAndAWholeCheckpoint) {
  NEED_MPI();
  std::mt19937 random(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed()
                                              : 1);
  for (int victim = 0; victim < 3; ++victim) {
    EndlessRun run;
    ASSERT_TRUE(run.has_started) << run.process.errors();
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 200000));
    kill(run.id_of(victim), SIGKILL);
    EXPECT_NE(run.process.wait(), 0);
    EXPECT_TRUE(contains(run.process.errors(), "signal 9"));
    const std::int64_t step = run.saved().progress.step;
    const Json resumed =
        run_on(2, fmt::format("run dam-break-400 --backend cpu --steps {} --resume {}", step + 3,
                              run.folder.path("out")));
    EXPECT_EQ(resumed["particles_in_tank"], resumed["fluid_particles"]);
    for (const auto& entry : std::filesystem::directory_iterator(run.folder.path("out")))
      EXPECT_NE(entry.path().extension(), ".part");
  }
}

}  // namespace
}  // namespace spillway::test
