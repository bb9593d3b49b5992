// Every lesson's solution passes, its starter fails, and so do the mistakes that students make,
// each with its own hint. None of that needs a card.
#include <fmt/format.h>

#include "tests/support/command.hpp"

namespace spillway::test {
namespace {

// Each is text to find in the solution, and text to put in its place.
using Replacements = std::vector<std::pair<std::string, std::string>>;

struct Mistake {
  int lesson;
  const char* bug;  // what the virtual GPU finds; empty if it finds nothing
  const char* hint;
  Replacements edits;
};

const std::vector<Mistake>& mistakes() {
  static const std::vector<Mistake> all = {
      {1, "", "counts itself", {{"water) density +=", "water) if (&other != &self) density +="}}},
      {1, "", "treat both particles alike", {{"other.pressure /", "self.pressure /"}}},
      {2,
       "race",
       "The last one guards the next step",
       {{"move(gas, i);\n    __syncthreads();", "move(gas, i);"}}},
      {2,
       "divergent_barrier",
       "Put each __syncthreads() after its loop",
       {{"find_density(gas, i);\n    __syncthreads();",
         "{ find_density(gas, i); __syncthreads(); }"}}},
      {2,
       "",
       "none may be left over",
       {{"i < kCount; i += blockDim.x) move",
         "i < min(kCount, 5 * blockDim.x); i += blockDim.x) move"}}},
      {2, "", "copy the result back", {{"return on_gpu.to_host();", "return gas;"}}},
      {2, "", "launched <<<400, 1>>>", {{"<<<1, threads>>>", "<<<threads, 1>>>"}}},
      {3, "", "at most 256 threads in a block", {{"bounds__(kGauges)", "bounds__(256)"}}},
      {3,
       "",
       "Waiting does not report a refusal",
       {{"if (refusal != cudaSuccess) return refusal;", ""}}},
      {3,
       "",
       "A launch only joins a queue",
       {{"return cudaDeviceSynchronize();", "return refusal;"}}},
      {3,
       "",
       "Only the call that waits reports that",
       {{"return cudaDeviceSynchronize();", "cudaDeviceSynchronize(); return refusal;"}}},
      {4, "", "Write 1.0F", {{"(1.0F + 4.0F * q)", "(1.0 + 4.0 * q)"}}},
      {4, "", "clamp 1 - q", {{"fmaxf(1.0F - q, 0.0F)", "1.0F - q"}}},
      {5,
       "",
       "starts again from 0 in each block",
       {{"blockIdx.x * blockDim.x + threadIdx.x", "threadIdx.x"}}},
      {5, "", "round the number of blocks up", {{"(ring.count + kThreads - 1)", "ring.count"}}},
      {5, "out_of_bounds", "Guard the index", {{"if (i < ring.count) find_push", "find_push"}}},
      {6,
       "",
       "four quarters",
       {{"kQuarters * (kRegisters / kQuarters / per_warp)", "kRegisters / per_warp"}}},
      {7,
       "",
       "Measure from one of the neighbours",
       {{"origin = neighbours[0]", "origin = {}"}, {"k = 1", "k = 0"}}},
      {7, "", "unroll only a little", {{"#pragma unroll 3", "#pragma unroll"}}},
      {8, "", "No keyword changes that", {{"#pragma unroll", "#pragma unroll 1"}}},
      {9,
       "race",
       "before the next tile is written",
       {{"__syncthreads();  // nobody overwrites", "// nobody overwrites"}}},
      {9, "uninitialised", "does not start at zero", {{"if (t < kBins) block_bins[t] = 0;", ""}}},
      {9,
       "uninitialised",
       "must not return early",
       {{"  // A spare thread stays", "  if (i >= count) return;\n  //"}}},
      {10, "", "end where the cell after them starts", {{"right + 1]", "right]"}}},
      {10,
       "out_of_bounds",
       "A cell at an edge has fewer",
       {{"min(column_of(self) + 1, kSide - 1)", "column_of(self) + 1"}}},
      {10,
       "race",
       "Two points took the same place",
       {{"if (i < count) sorted[atomicAdd(&next[cell_of(points[i])], 1)] = points[i];",
         "if (i >= count) return;\nsorted[next[cell_of(points[i])]] = "
         "points[i];\natomicAdd(&next[cell_of(points[i])], 1);"}}},
      {11, "read_before_sync", "still needs the wait", {{"check(cudaDeviceSynchronize());", ""}}},
      {12,
       "",
       "0 * rsqrtf(0) is NaN",
       {{"squared + 1e-30F", "squared"},
        {"fmaxf(1 - distance * inverse_support, 0)", "1 - distance * inverse_support"}}},
      {12, "", "still clamped", {{"fminf(separation, 0)", "separation"}}}};
  return all;
}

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

bool launches_kernels(int lesson) {
  return lesson != 1 && lesson != 4 && (lesson < 6 || lesson > 8);
}

void expect_hint(const Json& grade, const char* hint) {
  EXPECT_EQ(grade["result"], "failed");
  EXPECT_TRUE(contains(grade["hint"].dump(), hint)) << grade["checks"];
}

void expect_mistakes_fail(int lesson) {
  for (const Mistake& mistake : mistakes()) {
    if (mistake.lesson != lesson) continue;
    const Json grade = grade_edited(lesson, mistake.edits, 1);
    expect_hint(grade, mistake.hint);
    const Json bug = grade["findings"].empty() ? Json::object() : grade["findings"][0];
    EXPECT_EQ(bug.value("kind", ""), mistake.bug) << mistake.hint;
    EXPECT_EQ(bug.value("file", "solution.cu"), "solution.cu") << mistake.hint;
  }
}

using Answers = testing::TestWithParam<int>;

TEST_P(Answers, AreGradedInFullWithNoCard) {
  const int lesson = GetParam();
  const Json solution = run(fmt::format("lesson {} --check --solution", lesson), 0, {kHideGpu});
  EXPECT_EQ(solution["passed"], true);
  EXPECT_EQ(solution["not_run"], Json::array());
  EXPECT_EQ(ran_on(solution, "virtual"), launches_kernels(lesson));

  constexpr std::array kStartersHints = {
      "for every particle",        "came back unchanged",        "128 registers, not 163",
      "Nothing is stored",         "function named `pressures`", "blocks fit",
      "Too many values are alive", "depends on the data",        "use atomicAdd()",
      "next free place",           "to_host() copies",           "write 1.0F"};
  expect_hint(run(fmt::format("lesson {} --check", lesson), 1, {kHideGpu}),
              kStartersHints.at(lesson - 1));
  EXPECT_GT(std::ranges::count(mistakes(), lesson, &Mistake::lesson), 0);
  expect_mistakes_fail(lesson);
}

TEST_P(Answers, PassOnAGpuAfterTheVirtualOne) {
  NEED_GPU();
  const int lesson = GetParam();
  const Json solution = run(fmt::format("lesson {} --check --solution", lesson), 0);
  EXPECT_EQ(solution["passed"], true) << solution["checks"];
  EXPECT_EQ(ran_on(solution, "virtual"), launches_kernels(lesson));
  EXPECT_EQ(ran_on(solution, "gpu"), launches_kernels(lesson));
  EXPECT_EQ(run(fmt::format("lesson {} --check", lesson), 1)["result"], "failed");
}

INSTANTIATE_TEST_SUITE_P(, Answers, testing::Range(1, 13), testing::PrintToStringParamName());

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

TEST(UnusualAnswers, MayHaveKernelsThatAreTemplatesOrInANamespace) {
  const Replacements edits = {
      {"__global__ void pressures", "template <int> __global__ void pressures"},
      {"pressures<<<", "pressures<0><<<"},
      {"__global__ void pushes", "namespace {\n__global__ void pushes"},
      {"// Launches run", "}\n//"}};
  EXPECT_EQ(grade_edited(5, edits, 0)["passed"], true);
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
  const std::vector<Mistake> harmless = {
      {2, "", "launched <<<400, 1>>>", {{"<<<1, threads>>>", "<<<threads, 1>>>"}}},
      {3, "", "only joins a queue", {{"return cudaDeviceSynchronize();", "return refusal;"}}},
      {5, "", "round the number of blocks up", {{"(ring.count + kThreads - 1)", "ring.count"}}},
      {9, "", "three barriers", {{"__syncthreads();  // nobody overwrites", "//"}}},
      {11, "", "still needs the wait", {{"check(cudaDeviceSynchronize());", ""}}}};
  for (Mistake mistake : harmless) {
    mistake.edits.push_back(toolkit_header());
    expect_hint(grade_edited(mistake.lesson, mistake.edits, 1, {}), mistake.hint);
  }
}

}  // namespace
}  // namespace spillway::test
