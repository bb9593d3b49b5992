// What every back end must do.
#include <cmath>
#include <glm/geometric.hpp>

#include "sim/measure/step_check.hpp"
#include "sim/measure/totals.hpp"
#include "sim/scene/particles.hpp"
#include "tests/support/every_backend.hpp"

namespace spillway::test {
namespace {

constexpr const char* kLoneDrop = R"(spacing = 0.1
physics.sound_speed = 30
tank = {min = [0, 0], max = [2, 2], open_top = true}
fluid = [{min = [1, 1.5], max = [1.1, 1.6]}])";

TEST_P(EveryBackend, ALoneDropFallsFreely) {
  const auto solver = solver_for(make_model(parse_scene(kLoneDrop, "drop")));
  const float height = solver->state().particles[0].position.z;
  ASSERT_TRUE(succeeded(solver->advance({.time = 0.3})));
  const double t = solver->progress().time;
  const Particle drop = solver->state().particles[0];
  EXPECT_NEAR(drop.velocity.z, -9.81 * t, 1e-4);
  EXPECT_NEAR(drop.position.z, height - 0.5 * 9.81 * t * t, 1e-4);
  EXPECT_EQ(drop.density_offset, 0);
}

TEST_P(EveryBackend, StillWaterStaysStill) {
  SKIP_ON_VIRTUAL_GPU();
  const Model model = with_classic("still-tank", 400);
  const auto solver = solver_for(model);
  const Totals start = totals_of(model, solver->state());
  ASSERT_TRUE(succeeded(solver->advance({.time = 0.5})));
  const State state = solver->state();
  const Totals end = totals_of(model, state);
  EXPECT_LT(end.top_speed, 0.02 * std::sqrt(9.81 * 0.5));
  EXPECT_NEAR(end.centre_of_mass.z, start.centre_of_mass.z, 0.05 * model.spacing);
  EXPECT_EQ(state.progress.blocked_moves, 0) << "wall pressure alone should hold still water";
  const double surface = 2 * start.centre_of_mass.z - model.centre.z;
  for (const Particle& particle : state.particles) {
    ASSERT_NEAR(model.pressure_at(particle.density_offset), 9810 * (surface - particle.position.z),
                0.05 * 9810 * 0.5);
  }
}

TEST_P(EveryBackend, WallsHoldWaterThrownAtAFifthOfTheSpeedOfSound) {
  for (const Model& model : {model_of("double-dam-2d", 300), model_of("dam-break-3d", 150)}) {
    State state = stirred_state(model);
    for (Particle& particle : state.particles) {
      particle.velocity += static_cast<float>(model.sound_speed) * glm::vec3(0.2F, 0, -0.05F);
    }
    const auto solver = solver_for(model);
    solver->load(state);
    for (std::int64_t step = 50; step <= (is_virtual() ? 50 : 400); step += 50) {
      ASSERT_TRUE(succeeded(solver->advance({.step = step})));
      const Totals totals = totals_of(model, solver->state());
      ASSERT_EQ(totals.trespassers, 0);
      ASSERT_EQ(totals.particles + solver->progress().escaped, model.fluid_count);
    }
    EXPECT_TRUE(model.open_top || solver->progress().escaped == 0);
    EXPECT_TRUE(passed(check_next_step(*solver).checks));
  }
}

TEST_P(EveryBackend, SprayFallsBackOrEscapesOverTheRim) {
  const Model model = make_model(parse_scene(kLoneDrop, "drop"));
  for (const float sideways : {0.0F, 3.0F}) {
    State state = initial_state(model);
    state.particles[0].velocity = {sideways, 0, 9};
    const auto solver = solver_for(model);
    solver->load(state);
    ASSERT_TRUE(succeeded(solver->advance({.time = 1.8})));
    const bool escapes = sideways > 0;
    EXPECT_EQ(solver->progress().escaped, escapes ? 1 : 0);
    EXPECT_EQ(solver->state().particles[0].removed, escapes);
    EXPECT_EQ(solver->picture(Paint::kSpeed)[0].x == kOutOfSight, escapes);
  }
}

// The grid's top layer is unbounded, and removed particles sit among the others.
TEST_P(EveryBackend, FindsNeighboursFarAboveTheTankAndIgnoresTheRemoved) {
  const Model model = model_of("dam-break-3d", 600);
  State state = stirred_state(model);
  for (std::size_t i = 0; i < state.particles.size(); ++i) {
    state.particles[i].position.z += i % 2 == 0 ? 0.8F : 3.0F;
    if (i % 7 == 0) state.particles[i] = {.removed = true};
  }
  const auto solver = solver_for(model);
  solver->load(state);
  for (int step = 0; step < 3; ++step) EXPECT_TRUE(passed(check_next_step(*solver).checks));
}

TEST_P(EveryBackend, PaintsWhatTheStateHolds) {
  const Model model = model_of("dam-break-400");
  const auto solver = solver_for(model);
  ASSERT_TRUE(succeeded(solver->advance({.step = 40})));
  double speed = 0;
  double pressure = 0;
  double density = 0;
  for (const Particle& particle : solver->state().particles) {
    speed += glm::length(particle.velocity);
    pressure += model.pressure_at(particle.density_offset);
    density += model.density + particle.density_offset;
  }
  for (const auto& [paint, right] : {std::pair{Paint::kSpeed, speed},
                                     {Paint::kPressure, pressure},
                                     {Paint::kDensity, density}}) {
    double sum = 0;
    for (const glm::vec4& point : solver->picture(paint)) sum += point.w;
    EXPECT_NEAR(sum, right, 1e-5 * std::abs(right));
  }
}

TEST_P(EveryBackend, NotANumberStopsTheRunAndNamesTheStep) {
  const auto solver = solver_for(model_of("dam-break-400"));
  ASSERT_TRUE(succeeded(solver->advance({.step = 7})));
  State state = solver->state();
  state.particles[123].velocity.x = std::nanf("");
  solver->load(state);
  const Failure failure = failure_of([&] { require(solver->advance({.step = 1000})); });
  EXPECT_EQ(failure.cause, Cause::kDiverged);
  EXPECT_TRUE(contains(failure.message, "in step 8 "));
  EXPECT_EQ(solver->progress().step, 7);
}

TEST_P(EveryBackend, StrongDampingShortensTheStepInsteadOfBlowingUp) {
  Scene scene = scene_of("dam-break-400");
  scene.artificial_viscosity = 10;
  scene.density_diffusion = 1;
  const Model model = make_model(scene);
  const auto solver = solver_for(model);
  solver->load(stirred_state(model));
  const double energy = totals_of(model, solver->state()).energy;
  ASSERT_TRUE(succeeded(solver->advance({.step = is_virtual() ? 30 : 300})));
  EXPECT_LT(totals_of(model, solver->state()).energy, energy);
}

TEST_P(EveryBackend, SoundDoesNotGrowWhereNothingDampsIt) {
  SKIP_ON_VIRTUAL_GPU();
  Scene scene = with_classic_scheme(scene_of("still-tank", 200));
  scene.artificial_viscosity = scene.density_diffusion = 0;
  const Model model = make_model(scene);
  const auto solver = solver_for(model);
  const double energy = totals_of(model, solver->state()).energy;
  ASSERT_TRUE(succeeded(solver->advance({.step = 8000})));
  EXPECT_LT(totals_of(model, solver->state()).energy, 1.001 * energy);
  EXPECT_TRUE(passed(check_next_step(*solver).checks));
}

TEST_P(EveryBackend, RefusesTheStateOfAnotherScene) {
  const auto solver = solver_for(model_of("dam-break-400"));
  EXPECT_TRUE(contains(failure_of([&] { solver->load({}); }).message, "has 400"));
}

INSTANTIATE_TEST_SUITE_P(
    , EveryBackend,
    testing::Values(
        Subject{"Reference", Backend::kReference}, Subject{"Cpu", Backend::kCpu},
        Subject{"GpuAllPairs", Backend::kGpu, {{}, {}, Memory::kAuto, Neighbors::kAllPairs}},
        Subject{"GpuGrid", Backend::kGpu, {{}, {}, Memory::kGlobal, Neighbors::kGrid}},
        Subject{"GpuGridTiles", Backend::kGpu, {{}, {}, Memory::kShared, Neighbors::kGrid}},
        Subject{"GpuList", Backend::kGpu, {{}, {}, Memory::kGlobal, Neighbors::kList}},
        Subject{"GpuIndexList", Backend::kGpu, {.rung = "list"}},
        Subject{
            "VirtualAllPairs", Backend::kVirtual, {{}, {}, Memory::kAuto, Neighbors::kAllPairs}},
        Subject{"VirtualGrid", Backend::kVirtual, {{}, {}, Memory::kGlobal, Neighbors::kGrid}},
        Subject{"VirtualGridTiles", Backend::kVirtual, {{}, {}, Memory::kShared, Neighbors::kGrid}},
        Subject{"VirtualList", Backend::kVirtual, {{}, {}, Memory::kGlobal, Neighbors::kList}}),
    [](const testing::TestParamInfo<Subject>& subject) { return subject.param.name; });

}  // namespace
}  // namespace spillway::test
