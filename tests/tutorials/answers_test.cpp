// Every lesson's solution passes, its starter fails, and so do the mistakes that students make,
// each with its own hint. None of that needs a card.
#include <fmt/format.h>

#include "tests/support/command.hpp"
#include "tutorials/grader/lesson_file.hpp"

namespace spillway::test {
namespace {

// Each is text to find in the solution, and text to put in its place.
using Replacements = std::vector<std::pair<std::string, std::string>>;

// The virtual GPU uses no header of the toolkit.
const Replacements::value_type& toolkit_header() {
  static const Replacements::value_type edit = {"#include",
                                                "#include <cuda_occupancy.h>\n#include"};
  return edit;
}

Json grade_edited(int lesson, const Replacements& edits, int exit_code,
                  const std::vector<std::string>& environment = {kHideGpu}) {
  const Scratch folder;
  run(fmt::format("lesson {} --copy {} --solution", lesson, folder.path()), 0);
  for (const auto& [from, to] : edits) edit(folder.path("solution.cu"), from, to);
  return run(fmt::format("lesson {} --check {}", lesson, folder.path("solution.cu")), exit_code,
             environment);
}

bool ran_on(const Json& grade, const char* place) {
  return std::ranges::count(grade["ran_on"], Json(place)) > 0;
}

void expect_hint(const Json& grade, const char* hint) {
  EXPECT_EQ(grade["result"], "failed");
  EXPECT_TRUE(contains(grade["hint"].dump(), hint)) << grade["checks"];
}

// Returns the solution's grade. The command fails unless each answer is graded as mistakes.toml
// says.
Json test_lesson(int number, const std::vector<std::string>& environment) {
  const Json trials =
      run(fmt::format("course --test --lesson {} --jobs 1 --time-limit 120", number), 0,
          environment)["trials"];
  int failed = 0;
  for (const Json& trial : trials) {
    EXPECT_EQ(trial["fault"], nullptr) << trial["answer"];
    failed += trial["grade"]["passed"] == false ? 1 : 0;
  }
  EXPECT_GE(failed, 1 + 4) << "the starter and four mistakes";
  EXPECT_EQ(trials.at(1)["grade"]["points"], 0);
  const Json& solution = trials.at(0)["grade"];
  EXPECT_EQ(solution["points"], 10);
  EXPECT_EQ(solution["not_run"], Json::array());
  return solution;
}

class Answers : public testing::TestWithParam<int> {
 protected:
  static const course::Lesson& lesson() { return course::lessons()[GetParam() - 1]; }
  static bool launches_kernels() { return lesson().runs_on != course::RunsOn::kCpu; }

