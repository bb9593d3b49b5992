// Everything reaches the device through the Runtime in use. None of these tests needs a GPU.
#include "device/runtime/runtime.hpp"

#include <algorithm>

#include "device/runtime/launcher.hpp"
#include "sim/gpu/gpu_solver.hpp"
#include "tests/device/fake_runtime.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

using Calls = FakeRuntime::Calls;

// Also checks that each test gives back every handle that it took.
class Runtime : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(fake.live_handles, 0); }

  FakeRuntime fake;
  gpu::RuntimeScope scope{fake};
};

gpu::Module module_with_one_kernel() {
  gpu::Program program;
  program.kernels.emplace_back();
  program.kernels[0].name = "fill";
  program.kernels[0].symbol = "_Z4fillPf";
  return gpu::Module(std::make_shared<const gpu::Program>(program));
}

std::string text_of(const gpu::Launch& launch) {
  return FakeRuntime::launch_text(launch.kernel, launch.blocks, launch.threads,
                                  launch.shared_bytes);
}

TEST_F(Runtime, IsReplacedOnlyWhileTheScopeExists) {
  EXPECT_EQ(gpu::require_device().driver, "fake");
  EXPECT_EQ(gpu::free_device_bytes(), FakeRuntime::kMemoryBytes);
  {
    FakeRuntime other;
    const gpu::RuntimeScope inner(other);
    EXPECT_EQ(&gpu::runtime(), &other);
  }
  EXPECT_EQ(&gpu::runtime(), &fake);
}

TEST_F(Runtime, GetsTheCallsOfBuffersAndTextures) {
  {
    const gpu::Buffer device(64, gpu::Place::kDevice);
    const gpu::Buffer host(32, gpu::Place::kHost);
    const gpu::Texture texture(device);
    gpu::copy(device.as<void>(), host.as<void>(), 16, nullptr);
  }
  EXPECT_EQ(fake.take_calls(),
            (Calls{"allocate 64 device", "allocate 32 host", "create_texture 64", "copy 16",
                   "wait_for_stream", "destroy_texture", "release host", "release device"}));
}

TEST_F(Runtime, ThatHasNoMemoryLeftMeansBadInput) {
  fake.refuse("allocate 64 device", cudaErrorMemoryAllocation);
  const Failure failure = failure_of([] { const gpu::Buffer buffer(64, gpu::Place::kDevice); });
  EXPECT_EQ(failure.cause, Cause::kBadInput);
  EXPECT_EQ(failure.cuda_error, "cudaErrorMemoryAllocation");
  EXPECT_EQ(fake.take_last_error(), cudaSuccess);
}

TEST_F(Runtime, WaitsForALaunchOnlyIfItIsTimed) {
  const gpu::Module module = module_with_one_kernel();
  gpu::Launcher launcher;
  EXPECT_EQ(fake.take_calls(),
            (Calls{"load_program", "find_kernel _Z4fillPf", "load_kernel _Z4fillPf",
                   "create_stream", "create_event", "create_event"}));

  const gpu::Launch launch{"fill", 5, 128, 60000};
  module.opt_in(launch);
  EXPECT_TRUE(succeeded(launcher.launch(module, launch, 0, nullptr)));
  EXPECT_EQ(fake.take_calls(), (Calls{"allow_dynamic_shared_bytes _Z4fillPf 60000",
                                      "launch _Z4fillPf(5, 128, 60000)"}));

  Timings timings;
  EXPECT_TRUE(succeeded(launcher.launch(module, launch, 0, &timings)));
  EXPECT_EQ(fake.take_calls(), (Calls{"record_event", "launch _Z4fillPf(5, 128, 60000)",
                                      "record_event", "wait_for_event", "elapsed_ms"}));
  EXPECT_EQ(timings.entries.at(0).total_ms, 2.5);
}

TEST_F(Runtime, ARefusalAndAFaultAreResultsWithTheKernelsName) {
  const gpu::Module module = module_with_one_kernel();
  gpu::Launcher launcher;
  Timings timings;
  const auto attempt = [&] {
    return launcher.launch(module, {"fill", 1, 400}, 0, &timings).value_or(Failure{});
  };

  fake.refuse("launch _Z4fillPf(1, 400, 0)", cudaErrorLaunchOutOfResources);
  const Failure refusal = attempt();
  EXPECT_EQ(refusal.cause, Cause::kGpuRefused);
  EXPECT_EQ(refusal.kernel, "fill");
  EXPECT_EQ(refusal.cuda_error, "cudaErrorLaunchOutOfResources");
  EXPECT_TRUE(contains(refusal.message, "launch fill"));

  fake.refuse("wait_for_event", cudaErrorIllegalAddress);
  const Failure fault = attempt();
  EXPECT_EQ(fault.kernel, "fill");
  EXPECT_TRUE(contains(fault.message, "finish fill: cudaErrorIllegalAddress"));
  EXPECT_TRUE(timings.entries.empty());
}

