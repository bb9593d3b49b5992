// The checks must be able to fail.
#include "sim/measure/step_check.hpp"

#include <cmath>

#include "sim/measure/validate.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

// The names of the checks that fail, each followed by ';'.
std::string failures(const std::vector<Check>& checks) {
  std::string names;
  for (const Check& check : checks) names += check.passed() ? "" : check.name + ";";
  return names;
}

class PlantedFault : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::kGpu) {
      NEED_GPU();
    }
    const auto solver = make_solver(model_, GetParam(), {});
    drive(*solver, {.time = 0.3});
    before_ = solver->state();
  }

  // The real solver takes the step, with constants that `in_model` has spoilt.
  std::string failures_with(void (*in_model)(Model&), void (*in_result)(State&)) {
    Model spoilt = model_;
    if (in_model != nullptr) in_model(spoilt);
    const auto solver = make_solver(spoilt, GetParam(), {});
    solver->load(before_);
    drive(*solver, {.step = before_.progress.step + 1});
    State after = solver->state();
    if (in_result != nullptr) in_result(after);
    return failures(judge_step(model_, expect_step(model_, before_), after).checks);
  }

 private:
  Model model_ = model_of("dam-break-400");
  State before_;
};

TEST_P(PlantedFault, AWrongSignInOneTermFails) {
  EXPECT_EQ(failures_with(nullptr, nullptr), "");
  EXPECT_TRUE(contains(failures_with([](Model& m) { m.artificial_viscosity *= -1; }, nullptr),
                       "acceleration;"));
  EXPECT_TRUE(contains(failures_with([](Model& m) { m.density_diffusion *= -1; }, nullptr),
                       "density rate;"));
  EXPECT_TRUE(contains(failures_with([](Model& m) { m.mass *= 1.001; }, nullptr), "acceleration;"));
  EXPECT_EQ(failures_with([](Model& m) { m.courant *= 1.01; }, nullptr), "time step;");
}

TEST_P(PlantedFault, OneNotANumberFails) {
  EXPECT_TRUE(
      contains(failures_with(nullptr, [](State& s) { s.particles[200].acceleration.z = NAN; }),
               "acceleration;"));
  EXPECT_EQ(failures_with(nullptr, [](State& s) { s.particles[200].density_rate = NAN; }),
            "density rate;");
  EXPECT_EQ(failures_with(nullptr, [](State& s) { s.particles[200].density_offset = NAN; }),
            "change of density;");
  EXPECT_EQ(failures_with(nullptr, [](State& s) { s.particles[200].position.x = NAN; }),
            "change of position;");
  EXPECT_TRUE(contains(failures_with(nullptr, [](State& s) { s.particles[200].velocity.x = NAN; }),
                       "change of velocity;"));
}

TEST_P(PlantedFault, ALostParticleFails) {
  EXPECT_TRUE(contains(failures_with(nullptr, [](State& s) { s.particles[200].removed = true; }),
                       "wrongly removed;"));
}

INSTANTIATE_TEST_SUITE_P(, PlantedFault, testing::Values(Backend::kCpu, Backend::kGpu),
                         [](const auto& backend) {
                           return backend.param == Backend::kCpu ? "Cpu" : "Gpu";
                         });

TEST(StepCheck, ASampledParticleGetsTheSameAnswerAsInAFullCheck) {
  const Model model = model_of("still-tank", 120000);
  const State state = stirred_state(model);
  const Expectation full = expect_step(model, state, state.particles.size());
  const Expectation sample = expect_step(model, state);
  ASSERT_GT(sample.ids.size(), kSampleSize * 9 / 10);
  ASSERT_LT(sample.ids.size(), kSampleSize * 11 / 10);
  for (std::size_t k = 0; k < sample.ids.size(); ++k) {
    ASSERT_TRUE(sample.rates[k].acceleration == full.rates[sample.ids[k]].acceleration) << k;
    ASSERT_EQ(sample.rates[k].density_rate, full.rates[sample.ids[k]].density_rate) << k;
  }
}

TEST(StepCheck, FineStillWaterPassesThoughItsRatesCancel) {
  const auto solver = make_solver(model_of("still-tank", 100000), Backend::kCpu, {});
  drive(*solver, {.step = 1});
  EXPECT_TRUE(passed(check_next_step(*solver).checks));
}

TEST(StepCheck, WaterThatFallsAsOneBodyPasses) {
  Scene scene = scene_of("dam-break-400");
  scene.gravity = {3, 0, 9.81};
  scene.open_top = true;
  const auto solver = make_solver(make_model(scene), Backend::kCpu, {});
  drive(*solver, {.time = 0.5});
  EXPECT_TRUE(passed(check_next_step(*solver).checks));
}

TEST(Validate, ChaosDoesNotFailALightlyDampedScene) {
  Scene scene = scene_of("dam-break-400");
  scene.artificial_viscosity = 0.02;
  scene.density_diffusion = 0;
  const SolverFactory cpu = [](const Model& model) {
    return make_solver(model, Backend::kCpu, {});
  };
  EXPECT_TRUE(
      passed(validate(*cpu(make_model(scene)), {.time = 0.5}, run_reference(scene, 100000), cpu)));
}

TEST(Validate, ARunWithTheWrongGravityDriftsFromTheReference) {
  const Scene scene = scene_of("dam-break-400");
  const SolverFactory heavy = [](Model model) {
    model.gravity *= 1.2;
    return make_solver(model, Backend::kCpu, {});
  };
  const auto solver = make_solver(make_model(scene), Backend::kCpu, {});
  EXPECT_EQ(failures(validate(*solver, {.step = 10}, run_reference(scene, 600), heavy)),
            "run: energy;run: centre of mass;");
}

TEST(Validate, SeesWaterInAWallLostOrWithTooMuchEnergy) {
  const Model model = model_of("dam-break-3d", 500);
  const auto solver = make_solver(model, Backend::kCpu, {});
  State state = solver->state();
  const Totals initial = totals_of(model, state);
  state.particles[0].position = model.obstacles[0].min + 0.01;
  state.particles[1].position.x = static_cast<float>(model.tank.min.x - 0.01);
  state.particles[2].removed = true;
  state.particles[3].velocity.z = 30;
  solver->load(state);
  EXPECT_EQ(totals_of(model, state).trespassers, 2);
  EXPECT_TRUE(contains(failures(check_state(*solver, initial, "")),
                       "particles unaccounted for;particles through a wall;energy gained;"));
}

TEST(Check, NotANumberAndNoChecksAtAllFail) {
  EXPECT_FALSE((Check{"", NAN, 1}.passed()));
  EXPECT_FALSE(all_passed({}));
}

}  // namespace
}  // namespace spillway::test