  // Returns the exit code of the starter.
  static int build_and_run_starter(const std::vector<std::string>& environment) {
    const Scratch folder;
    course::hand_out(lesson(), folder.path(), false, false);
    Process nvcc({"nvcc", folder.path("starter.cu"), "-o", folder.path("starter")});
    EXPECT_EQ(nvcc.wait(), 0) << nvcc.errors();
    EXPECT_EQ(nvcc.errors(), "");
    Process starter({folder.path("starter")}, environment);
    const int code = starter.wait();
    EXPECT_NE(starter.output() + starter.errors(), "");
    return code;
  }
};

TEST_P(Answers, AreGradedInFullWithNoCard) {
  EXPECT_NE(course::mistakes_of(lesson()).front().hint, "");
  EXPECT_EQ(ran_on(test_lesson(GetParam(), {kHideGpu}), "virtual"), launches_kernels());
}

TEST_P(Answers, TheSolutionGetsAllPointsAndTheStarterRuns) {
  EXPECT_EQ(run(fmt::format("lesson {} --check --solution", GetParam()), 0, {kHideGpu})["points"],
            10);
  const int code = build_and_run_starter({kHideGpu});
  EXPECT_TRUE(code == 0 || code == 4) << code;
}

TEST_P(Answers, PassOnAGpuAfterTheVirtualOne) {
  NEED_GPU();
  const Json solution = test_lesson(GetParam(), {});
  EXPECT_EQ(ran_on(solution, "virtual"), launches_kernels());
  EXPECT_EQ(ran_on(solution, "gpu"), launches_kernels());
  EXPECT_EQ(build_and_run_starter({}), 0);
}

INSTANTIATE_TEST_SUITE_P(, Answers, testing::Range(1, 22), testing::PrintToStringParamName());

// It waits for a stream of its own, and ends the program if the kernel fails.
const Replacements& own_stream() {
  static const Replacements edits = {
      {"  find_scatter<<<1, threads>>>",
       "cudaStream_t stream;\ncudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);\n"
       "find_scatter<<<1, threads, 0, stream>>>"},
      {"return cudaDeviceSynchronize();", "check(cudaStreamSynchronize(stream)); return refusal;"}};
  return edits;
}

// Only 4 of the array's 1,024 bytes are used.
const Replacements& large_mapped_array() {
  static const Replacements edits = {{"top(1)", "top(kThreads)"}};
  return edits;
}

TEST(UnusualAnswers, MayWaitForAStreamOfTheirOwn) {
  EXPECT_EQ(grade_edited(3, own_stream(), 0)["passed"], true);
}

TEST(UnusualAnswers, MayUseCxx20AndKernelsThatAreTemplatesOrInANamespace) {
  const Replacements edits = {
      {"__global__ void pressures", "template <int> __global__ void pressures"},
      {"pressures<<<", "pressures<0><<<"},
      {"__global__ void pushes",
       "template <class T> concept IsCxx20 = true;\nnamespace {\n__global__ void pushes"},
      {"// Launches run", "}\n//"}};
  EXPECT_EQ(grade_edited(5, edits, 0)["passed"], true);
}

// nvcc would leave out the call and all that depends on it, and the CPU would still get it right.
TEST(UnusualAnswers, MayNotCallAHostFunctionInDeviceCode) {
  const Json grade = grade_edited(8, {{"fmaxf(", "std::max<float>("}}, 3);
  EXPECT_TRUE(contains(grade["hint"], "cannot call a host function"));
}

TEST(UnusualAnswers, MayNeedFewerBarriers) {
  const Replacements two_tiles = {
      {"tile[kThreads];", "tiles[2][kThreads];"},
      {"    const int size", "float4* tile = tiles[first / kThreads % 2];\nconst int size"},
      {"__syncthreads();  // nobody overwrites", "//"}};
  EXPECT_EQ(grade_edited(9, two_tiles, 0)["passed"], true);
}

TEST(UnusualAnswers, AreChargedOnlyForTheBytesThatCrossTheBus) {
  const Json checks = grade_edited(11, large_mapped_array(), 0)["checks"];
  const auto bytes = std::ranges::find_if(
      checks, [](const Json& check) { return check["name"] == "bytes across the bus in a step"; });
  ASSERT_NE(bytes, checks.end());
  EXPECT_EQ((*bytes)["value"], 32);  // one sector
}

TEST(UnusualAnswers, DoNotPassWithNoCardIfTheVirtualGpuLacksSomething) {
  const std::vector<std::pair<Replacements, const char*>> answers = {
      {{toolkit_header()}, "cuda_occupancy.h"},
      {{{"  water.rates[i] =", "asm volatile(\"pmevent 1;\");\nwater.rates[i] ="}}, "pmevent"}};
  for (const auto& [edits, lacking] : answers) {
    const Json grade = grade_edited(12, edits, 4);
    EXPECT_EQ(grade["passed"], false);
    EXPECT_EQ(grade["result"], "not_run");
    EXPECT_TRUE(contains(grade["hint"], lacking));
    EXPECT_TRUE(contains(grade["hint"], "solution.cu:"));
  }
}

TEST(GpuAnswers, WithABugDoNotReachTheCard) {
  NEED_GPU();
  // If the card did run this, the index would stay inside the check's margins.
  const Json grade = grade_edited(5, {{"if (i < ring.count) find_push", "find_push"}}, 1, {});
  expect_hint(grade, "out_of_bounds");
  EXPECT_FALSE(ran_on(grade, "gpu"));
}

TEST(GpuAnswers, ThatAreUnusualPassOnTheCardToo) {
  NEED_GPU();
  EXPECT_TRUE(ran_on(grade_edited(3, own_stream(), 0, {}), "gpu"));
  EXPECT_TRUE(ran_on(grade_edited(11, large_mapped_array(), 0, {}), "gpu"));
}

TEST(GpuAnswers, ThatTheVirtualGpuCannotRunAreGradedByTheCard) {
  NEED_GPU();
  for (const int lesson : {2, 3, 5, 9, 10, 11, 12}) {
    const Json grade = grade_edited(lesson, {toolkit_header()}, 0, {});
    EXPECT_TRUE(ran_on(grade, "gpu") && !ran_on(grade, "virtual")) << grade;
    EXPECT_TRUE(contains(grade["why_not_virtual"].dump(), "cuda_occupancy.h"));
  }
  // None of these uses an address outside its arrays.
  struct Harmless {
    int lesson;
    const char* hint;
    Replacements edits;
  };
  const std::vector<Harmless> harmless = {
      {2, "launched <<<400, 1>>>", {{"<<<1, threads>>>", "<<<threads, 1>>>"}}},
      {3, "only joins a queue", {{"return cudaDeviceSynchronize();", "return refusal;"}}},
      {5, "round the number of blocks up", {{"(ring.count + kThreads - 1)", "ring.count"}}},
      {9, "three barriers", {{"__syncthreads();  // nobody overwrites", "//"}}},
      {11, "still needs the wait", {{"check(cudaDeviceSynchronize());", ""}}}};
  for (Harmless mistake : harmless) {
    mistake.edits.push_back(toolkit_header());
    expect_hint(grade_edited(mistake.lesson, mistake.edits, 1, {}), mistake.hint);
  }
}

}  // namespace
}  // namespace spillway::test
