// Rigid bodies, inlets, outlets, roughness and absorbing zones: every back end against the
// reference.
#include "sim/io/checkpoint.hpp"
#include "sim/measure/validate.hpp"
#include "tests/support/every_backend.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scene_text.hpp"

namespace spillway::test {
namespace {

TEST_P(EveryBackend, BodiesAndOpenBoundariesAgreeWithTheReference) {
  for (const char* text : kScenesWithParts) {
    SCOPED_TRACE(text);
    const Model model = model_of_text(text);
    const auto solver = solver_for(model);
    const Totals initial = totals_of(model, solver->state());
    // Within these steps, each inlet adds a layer.
    const int checked = is_virtual() && model.inlets.empty() ? 2 : 12;
    require(set_in_motion(*solver));
    for (int step = 0; step < checked; ++step)
      ASSERT_TRUE(passed(check_next_step(*solver).checks)) << "in step " << step;
    if (!is_slow()) drive(*solver, {.step = 120});
    EXPECT_TRUE(passed(check_state(*solver, initial, "later")));
    EXPECT_EQ(solver->progress().entered > 0, !model.inlets.empty());
  }
}

void expect_the_same_bits(Backend backend, const Settings& settings, std::int64_t half) {
  const Scratch folder;
  const Model model = model_of_text(kScenesWithParts[0]);
  const auto whole = make_solver(model, backend, settings);
  drive(*whole, {.step = half});
  save_checkpoint(folder.path("a"), model, {whole->state(), whole->memory_of_the_run()});
  drive(*whole, {.step = 2 * half});

  const Checkpoint saved = load_checkpoint(folder.path("a"), model);
  const auto resumed = make_solver(model, backend, settings);
  resumed->resume(saved.state, saved.memory);
  drive(*resumed, {.step = 2 * half});
  EXPECT_TRUE(resumed->state() == whole->state());
  EXPECT_GT(resumed->progress().entered, saved.state.progress.entered);
}

TEST_P(EveryBackend, BodiesAndOpenBoundariesResumeToTheSameBits) {
  expect_the_same_bits(GetParam().backend, GetParam().settings, is_slow() ? 9 : 81);
}

// On this rung, the order of a sum depends on where the bodies were when the lists were built.
TEST(IndexLists, WithBodiesResumeToTheSameBits) {
  expect_the_same_bits(Backend::kVirtual, {.rung = "list"}, 21);
}

TEST(StepCheck, FindsAWrongBodyAndAWrongNewParticle) {
  const auto solver = run_text(kScenesWithParts[0], 0);
  require(set_in_motion(*solver));
  Expectation expected;
  do {
    expected = expect_step(solver->model(), solver->state());
    drive(*solver, {.step = expected.progress.step + 1});
  } while (expected.entering.empty());
  const auto passes_with = [&](const std::function<void(State&)>& change) {
    State state = solver->state();
    change(state);
    return all_passed(judge_step(solver->model(), expected, state).checks);
  };
  EXPECT_TRUE(passes_with([](State&) {}));
  EXPECT_FALSE(passes_with([](State& s) { s.bodies[0].velocity.x += 1e-3F; }));
  EXPECT_FALSE(passes_with([](State& s) { s.bodies[1].angular_velocity.y += 1e-2F; }));
  EXPECT_FALSE(passes_with([](State& s) { s.bodies[1].position.z += 1e-4F; }));
  EXPECT_FALSE(passes_with([](State& s) { s.bodies[0].position.x = NAN; }));
  EXPECT_FALSE(passes_with([](State& s) { s.progress.entered += 1; }));
  EXPECT_FALSE(
      passes_with([](State& s) { s.particles[s.progress.next_id - 1].position.z += 1e-3F; }));
}

}  // namespace
}  // namespace spillway::test
