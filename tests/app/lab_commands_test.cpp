// The lab's other commands.
#include <algorithm>

#include "base/text.hpp"
#include "device/faults.hpp"
#include "tests/support/edits.hpp"
#include "tests/support/faults.hpp"

namespace spillway::test {
namespace {

std::size_t line_of(const char* code) {
  const std::string_view text = built_in_kernel_files().text.at("pair.cuh");
  return lines_of(text.substr(0, text.find(code))).size();
}

Json try_edit(const Edit& change, int exit_code, const std::string& more = "") {
  const Scratch folder;
  write_kernel_files(built_in_kernel_files(), folder.path());
  change.make_in(folder.path());
  return run(fmt::format("try dam-break-400 --neighbors list --steps 300 --kernels {} {}",
                         folder.path(), more),
             exit_code);
}

TEST(LabCommands, BadInputNamesItsCause) {
  const Scratch empty;
  const Scratch layout;
  write_kernel_files(built_in_kernel_files(), layout.path());
  edit(layout.path("world.h"), "int fluid_count;", "long fluid_count;");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"inspect --cap-with pragma", "launch-bounds"},
      {"inspect --extra-shared -1", "--extra-shared takes"},
      {"inspect --arch sm_75,sm_90 --max-registers 32,40,48", "one for each card"},
      {"inspect -DX", "need a file"},
      {"inspect a.cu -I /no/such/folder", "no such folder"},
      {"inspect a.cu --log b.txt", "excludes"},
      {"inspect --kernels /no/such/folder", "No such file"},
      {"inspect --kernels " + empty.path(), "none of their files"},
      {"inspect --kernels " + layout.path(), "The host shares its layout"},
      {"disassemble --kernel nothing", "single_block"},
      {"disassemble --show asm", "source, ptx and sass"},
      {"disassemble --against 32", "not a GPU setting"},
      {"compare dam-break-400 --against=--block-size", "needs a value"},
      {"compare dam-break-400", "--against is required"},
      {"map dam-break-400 --block-size 64", "its own block sizes"},
      {"fault segfault", "illegal-address"},
      {"try dam-break-400 --time-limit 0", "--time-limit"},
  };
  for (const auto& [arguments, cause] : cases) {
    EXPECT_TRUE(contains(run(arguments, 2)["error"]["message"], cause)) << arguments;
  }
}

TEST(LabCommands, OccupancyHasCurvesAndTheWasteFromRounding) {
  const Json json = run("occupancy --arch sm_90 --block-size 400 --registers 33 --curves", 0);
  EXPECT_EQ(json["block"]["registers"],
            Json({{"used", 400 * 33}, {"allotted", 13 * 32 * 40}, {"sm_has", 65536}}));
  EXPECT_EQ(json["curves"]["registers"][127],
            Json({{"value", 128}, {"blocks_per_sm", 1}, {"occupancy", 13.0 / 64}}));
  EXPECT_EQ(json["curves"]["registers"][128]["blocks_per_sm"], 0);
  EXPECT_EQ(json["curves"]["block_size"].back()["value"], 1024);
  EXPECT_EQ(json["curves"]["shared_bytes"].back()["blocks_per_sm"], 1);
}

TEST(LabCommands, WithNoGpuWhatNeedsNoLaunchWorksAndNothingIsTimed) {
  const Json pair = run("compare dam-break-400 --neighbor-batch 32 --against '--max-registers 128'",
                        0, {kHideGpu});
  EXPECT_EQ(pair["rows"][0]["error"]["cuda_error"], "cudaErrorLaunchOutOfResources");
  EXPECT_EQ(pair["rows"][1]["status"], "not_run");
  EXPECT_EQ(pair["rows"][1]["force_kernel"]["registers"], 128);
  EXPECT_TRUE(pair["rows"][1]["ms_per_step"].is_null() && pair["b_over_a"].is_null());
  EXPECT_EQ(run("map dam-break-400", 0, {kHideGpu})["rows"].size(), 90U);

  EXPECT_EQ(run("fault", 0, {kHideGpu})["faults"].size(), 7U);
  const Json fault = run("fault unchecked-launch", 4, {kHideGpu});
  EXPECT_EQ(fault["provoked"], false);
  EXPECT_TRUE(contains(fault["remedy"], "cudaGetLastError"));
  run("timeline dam-break-400", 4, {kHideGpu});
  EXPECT_EQ(run("try dam-break-400", 4, {kHideGpu})["passed"], false);
}

TEST(LabCommands, AnEditThatDoesNotCompileGetsItsLine) {
  const Json json = try_edit(kTypo, 3);
  EXPECT_EQ(json["verdict"], "does_not_compile");
  EXPECT_EQ(json["compile_errors"][0]["file"], "kernels/pair.cuh");
  EXPECT_EQ(json["compile_errors"][0]["line"], line_of(kContinuity));
  EXPECT_TRUE(
      contains(try_edit({"packed.cu", "forces_packed(", "my_forces("}, 3)["error"]["message"],
               "no kernel 'forces_packed'"));
}

