// The trace of one warp, and stopping a launch from outside.
#include <thread>

#include "tests/device/virtual/virtual_module.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

struct AccessAtLine : vgpu::TracedAccess {
  int line;
  std::uint32_t lanes_of_step;
};

std::vector<AccessAtLine> accesses_in(const vgpu::WarpTrace& trace) {
  std::vector<AccessAtLine> accesses;
  for (const vgpu::TraceStep& step : trace.steps) {
    for (const vgpu::TracedAccess& access : step.accesses)
      accesses.push_back({access, step.place.line, step.lanes});
  }
  return accesses;
}

TEST(VirtualGpu, TracesTheChosenWarpOnEverySchedule) {
  VirtualModule module(R"(__constant__ int steps[2] = {1, 2};
KERNEL walk(int* out) {
  __shared__ int tile[128];
  const int t = threadIdx.x, i = blockIdx.x * 64 + t;
  const int step = steps[t % 2];
  tile[2 * t] = step;
  __syncthreads();
  if (t % 4 == 0)
    out[i + 1] = tile[2 * (63 - t)];
  atomicAdd(out, 1);
  if (gridDim.x == 65 && i == 4159) printf("This makes the launch start again, in order.");
})");
  module.traced = {.block = 3, .warp = 1};
  for (const auto& [blocks, host_threads] : {std::pair(64, 1), {64, 3}, {65, 3}}) {
    const vgpu::LaunchResult result = module.run("walk", blocks, 64, {true, 5, host_threads});
    ASSERT_TRUE(is_clean(result));
    const std::vector<AccessAtLine> accesses = accesses_in(result.trace);
    ASSERT_EQ(accesses.size(), 5U);
    const auto facts = [&](std::size_t k) {
      const AccessAtLine& access = accesses[k];
      EXPECT_EQ(access.lanes, access.lanes_of_step);
      return std::tuple(access.line, access.space, access.is_store, access.is_atomic, access.lanes,
                        access.offsets[4], access.transactions);
    };
    using enum vgpu::Space;
    EXPECT_EQ(facts(0), std::tuple(5, kConstant, false, false, ~0U, 0U, 1U));
    EXPECT_EQ(facts(1), std::tuple(6, kShared, true, false, ~0U, 8U * 36, 2U));
    EXPECT_EQ(facts(2), std::tuple(9, kShared, false, false, 0x11111111U, 8U * 27, 2U));
    EXPECT_EQ(facts(3), std::tuple(9, kGlobal, true, false, 0x11111111U, 4U * 229, 4U));
    EXPECT_EQ(facts(4), std::tuple(10, kGlobal, false, true, ~0U, 0U, 0U));
    EXPECT_TRUE(contains(accesses[1].array, "'tile'"));
    EXPECT_EQ(accesses[2].contents.at(4)[8], std::byte{2});  // tile[54], which thread 27 wrote
    EXPECT_FALSE(result.trace.is_cut_short);
  }

  module.traced = {.block = 0, .warp = 0};
  const vgpu::LaunchResult alone = module.run("walk", 1, 32);
  vgpu::Counters traced;
  for (const vgpu::TraceStep& step : alone.trace.steps) {
    traced.warp_instructions += step.instructions;
    traced.active_lanes += std::uint64_t{step.instructions} * std::popcount(step.lanes);
  }
  EXPECT_EQ(traced.warp_instructions, alone.counters.warp_instructions);
  EXPECT_EQ(traced.active_lanes, alone.counters.active_lanes);

  module.traced = {.block = 1, .warp = 0};
  EXPECT_TRUE(module.run("walk", 1, 32).trace.steps.empty());
  module.traced = {.block = 0, .warp = 0, .most_steps = 2};
  const vgpu::WarpTrace start = module.run("walk", 1, 32).trace;
  EXPECT_EQ(start.steps.size(), 2U);
  EXPECT_TRUE(start.is_cut_short);
}

TEST(VirtualGpu, StopsAnEndlessLoopOrRecursionWhenAsked) {
  VirtualModule module(R"(#define I (blockIdx.x * blockDim.x + threadIdx.x)
KERNEL loops(int* out) { for (;;) atomicAdd(out + I, 1); }
__device__ __noinline__ int leaves(int n) { return n < 2 ? n : (leaves(n - 1) ^ n) * leaves(n - 2) + 1; }
KERNEL recurses(int* out) { out[I] = leaves(200); })");
  module.traced = {.most_steps = 100};
  for (const char* kernel : {"loops", "recurses"}) {
    for (const int host_threads : {1, 3}) {
      std::stop_source source;
      module.stop = source.get_token();
      const std::jthread asker([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        source.request_stop();
      });
      const vgpu::LaunchResult result = module.run(kernel, 32, 64, {.host_threads = host_threads});
      EXPECT_EQ(result.ending, vgpu::Ending::kTimeout) << kernel;
      EXPECT_TRUE(result.findings.empty()) << result.findings[0].message;
    }
  }
}

}  // namespace
}  // namespace spillway::test
