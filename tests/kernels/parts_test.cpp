// Rigid bodies, inlets, outlets, roughness and absorbing zones: every back end against the
// reference.
#include "sim/io/checkpoint.hpp"
#include "sim/measure/validate.hpp"
#include "tests/support/every_backend.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scene_text.hpp"

namespace spillway::test {
namespace {

// The bodies start in contact with the floor, with each other and with the obstacles.
constexpr std::array kScenesWithParts = {
    R"toml(spacing = 0.03
physics = {roughness = 0.002, smoothing_ratio = 1.5, sound_speed = 15}
tank = {min = [0, 0], max = [0.9, 0.6]}
fluid = [{min = [0, 0], max = [0.9, 0.24], velocity = [1, 0]}]
inlet = [{min = [0, 0], max = [0, 0.21], velocity = 1.2}, {min = [0.1, 0.6], max = [0.2, 0.6], discharge = 0.1, ramp = 0.01}]
outlet = [{min = [0.9, 0], max = [0.9, 0.6], level = 0.24}]
absorbing_zone = [{start = [0.7, 0], end = [0.9, 0]}]
obstacle = [{min = [0.6, 0.09], max = [0.69, 0.39], motion.angle = "30 * sin(6*t)"}]
body = [{min = [0.42, 0.18], max = [0.6, 0.3], density = 400, velocity = [0.5, 0], angular_velocity = 90},
        {shape = "sphere", centre = [0.5, 0.38], radius = 0.08, density = 900, velocity = [0, -0.5]}])toml",
    R"toml(spacing = 0.05
physics = {smoothing_ratio = 1.3, kinematic_viscosity = 0.001}
tank = {min = [0, 0, 0], max = [0.7, 0.45, 0.4], periodic = ["x"], motion.offset = [0, "0.02 * sin(9*t)", 0]}
fluid = [{min = [0, 0, 0], max = [0.7, 0.45, 0.15], velocity = [0.5, 0, 0]}]
obstacle = [{min = [0.3, 0, 0], max = [0.4, 0.1, 0.2], motion.offset = [0, "0.2 * t", 0]}]
body = [{min = [0.55, 0.1, 0.12], max = [0.7, 0.28, 0.24], rotation = [10, 20, 30], density = 300, velocity = [0.5, 0, 0], angular_velocity = [100, 50, 200]},
        {shape = "cylinder", start = [0.3, 0.1, 0.07], end = [0.3, 0.3, 0.07], radius = 0.07, density = 3000, velocity = [0.2, 0, -0.3], lock = ["angle_z"]}])toml",
    R"toml(spacing = 0.03
physics.smoothing_ratio = 1.5
tank = {min = [0, 0], max = [0.6, 0.5], motion.angle = "10 * sin(8*t)"}
fluid = [{min = [0, 0], max = [0.6, 0.2]}]
outlet = [{min = [0.45, 0], max = [0.6, 0]}]
body = [{shape = "polygon", points = [[0.1, 0.15], [0.35, 0.12], [0.3, 0.3], [0.2, 0.24], [0.12, 0.3]], density = 100}])toml"};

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
