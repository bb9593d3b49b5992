// Drivers and cards other than the one at hand.
#include "device/runtime/versions.hpp"

#include <cstdlib>

#include "sim/gpu/admission.hpp"
#include "sim/gpu/gpu_solver.hpp"
#include "sim/gpu/step_graph.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

constexpr bool kIsCuda13 = CUDART_VERSION >= 13000;

// Sets an environment variable for as long as it lives.
class Variable {
 public:
  Variable(const char* name, const char* value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value, 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { (void)(old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_)); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

TEST(Versions, ADriverThatIsTooOldIsToldWhatWouldWork) {
  EXPECT_TRUE(contains(gpu::objection_to_driver(0).value_or(""), "no NVIDIA driver"));
  EXPECT_TRUE(contains(gpu::objection_to_driver(11040).value_or(""), "driver 535 or newer"));
  for (const int driver : {12020, 12040, 12080}) {
    EXPECT_EQ(bool(contains(gpu::objection_to_driver(driver).value_or(""), "SPILLWAY_CUDA=12")),
              kIsCuda13);
    EXPECT_EQ(gpu::objection_to_driver(driver).has_value(), kIsCuda13);
  }
  for (const int driver : {13000, 14010}) EXPECT_EQ(gpu::objection_to_driver(driver), std::nullopt);
}

TEST(Versions, ACardThatTheCompilerDoesNotKnowIsNamed) {
  for (const int arch : {75, 86, 90, 120}) EXPECT_EQ(gpu::objection_to_arch(arch), std::nullopt);
  for (const int arch : {60, 61, 70}) {
    EXPECT_EQ(gpu::can_compile_for(arch), !kIsCuda13);
    EXPECT_EQ(bool(contains(gpu::objection_to_arch(arch).value_or(""), "SPILLWAY_CUDA=12")),
              kIsCuda13);
  }
  EXPECT_FALSE(contains(gpu::objection_to_arch(35).value_or("SPILLWAY_CUDA"), "SPILLWAY_CUDA"));
  for (const int arch : {107, 130, 200}) {
    EXPECT_TRUE(contains(gpu::objection_to_arch(arch).value_or(""),
                         fmt::format("does not know sm_{}", arch)));
  }
}

TEST(GpuVersions, ListsGiveTheSameBitsWithoutConditionalNodes) {
  NEED_GPU();
  const Variable conditional("SPILLWAY_CONDITIONAL_GRAPHS", "1");
  if (!gpu::conditional_graphs_allowed()) GTEST_SKIP() << "this driver has no conditional nodes";
  for (const char* scene : {"dam-break-3d", "wave-tank", "taylor-green"}) {
    const Model model = model_of(scene, 20'000);
    const auto run_it = [&] {
      gpu::GpuSolver solver(model, {{}, {}, Memory::kAuto, Neighbors::kList});
      solver.load(make_solver(model, Backend::kCpu, {})->state());
      EXPECT_TRUE(succeeded(solver.advance({.step = 400})));
      return std::pair(solver.state(), solver.list_builds());
    };
    const auto by_the_device = run_it();
    EXPECT_GT(by_the_device.second, 2) << scene;
    const Variable by_the_host("SPILLWAY_CONDITIONAL_GRAPHS", "0");
    ASSERT_FALSE(gpu::conditional_graphs_allowed());
    EXPECT_TRUE(run_it() == by_the_device) << scene;
  }
}

TEST(GpuVersions, ADriverBefore550GetsNoConditionalNodes) {
  NEED_GPU();
  const Variable wish("SPILLWAY_CONDITIONAL_GRAPHS", "1");
  for (const char* version : {"12.2", "12.3"}) {
    const Variable driver("SPILLWAY_ASSUME_DRIVER", version);
    EXPECT_FALSE(gpu::conditional_graphs_allowed());
  }
}

TEST(Admission, AllowsForDebuggingAndForRegisterCaps) {
  const gpu::Device laptop{
      gpu::card_named("sm_75"), "", std::size_t{4} << 30U, 1.5e9, 1 << 20, true};
  const Model model = model_of("dam-break-3d", 100'000);
  const auto admit = [&](std::optional<int> cap, int batch, bool debug) {
    Settings settings{{}, cap, Memory::kGlobal, Neighbors::kAllPairs};
    settings.neighbor_batch = batch;
    settings.debug = debug;
    gpu::require_admissible(model, gpu::make_plan(model, settings, laptop.card, 4e9), laptop, 4e9);
  };
  EXPECT_NO_THROW(admit({}, 1, false));
  EXPECT_NO_THROW(admit(64, 1, false));
  EXPECT_NO_THROW(admit({}, 16, false));
  EXPECT_TRUE(contains(failure_of([&] { admit({}, 1, true); }).message, "watchdog"));
  EXPECT_TRUE(contains(failure_of([&] { admit(24, 1, false); }).message, "watchdog"));
  EXPECT_TRUE(contains(failure_of([&] { admit(64, 16, false); }).message, "watchdog"));
}

TEST(Timeline, IsCoarseWhereBlocksLastOnlyAFewTicks) {
  gpu::Timeline timeline{{}, {{0, 0, 0, 2.048}, {1, 0, 1.024, 1.024}}};
  timeline.timer_tick = 1.024;
  EXPECT_TRUE(timeline.is_coarse());
  timeline.timer_tick = 0.032;
  EXPECT_FALSE(timeline.is_coarse());
}

TEST(GpuVersions, TheTimersTickIsMeasured) {
  NEED_GPU();
  const auto solver = make_solver(model_of("dam-break-400"), Backend::kGpu, {});
  const gpu::Timeline timeline = dynamic_cast<gpu::GpuSolver&>(*solver).record_timelines().at(0);
  EXPECT_GT(timeline.timer_tick, 0);
  EXPECT_LT(timeline.timer_tick, 2);
}

// Variants for a card that is too old fail at once, and so fill the cache quickly.
TEST(Compiler, ForgetsTheProgramsThatWereNotRequestedLately) {
  const gpu::Variant in_use{.dimension = 2, .max_registers = 201};
  const std::weak_ptr<const gpu::Program> kept = gpu::request_program(in_use).get();
  const std::weak_ptr<const gpu::Program> dropped =
      gpu::request_program({.dimension = 2, .max_registers = 202}).get();
  for (std::size_t k = 0; k < gpu::kMostCachedPrograms; ++k) {
    gpu::request_program({.arch = 10, .max_registers = static_cast<int>(k)}).wait();
    (void)gpu::request_program(in_use);
  }
  EXPECT_TRUE(dropped.expired());
  EXPECT_FALSE(kept.expired());
}

}  // namespace
}  // namespace spillway::test
