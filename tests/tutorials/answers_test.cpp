// Every lesson's solution passes, its starter fails, and so do the mistakes that students make,
// each with its own hint.
#include <fmt/format.h>

#include "tests/support/command.hpp"

namespace spillway::test {
namespace {

// The solution, with some text replaced.
struct Mistake {
  int lesson;
  bool needs_gpu;  // to be found
  const char* hint;
  std::vector<std::pair<std::string, std::string>> edits;
};

const std::vector<Mistake>& mistakes() {
  static const std::vector<Mistake> all = {
      {1,
       false,
       "counts itself",
       {{"water) density +=", "water) if (&other != &self) density +="}}},
      {1, false, "treat both particles alike", {{"other.pressure /", "self.pressure /"}}},
      {2,
       false,
       "The last one guards the next step",
       {{"move(gas, i);\n    __syncthreads();", "move(gas, i);"}}},
      {2, true, "copy the result back", {{"return on_gpu.to_host();", "return gas;"}}},
      {3, false, "128 registers, not 163", {{"__launch_bounds__(kGauges)", "__maxnreg__(160)"}}},
      {3,
       true,
       "Waiting does not report a refusal",
       {{"if (refusal != cudaSuccess) return refusal;", ""}}},
      {3,
       true,
       "A launch only joins a queue",
       {{"return cudaDeviceSynchronize();", "return refusal;"}}},
      {4, false, "Write 1.0F", {{"(1.0F + 4.0F * q)", "(1.0 + 4.0 * q)"}}},
      {4, false, "clamp 1 - q", {{"fmaxf(1.0F - q, 0.0F)", "1.0F - q"}}},
      {5,
       false,
       "starts again from 0 in each block",
       {{"blockIdx.x * blockDim.x + threadIdx.x", "threadIdx.x"}}},
      {5, true, "round the number of blocks up", {{"(ring.count + kThreads - 1)", "ring.count"}}},
      {5, true, "Guard the index", {{"if (i < ring.count) find_push", "find_push"}}},
      {6,
       false,
       "four quarters",
       {{"kQuarters * (kRegisters / kQuarters / per_warp)", "kRegisters / per_warp"}}},
      {7,
       false,
       "Measure from one of the neighbours",
       {{"origin = neighbours[0]", "origin = {}"}, {"k = 1", "k = 0"}}},
      {7, false, "unroll only a little", {{"#pragma unroll 3", "#pragma unroll"}}},
      {8, false, "No keyword changes that", {{"#pragma unroll", "#pragma unroll 1"}}},
      {9,
       false,
       "It takes three",
       {{"__syncthreads();  // nobody overwrites", "// nobody overwrites"}}},
      {9,
       true,
       "must not return early",
       {{"  // A spare thread stays", "  if (i >= count) return;\n  //"}}},
      {10, false, "All nine cells matter", {{"right + 1]", "right]"}}},
      {10,
       true,
       "Two points took the same place",
       {{"if (i < count) sorted[atomicAdd(&next[cell_of(points[i])], 1)] = points[i];",
         "if (i >= count) return;\nsorted[next[cell_of(points[i])]] = "
         "points[i];\natomicAdd(&next[cell_of(points[i])], 1);"}}},
      {11, true, "still needs the wait", {{"check(cudaDeviceSynchronize());", ""}}},
      {12,
       false,
       "Each of these is a subroutine",
       {{"squared * rsqrtf(squared + 1e-30F)", "sqrtf(squared)"}}},
      {12, true, "still clamped", {{"fminf(separation, 0)", "separation"}}}};
  return all;
}

bool is_settled_without_gpu(int lesson) {
  return lesson == 1 || lesson == 4 || (lesson >= 6 && lesson <= 8);
}

void expect_hints(int lesson, bool on_gpu) {
  for (const Mistake& mistake : mistakes()) {
    if (mistake.lesson != lesson || (mistake.needs_gpu && !on_gpu)) continue;
    const Scratch folder;
    run(fmt::format("lesson {} --copy {} --solution", lesson, folder.path()), 0);
    for (const auto& [from, to] : mistake.edits) edit(folder.path("solution.cu"), from, to);
    const Json answer =
        run(fmt::format("lesson {} --check {}", lesson, folder.path("solution.cu")), 1,
            on_gpu ? std::vector<std::string>{} : std::vector<std::string>{kHideGpu});
    EXPECT_EQ(answer["result"], "failed");
    EXPECT_TRUE(contains(answer["hint"].dump(), mistake.hint)) << answer["checks"];
  }
}

using Answers = testing::TestWithParam<int>;

TEST_P(Answers, AreGradedAsFarAsTheyCanBeWithNoCard) {
  const int lesson = GetParam();
  const bool settled = is_settled_without_gpu(lesson);
  const Json solution =
      run(fmt::format("lesson {} --check --solution", lesson), settled ? 0 : 4, {kHideGpu});
  EXPECT_EQ(solution["passed"], settled);
  EXPECT_EQ(solution["not_run"].empty(), settled);
  for (const Json& check : solution["checks"]) EXPECT_LE(check["error"], check["tolerance"]);

  // Lesson 11's fault is in what it does, and does not show in its compiled code.
  const Json starter =
      run(fmt::format("lesson {} --check", lesson), lesson == 11 ? 4 : 1, {kHideGpu});
  EXPECT_EQ(starter["passed"], false);
  EXPECT_EQ(starter["result"], lesson == 11 ? "not_run" : "failed");
  expect_hints(lesson, false);
}

TEST_P(Answers, AreGradedInFullOnAGpu) {
  NEED_GPU();
  const int lesson = GetParam();
  const Json solution = run(fmt::format("lesson {} --check --solution", lesson), 0);
  EXPECT_EQ(solution["passed"], true) << solution["checks"];
  EXPECT_EQ(run(fmt::format("lesson {} --check", lesson), 1)["result"], "failed");
  EXPECT_GT(std::ranges::count(mistakes(), lesson, &Mistake::lesson), 0);
  expect_hints(lesson, true);
}

INSTANTIATE_TEST_SUITE_P(, Answers, testing::Range(1, 13), testing::PrintToStringParamName());

}  // namespace
}  // namespace spillway::test