// The fake runs no kernel, so the clock cannot advance. This one counts a step for each launch of
// the step's last kernel, and for each replay of a graph.
class SteppingRuntime final : public FakeRuntime, private gpu::Graphs {
 public:
  explicit SteppingRuntime(bool has_graphs) : has_graphs_(has_graphs) {}

  cudaError_t launch(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                     std::size_t shared_bytes, cudaStream_t stream) override {
    if (last_kernel == static_cast<const char*>(kernel) && !is_recording_) {
      clock = static_cast<kernels::World*>(arguments[0])->clock;
      clock->step += 1;
    }
    return FakeRuntime::launch(kernel, blocks, threads, arguments, shared_bytes, stream);
  }
  gpu::Graphs* graphs() override { return has_graphs_ ? this : nullptr; }

  std::string last_kernel;
  kernels::Clock* clock = nullptr;
  std::optional<gpu::DeviceFlag> flag;

 private:
  [[nodiscard]] bool has_conditions() const override { return true; }
  cudaGraphExec_t record(const gpu::GraphRecipe& recipe, cudaStream_t) override {
    flag = recipe.first_only_if;
    is_recording_ = true;
    require(recipe.first());
    require(recipe.second());
    is_recording_ = false;
    cudaGraphExec_t graph = nullptr;
    create(&graph, "record_graph");
    return graph;
  }
  cudaError_t replay(cudaGraphExec_t, cudaStream_t) override {
    clock->step += 1;
    return note("replay_graph");
  }
  cudaError_t destroy(cudaGraphExec_t) override {
    --live_handles;
    return cudaSuccess;
  }

  bool has_graphs_;
  bool is_recording_ = false;
};

// Loads a state, and takes four steps with neighbour lists.
std::unique_ptr<gpu::GpuSolver> solver_after_four_steps(SteppingRuntime& device) {
  const Model model = model_of("dam-break-400");
  Settings settings;
  settings.neighbors = Neighbors::kList;
  auto solver = std::make_unique<gpu::GpuSolver>(model, settings);
  solver->load(make_solver(model, Backend::kCpu, {})->state());
  device.last_kernel = solver->plan().step.back().kernel;
  EXPECT_TRUE(succeeded(solver->advance({.step = 4})));
  return solver;
}

TEST(RuntimeUnderTheSolver, WithoutGraphsGetsEveryLaunch) {
  SteppingRuntime device(false);
  const gpu::RuntimeScope scope(device);
  auto solver = solver_after_four_steps(device);
  EXPECT_EQ(solver->plan().variant.arch, 86);
  const Calls calls = device.take_calls();
  EXPECT_EQ(std::ranges::count(calls, "load_program"), 1);
  EXPECT_EQ(std::ranges::count(calls, "set_to_zero"), 4);
  EXPECT_EQ(std::ranges::count(calls, "inclusive_scan"), 4);
  for (const gpu::Launch& launch : solver->plan().step)
    EXPECT_EQ(std::ranges::count(calls, text_of(launch)), 4) << launch.kernel;

  const gpu::Launch forces = solver->plan().force_launch();
  device.refuse(text_of(forces), cudaErrorLaunchOutOfResources);
  const Failure refusal = solver->advance({.step = 5}).value_or(Failure{});
  EXPECT_EQ(refusal.kernel, forces.kernel);
  EXPECT_EQ(refusal.cuda_error, "cudaErrorLaunchOutOfResources");
  EXPECT_EQ(solver->progress().step, 4);

  solver.reset();
  EXPECT_EQ(device.live_handles, 0);
}

TEST(RuntimeUnderTheSolver, WithGraphsReplaysAllButTheFirstStep) {
  SteppingRuntime device(true);
  const gpu::RuntimeScope scope(device);
  auto solver = solver_after_four_steps(device);
  const Calls calls = device.take_calls();
  EXPECT_EQ(std::ranges::count(calls, "record_graph"), 1);
  EXPECT_EQ(std::ranges::count(calls, "replay_graph"), 3);
  const gpu::DeviceFlag flag = device.flag.value_or(gpu::DeviceFlag{});
  EXPECT_EQ(flag.value, &device.clock->lists_stale);
  EXPECT_EQ(static_cast<const void*>(flag.unless), &device.clock->halt);

  solver.reset();
  EXPECT_EQ(device.live_handles, 0);
}

}  // namespace
}  // namespace spillway::test
