// The commands with --backend virtual. None of these tests uses a card.
#include "base/text.hpp"
#include "device/compile/kernel_files.hpp"
#include "device/faults.hpp"
#include "tests/support/edits.hpp"
#include "tests/support/faults.hpp"

namespace spillway::test {
namespace {

Json run_virtually(const std::string& arguments, int exit_code) {
  return run(arguments + " --backend virtual", exit_code, {kHideGpu});
}

Json kernel_named(const Json& answer, const std::string& name) {
  for (const Json& kernel : answer["kernels"]) {
    if (kernel["name"] == name) return kernel;
  }
  ADD_FAILURE() << "no " << name << " in " << answer;
  return {};
}

std::size_t line_in(const char* file, const char* code) {
  const std::string_view text = built_in_kernel_files().text.at(file);
  return lines_of(text.substr(0, text.find(code))).size();
}

Json run_with_edit(const Edit& change, const std::string& arguments, int exit_code) {
  const Scratch folder;
  write_kernel_files(built_in_kernel_files(), folder.path());
  change.make_in(folder.path());
  return run_virtually(fmt::format("{} --kernels {}", arguments, folder.path()), exit_code);
}

TEST(VirtualCommands, RunCountsEachKernelAndLineAndGivesNoTime) {
  const Json answer = run_virtually("run dam-break-400 --rung all_pairs --steps 2 --validate", 0);
  EXPECT_EQ(answer["backend"], "virtual");
  EXPECT_EQ(answer["arch"], "sm_90");
  EXPECT_EQ(answer["passed"], true);
  EXPECT_EQ(answer["findings"], Json::array());
  EXPECT_TRUE(answer["ms_per_step"].is_null());

  // In each step, 400 threads in 13 warps write three float4s each: the rates and the midstep.
  const Json forces = kernel_named(answer, "forces_all_pairs");
  EXPECT_EQ(forces["launches"], 2);
  EXPECT_EQ(forces["global_store_requests"], 2 * 3 * 13);
  EXPECT_EQ(forces["global_store_sectors"], 2 * 3 * 400 * 16 / 32);
  std::uint64_t instructions = 0;
  for (const Json& line : forces["lines"])
    instructions += line["warp_instructions"].get<std::uint64_t>();
  EXPECT_EQ(forces["warp_instructions"], instructions);

  // This load stays on its line, although its value is used only after a barrier.
  const Json lines = kernel_named(run_virtually("run dam-break-400 --rung first --steps 2", 0),
                                  "integrate")["lines"];
  const auto load = std::ranges::find_if(lines, [](const Json& line) {
    return line["file"] == "kernels/integrate.cu" &&
           line["line"] == line_in("integrate.cu", "rates = world.spare.rates[i]");
  });
  ASSERT_NE(load, lines.end());
  EXPECT_GE((*load)["global_load_sectors"], 2 * 400 * 16 / 32);
}

TEST(VirtualCommands, TheResultDependsOnNeitherTheScheduleNorTheCores) {
  const std::string command = "run dam-break-400 --neighbors list --block-size 64 --steps 20";
  const Json first = run(command + " --backend virtual", 0, {kHideGpu, "OMP_NUM_THREADS=1"});
  const Json second = run(command + " --seed 5", 0, {kHideGpu, "OMP_NUM_THREADS=3"});
  EXPECT_EQ(second["backend"], "virtual");
  EXPECT_EQ(first["state_hash"], second["state_hash"]);
}

TEST(VirtualCommands, ALaunchIsRefusedAsOnTheCardAndTheFixValidates) {
  const std::string wide = " dam-break-400 --block-size 400 --neighbor-batch 32 --steps 10";
  const Json error = run_virtually("run" + wide, 3)["error"];
  EXPECT_EQ(error["cuda_error"], "cudaErrorLaunchOutOfResources");
  EXPECT_EQ(error["fixes"][0]["flag"], "--max-registers 128");
  EXPECT_EQ(run_virtually("validate --max-registers 128" + wide, 0)["passed"], true);

  // A block of an H100 can have this much shared memory, and one of a T4 cannot.
  const std::string large = "run dam-break-400 --rung tiles --extra-shared 100000 --steps 1";
  EXPECT_EQ(run_virtually(large + " --arch sm_75", 3)["error"]["fixes"][0]["flag"],
            "--extra-shared 0");
  EXPECT_EQ(run_virtually(large + " --arch sm_90", 0)["steps"], 1);
}

TEST(VirtualCommands, EachKindOfEditGetsItsVerdict) {
  const std::string command = "try dam-break-400 --neighbors grid --steps 100";
  EXPECT_EQ(run_with_edit(kHarmless, command, 0)["verdict"], "passed");
  EXPECT_EQ(run_with_edit(kWrongSign, command, 1)["verdict"], "wrong");
  EXPECT_EQ(run_with_edit({"pair.cuh", kContinuity, "__trap();"}, command, 1)["verdict"],
            "crashed");

  const Json stray = run_with_edit(kFarOutOfBounds, command, 1);
  EXPECT_EQ(stray["verdict"], "out_of_bounds");
  EXPECT_EQ(stray["findings"][0]["kind"], "out_of_bounds");
  EXPECT_EQ(stray["findings"][0]["file"], "kernels/pair.cuh");
  EXPECT_EQ(stray["findings"][0]["line"], line_in("pair.cuh", kWriteRates));
}

// The results can stay right, so only the check shows this.
TEST(VirtualCommands, AMissingBarrierFailsARunUnlessTheChecksAreOff) {
  const Edit no_barrier = {"clusters.cuh", "  __syncwarp();", ""};
  const std::string command = "run dam-break-400 --neighbors list --steps 2";
  const Json answer = run_with_edit(no_barrier, command, 1);
  EXPECT_EQ(answer["error"]["kernel"], "wall_pressure_packed");
  EXPECT_EQ(answer["findings"][0]["kind"], "race");
  EXPECT_TRUE(contains(answer["findings"][0]["message"], "particles.position"));
  EXPECT_EQ(run_with_edit(no_barrier, command + " --no-checks --validate", 0)["passed"], true);
}

TEST(VirtualCommands, EveryFaultIsProvokedWithTheErrorOfACard) {
  for (const gpu::Fault& fault : gpu::known_faults()) {
    const Json answer = run_virtually(fmt::format("fault {}", fault.name), 0);
    EXPECT_EQ(answer["provoked"], true) << answer;
    EXPECT_EQ(answer["cuda_error"], error_of_fault(fault.name));
  }
}

TEST(VirtualCommands, ASweepCountsWhatEachMemoryChanges) {
  const Scratch folder;
  const Json rows = run_virtually(
      "sweep dam-break-400 --steps 100 --neighbors grid --memory global,shared,zero-copy "
      "--block-size 64,2048 --csv " +
          folder.path("rows.csv"),
      0)["rows"];
  ASSERT_EQ(rows.size(), 6U);
  for (const Json& row : rows) {
    EXPECT_EQ(row["status"], row["block_size"] == 64 ? "ok" : "refused");
    EXPECT_TRUE(row["ms_per_step"].is_null());
  }
  const Json& global = rows[0]["counters"];
  EXPECT_LT(rows[2]["counters"]["global_load_sectors"], global["global_load_sectors"]);
  EXPECT_EQ(global["bus_bytes"], 0);
  EXPECT_GT(rows[4]["counters"]["bus_bytes"], 0);
  EXPECT_TRUE(contains(folder.read("rows.csv"), "global_load_sectors"));
}

TEST(VirtualCommands, AKernelOfTheReleasedListRungCanStillBeNamed) {
  const std::string flags = " --neighbors list --kernel forces_list";
  EXPECT_EQ(run_virtually("timeline dam-break-400 --steps 5" + flags, 0)["rung"], "list");
  EXPECT_TRUE(contains(run("disassemble" + flags, 0).dump(), "forces_list"));
}

TEST(VirtualCommands, ATimelineIsInInstructions) {
  const Json answer = run_virtually(
      "timeline dam-break-400 --steps 100 --neighbors grid --block-size 4 --arch sm_75", 0);
  EXPECT_EQ(answer["timeline"].size(), 100U);
  EXPECT_EQ(answer["kernel"]["sms_idle"], 0);
  EXPECT_GT(answer["kernel"]["duration_instructions"], 100);
  EXPECT_FALSE(answer["kernel"].contains("duration_us"));
}

TEST(VirtualCommands, WhatCannotWorkNamesItsCause) {
  const auto message_of = [](const char* arguments, int exit_code) {
    return run(arguments, exit_code, {kHideGpu})["error"]["message"].get<std::string>();
  };
  EXPECT_TRUE(contains(message_of("bench dam-break-400 --backend virtual", 2), "gives no times"));
  EXPECT_TRUE(contains(message_of("tune dam-break-400 --backend virtual", 2), "gives no times"));
  EXPECT_TRUE(contains(message_of("run dam-break-400 --backend cpu --seed 3", 2), "--seed is for"));
  EXPECT_TRUE(contains(message_of("run dam-break-400 --arch sm_12", 2), "sm_90"));
  for (const char* command : {"sweep dam-break-400", "timeline dam-break-400", "try dam-break-400",
                              "fault out-of-memory"})
    EXPECT_TRUE(contains(message_of(command, 4), "--backend virtual")) << command;
}

}  // namespace
}  // namespace spillway::test
