// The program as a script sees it: exit codes, JSON keys and messages.
#include <algorithm>

#include "tests/support/command.hpp"

namespace spillway::test {
namespace {

TEST(Commands, RunAndBenchHaveTheDocumentedKeys) {
  for (const std::string command : {"run", "bench"}) {
    const Json json = run(command + " dam-break-400 --steps 20 --backend cpu", 0);
    EXPECT_EQ(json["backend"], "cpu");
    EXPECT_EQ(json["fluid_particles"], 400);
    EXPECT_EQ(json["wall_particles"], 636);
    EXPECT_EQ(json["escaped_particles"], 0);
    EXPECT_EQ(json["steps"], 20);
    EXPECT_EQ(json["device_bytes"], 0);
    EXPECT_NEAR(json["simulated_seconds"], 20 * 1.07e-3, 1e-4);
    EXPECT_DOUBLE_EQ(json["ms_per_step"], json["wall_seconds"].get<double>() * 1000 / 20);
  }
}

TEST(Commands, RunStopsAtTheFirstStepPastTheTime) {
  const Json json = run("run dam-break-400 --until 0.01 --backend reference --validate", 0);
  EXPECT_GE(json["simulated_seconds"], 0.01);
  EXPECT_LT(json["simulated_seconds"], 0.0111);
  EXPECT_EQ(json["passed"], true);
}

TEST(Commands, WithNoGpuItSaysThatItUsesTheCpu) {
  Process process(spillway_command("run dam-break-400 --steps 1"), {kHideGpu});
  EXPECT_EQ(process.wait(), 0);
  EXPECT_TRUE(contains(process.errors(), "runs on the CPU"));
  for (const char* arguments :
       {"run dam-break-400 --backend gpu", "sweep dam-break-400", "tune dam-break-400"}) {
    EXPECT_TRUE(contains(run(arguments, 4, {kHideGpu})["error"]["message"], "No usable GPU"));
  }
}

TEST(Commands, ValidateListsErrorsAndTolerances) {
  const Json json = run("validate dam-break-400 --backend cpu --steps 300", 0);
  EXPECT_EQ(json["passed"], true);
  EXPECT_EQ(json["checks"][0]["name"], "start: acceleration");
  EXPECT_EQ(json["checks"][0]["tolerance"], 1e-4);
  EXPECT_GT(json["checks"][0]["error"], 0);
  EXPECT_EQ(json["checks"].back()["name"], "run: centre of mass");
}

TEST(Commands, BadInputNamesItsCause) {
  const Scratch scratch;
  const std::string misspelt = scratch.write("a.toml", "spacing = 0.1\ngravty = [0, -1]\n");
  const std::string binary = scratch.write("b.toml", "\xC3\x28\xFF = 1");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"run dam-brake-400", "Did you mean 'dam-break-400'?"},
      {"rnu dam-break-400", "Did you mean 'run'?"},
      {"run", "scene is required"},
      {"run " + misspelt, "a.toml:2: 'gravty'"},
      {"run " + binary, "not valid TOML"},
      {"run " + scratch.path(), "Is a directory"},
      {"run dam-break-400 --blocksize 4", "Did you mean '--block-size'?"},
      {"run dam-break-400 extra", "'extra' is not an option"},
      {"run dam-break-400 --block-size -1", "--block-size takes"},
      {"run dam-break-400 --block-size 64,128", "--block-size takes"},
      {"run dam-break-400 --max-registers 0", "--max-registers takes"},
      {"run dam-break-400 --neighbor-batch 0", "from 1 to 128"},
      {"run dam-break-400 --memory fast", "zero-copy"},
      {"run dam-break-400 --backend tpu", "reference"},
      {"run dam-break-400 --steps -1", "--steps takes"},
      {"run dam-break-400 --until nan", "--until takes"},
      {"run dam-break-400 --until inf", "--until takes"},
      {"run dam-break-400 --spacing 0", "spacing"},
      {"run dam-break-400 --spacing 0.1 --particles 9", "excludes"},
      {"run dam-break-400 --particles 2X", "400k"},
      {"run dam-break-3d --particles 900G", "will not fit"},
      {"run dam-break-3d --particles 1.9G --backend reference", "of host memory"},
      {"bench dam-break-400 --steps 0", "nothing to time"},
      {"sweep dam-break-400 --block-size 64,,128", "--block-size takes"},
      {"sweep dam-break-400 --backend cpu", "Only the GPU"},
      {"sweep dam-break-400 --csv /no/such/folder.csv", "Cannot write"},
      {"occupancy --arch sm_99 --block-size 32", "sm_90"},
      {"inspect --arch sm_20", "starts at sm_"},
      {"inspect --neighbors list --memory shared", "Lists cannot use shared memory"},
      {"--memory shared run dam-break-400", "Put 'run' first"},
      {"--size 10x10 --backend cpu", "--size takes"},
      {"--screenshot /no/such/folder.png", "Cannot write"},
  };
  for (const auto& [arguments, cause] : cases) {
    EXPECT_TRUE(contains(run(arguments, 2)["error"]["message"], cause)) << arguments;
  }
}

TEST(Commands, DivergenceNamesTheStep) {
  const Scratch scratch;
  const std::string scene = scratch.write("soft.toml", R"(spacing = 0.05
physics.sound_speed = 0.2
tank = {min = [0, 0], max = [1, 1]}
fluid = [{min = [0, 0.5], max = [0.5, 1]}])");
  EXPECT_TRUE(contains(run("run " + scene, 5)["error"]["message"], "diverged in step "));
}

