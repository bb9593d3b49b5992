// The commands and the files of spillway-mpi.
#include "tests/sim/ranks/mpi_support.hpp"

namespace spillway::test {
namespace {

TEST(CommandsOnRanks, ValidateChecksASampleOfALargeScene) {
  NEED_MPI();
  const Json result = run_on(2, "validate dam-break-400 --particles 60k --steps 10 --backend cpu");
  EXPECT_EQ(Json({result["passed"], result["sampled"], result["ranks"]}), Json({true, true, 2}));
}

TEST(CommandsOnRanks, BenchReportsEachRanksLoad) {
  NEED_MPI();
  const Json result = run_on(3, "bench dam-break-400 --particles 20k --steps 5 --backend cpu");
  ASSERT_EQ(result["rank_loads"].size(), 3U);
  double end = 0;
  for (const Json& load : result["rank_loads"]) {
    EXPECT_EQ(load["slab"][0], end);
    end = load["slab"][1];
    EXPECT_NEAR(load["particles"], result["fluid_particles"].get<double>() / 3, 200);
    EXPECT_LT(load["wall_particles"], result["wall_particles"]);
  }
  EXPECT_DOUBLE_EQ(end, 1.2);
  EXPECT_TRUE(contains(result["kernels"].dump(), "messages"));
}

TEST(CommandsOnRanks, TheCutsFollowADamBreak) {
  NEED_MPI();
  const Json result = run_on(4, "run dam-break-400 --particles 4000 --until 0.8 --backend cpu");
  EXPECT_LT(result["worst_imbalance"], 0.1);
  EXPECT_GT(result["rank_loads"][3]["slab"][0], 0.8);  // it starts under 0.32
  EXPECT_GT(result["rank_loads"][2]["resizes"], 0);
}

TEST(CommandsOnRanks, HaloBytesGrowAsTheAreaOfTheCut) {
  NEED_MPI();
  const Scratch folder;
  const auto bytes = [&](double length, double width) {
    const std::string scene = folder.write("box.toml", fmt::format(R"(spacing = 0.05
tank = {{min = [0, 0, 0], max = [{0}, {1}, 0.6], periodic = ["y"]}}
fluid = [{{min = [0, 0, 0], max = [{0}, {1}, 0.5]}}])",
                                                                   length, width));
    const Json result = run_on(2, "run --steps 2 --backend cpu --cut x " + scene);
    return result["rank_loads"][0]["halo_bytes_per_step"].get<double>();
  };
  const double first = bytes(1.6, 1);
  EXPECT_GT(first, 0);
  EXPECT_EQ(bytes(3.2, 1), first);
  EXPECT_EQ(bytes(1.6, 2), 2 * first);
}

TEST(CommandsOnRanks, OneSeriesGoesOnWithAnyNumberOfRanks) {
  NEED_MPI();
  NEED_VTK();
  const Scratch folder;
  copy_samples(folder);
  const std::string start = "run dam-break-400 --backend cpu --every 0.05 ";
  run(start + "--until 0.2 --output " + folder.path("one"), 0);
  const std::string many = folder.path("many");
  run_on(3, start + "--until 0.05 --output " + many);
  run_on(5, start + "--until 0.1 --resume " + many);
  run(start + "--until 0.15 --resume " + many, 0);
  run_on(1, start + "--until 0.2 --resume " + many);

  const auto frames_in = [&](const std::string& name) {
    Process reader(
        {vtk_python(), folder.path("read_vtk.py"), folder.path(name + "/particles.pvd")});
    EXPECT_EQ(reader.wait(), 0) << reader.errors();
    return Json::parse(reader.output());
  };
  const Json got = frames_in("many");
  const Json right = frames_in("one");
  ASSERT_EQ(got.size(), 5U);
  for (std::size_t k = 0; k < got.size(); ++k) {
    for (const char* key : {"points", "cells", "points_in_cells", "id"})
      EXPECT_EQ(got[k][key], right[k][key]) << key;
    for (const char* key : {"position", "velocity", "pressure", "density"}) {
      const double value = right[k][key][0];
      EXPECT_NEAR(got[k][key][0], value, 1e-3 * std::abs(value)) << key;
    }
  }
}

// Those files have one particle, so two of the ranks get no ids at all.
TEST(CommandsOnRanks, CheckpointsOfReleasedVersionsResume) {
  NEED_MPI();
  const Scratch folder;
  copy_samples(folder);
  for (const char* name : {"version-1.checkpoint", "version-2.checkpoint"}) {
    const std::string command = fmt::format("run {} --backend cpu --steps 7 --resume {}",
                                            folder.path("one_drop.toml"), folder.path(name));
    const Json result = run_on(3, command);
    EXPECT_EQ(Json({result["particles_in_tank"], result["simulated_seconds"]}), Json({1, 0.25}));
    EXPECT_EQ(result["state_hash"], run(command, 0)["state_hash"]);
  }
}

TEST(CommandsOnRanks, TheSameRunGivesTheSameBits) {
  NEED_MPI();
  const std::string command = "run dam-break-400 --particles 2000 --steps 300";
  EXPECT_EQ(run_on(3, command)["state_hash"], run_on(3, command)["state_hash"]);
}

}  // namespace
}  // namespace spillway::test