TEST(GpuLabCommands, EachKindOfEditGetsItsVerdict) {
  NEED_GPU();
  EXPECT_EQ(try_edit(kHarmless, 0)["verdict"], "passed");
  EXPECT_EQ(try_edit(kWrongSign, 1)["verdict"], "wrong");
  EXPECT_EQ(try_edit({"pair.cuh", kContinuity, "divergence += 0.0F / (pair.weight - pair.weight);"},
                     1)["verdict"],
            "wrong");
  const std::string line = fmt::format("pair.cuh, line {} writes 16 bytes ", line_of(kWriteRates));
  const Json stray = try_edit(kJustOutOfBounds, 1);
  ASSERT_EQ(stray["verdict"], "out_of_bounds");
  EXPECT_TRUE(
      contains(stray["error"]["message"], line + "that end 16 bytes past an array of 6400"));
  EXPECT_TRUE(contains(try_edit(kFarOutOfBounds, 1)["error"]["message"], line + "at 0x"));
}

TEST(GpuLabCommands, TheChecksRaiseNoFalseAlarm) {
  NEED_GPU();
  const Edit with_a_variable = {"pair.cuh", "// Where particle j is",
                                "__device__ int counts[8];\n//"};
  const Scratch folder;
  write_kernel_files(built_in_kernel_files(), folder.path());
  with_a_variable.make_in(folder.path());
  edit(folder.path("pair.cuh"), kWriteRates,
       fmt::format("{} atomicAdd(&counts[index % 8], 1);", kWriteRates));
  for (const char* settings :
       {"", "--block-size 33", "--neighbors grid --memory shared --block-size 1024",
        "--neighbors list --memory zero-copy --cap-with maxnreg --max-registers 200",
        "--neighbors grid -G"}) {
    EXPECT_EQ(
        run(fmt::format("try dam-break-400 --steps 300 --kernels {} {}", folder.path(), settings),
            0)["verdict"],
        "passed");
  }
}

TEST(GpuAlone, ASlowEditIsStopped) {
  NEED_GPU();
  // Each of the trial's three or more steps takes over a second.
  const Edit slow = {
      "integrate.cu", "end_step(world, *world.clock);",
      "for (const long long start = clock64(); clock64() - start < 3'000'000'000;) {}"
      "end_step(world, *world.clock);"};
  EXPECT_EQ(try_edit(slow, 3, "--time-limit 3")["verdict"], "too_slow");
}

TEST(GpuLabCommands, EveryHarmlessFaultIsReallyProvoked) {
  NEED_GPU();
  for (const gpu::Fault& fault : gpu::known_faults()) {
    if (fault.ruins_the_process) continue;
    const Json json = run(fmt::format("fault {}", fault.name), 0);
    EXPECT_EQ(json["provoked"], true) << json;
    EXPECT_EQ(json["cuda_error"], error_of_fault(fault.name));
  }
}

TEST(GpuFault, AnIllegalAddressOrATrapCostsOnlyTheChild) {
  NEED_GPU();
  const Json json = run("fault illegal-address", 0);
  EXPECT_EQ(json["provoked"], true) << json;
  EXPECT_EQ(json["cuda_error"], "cudaErrorIllegalAddress");
  EXPECT_EQ(try_edit({"pair.cuh", kContinuity, "__trap();"}, 3)["verdict"], "crashed");
}

TEST(GpuLabCommands, TheLabsSettingsValidate) {
  NEED_GPU();
  const std::string sweep =
      "sweep dam-break-400 --steps 300 --timed-steps 3 --repeats 1 --neighbors "
      "all-pairs,grid,list ";
  for (const char* lists :
       {"--cap-with launch-bounds,maxnreg --max-registers 40", "--debug", "--extra-shared 60000"}) {
    for (const Json& row : run(sweep + lists, 0)["rows"]) EXPECT_EQ(row["status"], "ok") << row;
  }
  const Json error = run("run dam-break-400 --extra-shared 300000", 3)["error"];
  EXPECT_EQ(error["fixes"][0]["flag"], "--extra-shared 0");
}

TEST(GpuLabCommands, CompareAndTimelineMeasure) {
  NEED_GPU();
  const Json pair = run("compare dam-break-400 --steps 100 --against '--block-size 64'", 0);
  EXPECT_DOUBLE_EQ(pair["b_over_a"], pair["rows"][1]["ms_per_step"].get<double>() /
                                         pair["rows"][0]["ms_per_step"].get<double>());
  const Json one = run("timeline dam-break-400 --steps 100", 0);
  EXPECT_EQ(one["timeline"].size(), 1U);
  EXPECT_EQ(one["kernel"]["sms_used"], 1);
}

}  // namespace
}  // namespace spillway::test