TEST(Commands, InspectReportsTheCompilersFigures) {
  const Json wide = run("inspect --arch sm_90 --neighbor-batch 32", 0);
  EXPECT_GT(wide["kernels"][0]["registers"], 128);
  EXPECT_EQ(wide["predicted_refusal"]["cuda_error"], "cudaErrorLaunchOutOfResources");

  const Json capped = run("inspect --arch sm_90 --neighbor-batch 32 --max-registers 128", 0);
  EXPECT_EQ(capped["kernels"][0]["name"], "single_block");
  EXPECT_EQ(capped["kernels"][0]["registers"], 128);
  for (const char* key : {"spill_store_bytes", "spill_load_bytes", "stack_bytes", "shared_bytes"}) {
    EXPECT_GT(capped["kernels"][0][key], 0) << key;
  }
  EXPECT_FALSE(capped.contains("predicted_refusal"));
}

TEST(Commands, InspectTakesAFile) {
  const Scratch scratch;
  const std::string good = scratch.write("a.cu", R"(__global__ void flip(float* x) {
  __shared__ float s[64];
  s[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = s[63 - threadIdx.x];
})");
  const Json kernel = run("inspect --arch sm_86 " + good, 0)["kernels"][0];
  EXPECT_EQ(kernel["name"], "flip(float*)");
  EXPECT_EQ(kernel["shared_bytes"], 256);
  const std::string bad = scratch.write("b.cu", "\n__global__ void k() { oops(); }");
  EXPECT_TRUE(contains(run("inspect " + bad, 3)["error"]["message"], "b.cu(2)"));
}

TEST(Commands, OccupancyNeedsNoGpu) {
  const Json fits = run("occupancy --arch sm_90 --block-size 400 --registers 128", 0, {kHideGpu});
  EXPECT_EQ(fits["blocks_per_sm"], 1);
  EXPECT_EQ(fits["occupancy"], 13.0 / 64);
  EXPECT_EQ(fits["limiter"], "registers");
  EXPECT_EQ(run("occupancy --arch sm_90 --block-size 400 --registers 129", 0)["blocks_per_sm"], 0);
}

TEST(Commands, DoctorSaysWhatIsMissing) {
  const Json json = run("doctor", 0, {"--unset=DISPLAY", "--unset=WAYLAND_DISPLAY", kHideGpu});
  EXPECT_EQ(json["default_backend"], "cpu");
  for (const Json& check : json["checks"]) {
    const bool missing = check["name"] == "gpu" || check["name"] == "window";
    EXPECT_EQ(check["ok"], !missing) << check;
    EXPECT_EQ(check.contains("advice"), missing);
  }
}

TEST(Commands, WithNoDisplayTheDemoSavesAPictureAndSaysWhere) {
  Process process(spillway_command("--frames 3"), {"--unset=DISPLAY", "--unset=WAYLAND_DISPLAY"});
  EXPECT_EQ(process.wait(), 0) << process.errors();
  EXPECT_TRUE(contains(process.output(), "/spillway.png"));
  EXPECT_TRUE(process.folder().read("spillway.png").starts_with("\x89PNG"));
}

TEST(GpuCommands, ABatchTooWideIsRefusedAndACapRescuesIt) {
  NEED_GPU();
  const std::string wide = " dam-break-400 --block-size 400 --neighbor-batch 32 --steps 400";
  for (const std::string memory : {" --memory auto", " --memory global"}) {
    const std::string arguments = wide + memory;
    const Json error = run("run" + arguments, 3)["error"];
    EXPECT_EQ(error["cuda_error"], "cudaErrorLaunchOutOfResources");
    EXPECT_EQ(error["fixes"][0]["flag"], "--max-registers 128");
    EXPECT_EQ(run("validate --max-registers 128" + arguments, 0)["passed"], true);
  }
}

TEST(GpuCommands, ImpossibleRunsAreRefusedWithTheWayOut) {
  NEED_GPU();
  const Json slow = run("run dam-break-3d --particles 8M --neighbors all-pairs", 2)["error"];
  EXPECT_TRUE(contains(slow["message"], "watchdog"));
  EXPECT_EQ(slow["fixes"][0]["flag"], "--neighbors auto");
  const Json large = run("run dam-break-3d --particles 1.9G", 2)["error"];
  EXPECT_TRUE(contains(large["message"], "of GPU memory"));
  EXPECT_TRUE(contains(large["message"], "Try --particles"));
}

TEST(GpuCommands, SweepKeepsRefusalsAndTunePrintsFlagsThatRun) {
  NEED_GPU();
  const Scratch scratch;
  const std::string quick = " dam-break-400 --steps 200 --timed-steps 5 --repeats 3";
  const Json sweep = run("sweep" + quick + " --block-size 64,2048 --max-registers 32,none " +
                             "--memory global,shared --csv " + scratch.path("rows.csv"),
                         0);
  ASSERT_EQ(sweep["rows"].size(), 8U);
  for (const Json& row : sweep["rows"]) {
    const bool legal = row["block_size"] == 64;
    EXPECT_EQ(row["status"], legal ? "ok" : "refused");
    EXPECT_EQ(row["ms_per_step"].is_number(), legal);
    EXPECT_EQ(row["validation_error"].is_number(), legal);
  }
  EXPECT_EQ(std::ranges::count(scratch.read("rows.csv"), '\n'), 9);

  const Json tuned = run("tune" + quick + " --max-registers 64", 0);
  for (const Json& row : tuned["rows"]) {
    EXPECT_TRUE(row["status"] != "ok" || row["ms_per_step"] >= tuned["best"]["ms_per_step"]);
  }
  const Json rerun = run("run dam-break-400 --steps 3 " + tuned["flags"].get<std::string>(), 0);
  EXPECT_EQ(rerun["settings"]["block_size"], tuned["best"]["block_size"]);
  EXPECT_EQ(rerun["settings"]["max_registers"], 64);
}

}  // namespace
}  // namespace spillway::test
