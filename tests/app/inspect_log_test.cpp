// `inspect --log` uses every line of a report, or says which it could not use.
#include "tests/support/inspection.hpp"

namespace spillway::test {
namespace {

Json inspect_text(const std::string& log, const std::string& flags = "", int exit_code = 0) {
  const Scratch folder;
  return run(fmt::format("inspect --log {} {}", folder.write("build.log", log), flags), exit_code);
}

std::string frame_lines(const std::string& symbol, int stack, int spills) {
  return fmt::format(
      "ptxas info    : Function properties for {0}\n"
      "    {1} bytes stack frame, {2} bytes spill stores, {2} bytes spill loads\n",
      symbol, stack, spills);
}

std::string kernel_lines(const std::string& symbol, const std::string& arch, int registers,
                         const std::string& more = "") {
  return fmt::format(
      "ptxas info    : Compiling entry function '{}' for '{}'\n{}"
      "ptxas info    : Used {} registers, used 0 barriers{}\n",
      symbol, arch, frame_lines(symbol, 0, 0), registers, more);
}

std::string linker_lines(const std::string& symbol, int registers, int shared,
                         const std::string& target = "") {
  return fmt::format(
      "nvlink info    : Function properties for '{0}':{3}\n"
      "nvlink info    : used {1} registers, used 0 barriers, 88 stack, {2} bytes smem, 364 bytes "
      "cmem[0], 0 bytes lmem{3}\n",
      symbol, registers, shared, target.empty() ? "" : " (target: " + target + ")");
}

// One key of every kernel.
Json column_of(const Json& report, const char* key) {
  Json column = Json::array();
  for (const Json& kernel : report["kernels"]) column.push_back(kernel[key]);
  return column;
}

TEST(InspectLog, TheLinkersFiguresAreFinal) {
  const Json one =
      inspect_text(kernel_lines("k", "sm_86", 24) + linker_lines("k", 205, 0), "--block-size 1024");
  EXPECT_EQ(column_of(one, "registers"), Json({205}));
  EXPECT_EQ(column_of(one, "fits"), Json({false}));
  EXPECT_EQ(one["warnings"], Json::array());

  // For sm_90, nvlink adds the kilobyte that the system reserves.
  const Json two =
      inspect_text(kernel_lines("k", "sm_75", 24) + kernel_lines("k", "sm_90", 24) +
                   linker_lines("k", 62, 512, "sm_75") + linker_lines("k", 54, 1536, "sm_90"));
  EXPECT_EQ(column_of(two, "registers"), Json({62, 54}));
  EXPECT_EQ(column_of(two, "shared_bytes"), Json({512, 512}));
  EXPECT_EQ(column_of(two, "stack_bytes"), Json({88, 88}));

  const Json alone = inspect_text(linker_lines("_Z1kv", 40, 0, "sm_80"))["kernels"][0];
  EXPECT_EQ(Json({alone["name"], alone["arch"], alone["registers"]}), Json({"k()", "sm_80", 40}));
}

TEST(InspectLog, AFailedBuildGetsNoTuningAdvice) {
  const std::string too_much =
      "error   : Entry function 'big' uses too much shared data (0x10000 bytes, 0xc000 max)\n";
  const std::string kernels =
      kernel_lines("small", "sm_86", 10) + kernel_lines("big", "sm_86", 10, ", 65536 bytes smem");
  for (const std::string& log : {fmt::format("ptxas {}{}", too_much, kernels),
                                 fmt::format("{}nvlink {}", kernels, too_much)}) {
    const Json report = inspect_text(log);
    EXPECT_EQ(column_of(report, "fits"), Json({true, false}));
    EXPECT_EQ(kinds_of_advice(report["kernels"][1]), Json({"build_failed"}));
    EXPECT_TRUE(contains(report["kernels"][1]["advice"][0]["message"],
                         "65536 bytes of static shared memory, and the limit is 49152"));
    EXPECT_EQ(report["build_errors"].size(), 1U);
  }
  for (const std::string error :
       {"ptxas fatal   : Unresolved extern function 'f'", "my.cu(3): error: expected a ';'"}) {
    EXPECT_TRUE(contains(inspect_text(kernels + error)["warnings"][0], "The build failed"));
    EXPECT_TRUE(contains(inspect_text(error, "", 2)["error"]["message"], "The build failed"));
  }
  EXPECT_EQ(inspect_text("  puts(\"CUDA: error\");\n" + kernels)["build_errors"], Json::array());
}

TEST(InspectLog, ALogWithNoNamesIsJudgedForTheCard) {
  const std::string log = "Used 2 registers, 48 bytes cmem[0]";
  EXPECT_EQ(kinds_of_advice(inspect_text(log)["kernels"][0]), Json({"optimised_away"}));
  EXPECT_EQ(kinds_of_advice(inspect_text(log, "--arch sm_10")["kernels"][0]), Json::array());
}

TEST(InspectLog, EachRowKeepsItsArchitecture) {
  const std::string log = kernel_lines("k", "sm_37", 30) + kernel_lines("k", "sm_75", 40) +
                          kernel_lines("k", "sm_90a", 50);
  const Json all = inspect_text(log);
  EXPECT_EQ(column_of(all, "compiled_for"), Json({"sm_75", "sm_90a"}));
  EXPECT_TRUE(contains(all["warnings"][0], "k for sm_37: 30 registers"));

  const Json own = inspect_text(log, "--arch sm_90,sm_75");
  EXPECT_EQ(column_of(own, "registers"), Json({50, 40}));
  EXPECT_EQ(own["warnings"], Json::array());

  const Json other = inspect_text(log, "--arch sm_86");
  EXPECT_EQ(column_of(other, "compiled_for"), Json({"sm_75"}));
  EXPECT_TRUE(contains(other["warnings"][0], "sm_75 are used for sm_86"));
  EXPECT_TRUE(
      contains(inspect_text(kernel_lines("k", "sm_37", 30), "", 2)["error"]["message"], "--arch"));
}

TEST(InspectLog, CalledFunctionsCountTowardTheirKernel) {
  const Json report = inspect_text(
      kernel_lines("a", "sm_90", 32, ",\n   152 bytes cumulative stack size") +
      frame_lines("f", 0, 100) + frame_lines("g", 0, 48) + kernel_lines("b", "sm_90", 8));
  EXPECT_EQ(column_of(report, "stack_bytes"), Json({152, 0}));
  EXPECT_EQ(column_of(report, "spill_store_bytes"), Json({148, 0}));
  EXPECT_EQ(report["warnings"], Json::array());

  const std::string time = "ptxas info    : Compile time = 1.5 ms\n";
  for (const std::string& separate : {frame_lines("f", 8, 100) + kernel_lines("a", "sm_90", 32),
                                      fmt::format("{0}{1}{2}{1}", kernel_lines("a", "sm_90", 32),
                                                  time, frame_lines("f", 8, 100))}) {
    const Json unknown = inspect_text(separate);
    EXPECT_EQ(column_of(unknown, "spill_store_bytes"), Json::array({0}));
    EXPECT_TRUE(contains(unknown["warnings"][0], "f spills 100 bytes"));
  }
}

TEST(InspectLog, QuotesWhatItDidNotUnderstand) {
  const std::string good = "make: nvcc -Xptxas -v my.cu\n" + kernel_lines("k", "sm_90", 32);
  EXPECT_EQ(inspect_text(good)["warnings"], Json::array());
  for (const std::string line :
       {"ptxas info : Used many registers", "ptxas info : Used 99999999999 registers",
        "ptxas info : Used 8 registers, 16,384 bytes smem",
        "ptxas info : Used 8 registers, 3 tiles", "nvlink info : Something new",
        "ptxas info : Compiling entry function 'cut' for 'sm_90'"}) {
    EXPECT_TRUE(contains(inspect_text(good + line)["warnings"].dump(), line));
  }
}

}  // namespace
}  // namespace spillway::test
