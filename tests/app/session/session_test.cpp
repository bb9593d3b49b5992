#include "app/session/session.hpp"

#include <chrono>
#include <future>

#include "device/compile/kernel_files.hpp"
#include "sim/scene/particles.hpp"
#include "tests/app/session/session_fixture.hpp"

namespace spillway::test {
namespace {

Settings with_line_added(const std::string& line) {
  KernelFiles files = built_in_kernel_files();
  files.text.at("pair.cuh") += line + "\n";
  Settings settings = all_pairs();
  settings.kernels = std::make_shared<const KernelFiles>(std::move(files));
  return settings;
}

TEST_F(Session, ChangesASettingWhileTheWaterMoves) {
  // The worker is inside a job when the requests come.
  std::promise<void> release;
  session.post([released = release.get_future().share()](Solver&) {
    released.wait();
    return app::Worker::Finish();
  });
  session.work_for(std::chrono::milliseconds(0));
  EXPECT_EQ(session.free_solver(), nullptr);

  Settings capped = all_pairs(128);
  capped.max_registers = 24;
  ask_for_steps(5);
  session.change(all_pairs(32));
  ask_for_steps(5);
  session.change(capped);
  ask_for_steps(10);
  EXPECT_EQ(session.settings(), capped);
  EXPECT_EQ(session.plan().asked, all_pairs());
  release.set_value();
  finish_work();

  EXPECT_EQ(session.plan().asked, capped);
  EXPECT_EQ(session.plans_adopted(), 2);  // the replaced request never was in force
  EXPECT_TRUE(succeeded(session.notice()));
  ASSERT_FALSE(session.resources().empty());
  for (const gpu::KernelResources& kernel : session.resources())
    EXPECT_LE(kernel.report.registers, 24) << kernel.report.name;

  const std::unique_ptr<Solver> undisturbed = make_solver(session.model(), Backend::kCpu, {});
  ASSERT_TRUE(succeeded(undisturbed->advance({.step = 20})));
  EXPECT_TRUE(water() == undisturbed->state());
}

TEST_F(Session, ARefusedRequestLeavesTheWaterAsItWas) {
  ask_for_steps(5);
  const State before = water();

  Settings impossible = all_pairs();
  impossible.neighbors = Neighbors::kList;
  impossible.memory = Memory::kShared;
  session.change(impossible);
  EXPECT_TRUE(water() == before);
  EXPECT_TRUE(contains(notice(), "Lists cannot use shared memory"));
  EXPECT_EQ(session.settings(), all_pairs());

  session.open([] { return load_scene("no-such-scene"); });
  EXPECT_FALSE(session.notice());
  EXPECT_TRUE(water() == before);
  EXPECT_TRUE(contains(notice(), "no-such-scene"));
  EXPECT_EQ(session.scenes_opened(), 1);

  session.open_with([] { return scene_of("dam-break-400", 100); }, impossible);
  EXPECT_TRUE(water() == before);
  EXPECT_TRUE(contains(notice(), "Lists cannot use shared memory"));

  // A fix opens the scene that was refused.
  session.apply({"", "", all_pairs(32)});
  EXPECT_TRUE(water() == initial_state(model_of("dam-break-400", 100)));
  EXPECT_EQ(session.plan().asked, all_pairs(32));
  EXPECT_TRUE(succeeded(session.notice()));
}

TEST_F(Session, OpensResizesAndRestartsAScene) {
  // The change is asked for in the old scene, and must arrive in the new one.
  ask_for_steps(5);
  session.open([] { return scene_of("demo-2d", 200); });
  session.change(all_pairs(32));
  EXPECT_TRUE(session.opening());
  EXPECT_TRUE(water() == initial_state(model_of("demo-2d", 200)));
  EXPECT_EQ(session.scene().name, "demo-2d");
  EXPECT_EQ(session.plan().asked, all_pairs(32));
  EXPECT_EQ(session.plan().step.back().blocks,
            gpu::make_plan(session.model(), all_pairs(32), session.card()).step.back().blocks);

  Scene finer = session.scene();
  finer.spacing = spacing_for(finer, 300);
  session.resize(300);
  const State start = water();
  EXPECT_TRUE(start == initial_state(make_model(finer)));
  EXPECT_EQ(session.scenes_opened(), 3);

  ask_for_steps(5);
  finish_work();
  EXPECT_EQ(session.progress().step, 5);
  session.restart();
  EXPECT_TRUE(water() == start);
  EXPECT_EQ(session.progress().step, 0);
}

TEST_F(Session, KeepsItsKernelsUntilAnEditCompiles) {
  ask_for_steps(5);
  const State before = water();

  session.change(with_line_added("__device__ int broken() { return not_declared; }"));
  EXPECT_TRUE(water() == before);
  EXPECT_TRUE(contains(notice(), "Your edit does not compile. pair.cuh, line"));
  EXPECT_EQ(session.settings(), all_pairs());

  const Settings harmless = with_line_added("// A comment.");
  session.change(harmless);
  EXPECT_TRUE(water() == before);
  EXPECT_TRUE(succeeded(session.notice()));
  EXPECT_EQ(session.plan().asked, harmless);
  EXPECT_EQ(session.trial().value_or(Trial{Verdict::kNotRun}).verdict, Verdict::kPassed);
}

TEST_F(Session, NewSettingsEndARefusalButOnlyARestartEndsADivergence) {
  session.hold_if(Failure{Cause::kGpuRefused, "Refused."});
  ask_for_steps(1);
  session.change(all_pairs(2048));
  EXPECT_EQ(water().progress.step, 0);
  EXPECT_FALSE(session.stoppage());
  EXPECT_TRUE(session.prediction());  // no card has such blocks, but the CPU goes on
  ask_for_steps(1);
  EXPECT_EQ(water().progress.step, 1);

  session.hold_if(Failure{Cause::kDiverged, "Diverged."});
  session.change(all_pairs());
  finish_work();
  EXPECT_FALSE(session.prediction());
  EXPECT_TRUE(session.stoppage());
  session.restart();
  finish_work();
  EXPECT_FALSE(session.stoppage());
}

TEST_F(Session, ARestartPutsADraggedObstacleBackAndKeepsTheTilt) {
  session.open([] { return scene_of("demo-2d", 200); });
  const State start = water();
  const glm::dvec3 upright = session.model().gravity;

  session.tuning.tilt = {10, 0};
  session.touch.grip = Grip{0, {1, 0, 0}};
  finish_work();
  ASSERT_TRUE(session.touch_in_force().grip) << notice();
  ask_for_steps(10);
  finish_work();
  EXPECT_GT(obstacle_offset(session.model(), 0, session.progress().time).x, 0);
  session.save_checkpoint();
  EXPECT_TRUE(contains(notice(), "cannot hold a dragged obstacle"));

  session.restart();
  EXPECT_EQ(water().particles.size(), start.particles.size());
  EXPECT_EQ(session.progress().step, 0);
  EXPECT_FALSE(mover_of(session.model(), 0));
  EXPECT_EQ(session.model().gravity, tilt_of({10, 0}) * upright);
}

}  // namespace
}  // namespace spillway::test
