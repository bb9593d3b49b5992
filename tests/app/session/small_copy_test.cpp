#include "app/session/small_copy.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "sim/measure/step_check.hpp"
#include "sim/scene/particles.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

glm::vec3 middle_of(const State& state) {
  glm::vec3 sum{};
  for (const Particle& particle : state.particles) sum += particle.position;
  return sum / static_cast<float>(state.particles.size());
}

TEST(SmallCopy, IsExactForASmallScene) {
  const Model model = model_of("dam-break-400");
  const State state = stirred_state(model);
  const app::SmallCopy copy =
      app::small_copy(model, state, Neighbors::kAllPairs, app::kWorkOfManySteps);
  EXPECT_FALSE(copy.size.is_coarser());
  EXPECT_TRUE(copy.state == state);
  EXPECT_EQ(copy.originals.at(399), 399U);
}

TEST(SmallCopy, HasTheFlowAndTheTiltOfALargeScene) {
  Model model = model_of("dam-break-3d", 300'000);
  model.gravity = {1, 0, -9};
  const State state = initial_state(model);
  const app::SmallCopy copy = app::small_copy(model, state, Neighbors::kList, app::kWorkOfOneStep);
  EXPECT_EQ(copy.size.original, model.fluid_count);
  EXPECT_LT(copy.size.copied, 30'000);
  EXPECT_GT(copy.size.copied, 5000);
  EXPECT_EQ(copy.model.gravity, model.gravity);
  ASSERT_EQ(std::ssize(copy.state.particles), copy.model.fluid_count);
  EXPECT_TRUE(copy.state.particles.back() == state.particles.at(copy.originals.back()));
  EXPECT_EQ(std::ranges::adjacent_find(copy.originals), copy.originals.end());
  EXPECT_LT(glm::distance(middle_of(copy.state), middle_of(state)), copy.model.spacing / 4);
}

// Otherwise a trial would blame the user's kernels for the copy.
TEST(SmallCopy, OfAnySceneCanBeValidated) {
  for (const std::string& name : built_in_scenes()) {
    SCOPED_TRACE(name);
    const Model model = model_of(name, 4000);
    const std::unique_ptr<Solver> water = make_solver(model, Backend::kCpu, {});
    ASSERT_TRUE(succeeded(water->advance({.step = 10})));
    const app::SmallCopy copy =
        app::small_copy(model, water->state(), Neighbors::kAllPairs, app::kWorkOfManySteps);
    EXPECT_TRUE(copy.size.is_coarser());
    const std::unique_ptr<Solver> solver = make_solver(copy.model, Backend::kCpu, {});
    solver->load(copy.state);
    EXPECT_NO_THROW(EXPECT_TRUE(passed(check_next_step(*solver).checks)));
    ASSERT_TRUE(succeeded(solver->advance({.step = 50})));
    EXPECT_TRUE(passed(check_next_step(*solver).checks));
  }
}

}  // namespace
}  // namespace spillway::test
