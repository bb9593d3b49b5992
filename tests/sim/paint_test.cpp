#include <map>
#include <set>

#include "device/runtime/device.hpp"
#include "sim/gpu/gpu_solver.hpp"
#include "sim/gpu/shares.hpp"
#include "tests/support/every_backend.hpp"

namespace spillway::test {
namespace {

using Values = std::map<std::array<float, 3>, float>;

// A picture may be in any order.
Values by_position(std::span<const glm::vec4> picture) {
  Values values;
  for (const glm::vec4 p : picture) values[{p.x, p.y, p.z}] = p.w;
  return values;
}

int differences(const Values& a, const Values& b, float tolerance) {
  int count = a.size() == b.size() ? 0 : 1'000'000;
  for (const auto& [place, value] : a) count += std::abs(b.at(place) - value) <= tolerance ? 0 : 1;
  return count;
}

gpu::Plan plan_with(const Model& model, Neighbors neighbors) {
  return gpu::make_plan(model, {96, {}, Memory::kGlobal, neighbors}, gpu::default_card());
}

TEST_P(EveryBackend, CountsNeighboursAsBruteForceDoesAndPaintsFoam) {
  for (const Model& model :
       {model_of("demo-3d", 500), model_of("taylor-green", 900), model_of("wave-tank", 500)}) {
    SCOPED_TRACE(model.name);
    const auto solver = solver_for(model);
    State start = model.is_periodic() ? solver->state() : stirred_state(model);
    start.progress.time = 0.9;  // the piston is away from home
    solver->load(start);
    (void)solver->picture(Paint::kNeighbors);  // before any step has sorted
    ASSERT_TRUE(succeeded(solver->advance({.step = start.progress.step + 3})));
    const State state = solver->state();
    std::vector<glm::vec3> all = wall_positions_at(model, state.progress.time);
    std::vector<glm::vec4> expected;
    for (const Particle& particle : state.particles) all.push_back(particle.position);
    for (const Particle& particle : state.particles) {
      const auto near = [&](glm::vec3 other) {
        return glm::length(model.wrapped(other - particle.position)) < model.support();
      };
      expected.emplace_back(particle.position, std::ranges::count_if(all, near) - 1);
    }
    // Rounding may decide a pair that is just at the support.
    EXPECT_LE(
        differences(by_position(solver->picture(Paint::kNeighbors)), by_position(expected), 0), 4);
    paint_state(model, state, Paint::kFoam, expected);
    EXPECT_EQ(differences(by_position(solver->picture(Paint::kFoam)), by_position(expected), 1e-4F),
              0);
    EXPECT_EQ(solver->state(), state);
    EXPECT_TRUE(succeeded(solver->advance({.step = state.progress.step + 3})));
  }
}

TEST(Paint, FoamTakesBothSpeedAndViolence) {
  const Model model = model_of("dam-break-400");
  const glm::vec3 fast(model.top_speed, 0, 0);
  const glm::vec3 hard(0, 0, 100);
  std::vector<glm::vec4> out;
  paint_state(
      model,
      {{}, {{.velocity = fast}, {.acceleration = hard}, {.velocity = fast, .acceleration = hard}}},
      Paint::kFoam, out);
  EXPECT_EQ(std::vector({out[0].w, out[1].w, out[2].w}), std::vector({0.0F, 0.0F, 1.0F}));
}

TEST(Shares, EachRungFindsTheSameNeighboursAndWastesLessThanTheLast) {
  const Model model = model_of("demo-3d", 8000);
  const State state = stirred_state(model);
  std::vector<glm::vec4> counts;
  paint_state(model, state, Paint::kNeighbors, counts);
  std::int64_t wasted = model.total_count();
  for (const Neighbors neighbors : {Neighbors::kAllPairs, Neighbors::kGrid, Neighbors::kList}) {
    std::int64_t in_vain = 0;
    for (std::size_t k = 0; k < 20; ++k) {
      const gpu::Search search = gpu::search_of(model, plan_with(model, neighbors), state, 333 * k);
      EXPECT_EQ(search.neighbors.size(), counts[333 * k].w);
      if (neighbors == Neighbors::kAllPairs) {
        EXPECT_EQ(search.tested_in_vain + std::ssize(search.neighbors) + 1, model.total_count());
      }
      in_vain += search.tested_in_vain;
    }
    EXPECT_GT(in_vain, 0);
    EXPECT_LT(in_vain / 20, std::exchange(wasted, in_vain / 20));
  }
}

TEST(GpuShares, TheCalculatedPlacesAreTheRealOnesAndEachBlockHasAnSm) {
  NEED_GPU();
  const Model model = model_of("demo-3d", 20000);
  for (const Neighbors neighbors : {Neighbors::kAllPairs, Neighbors::kGrid, Neighbors::kList}) {
    gpu::GpuSolver solver(model, plan_with(model, neighbors).asked);
    solver.load(stirred_state(model));
    (void)solver.picture(Paint::kSm);  // before any step has sorted
    ASSERT_TRUE(succeeded(solver.advance({.step = solver.progress().step + 2})));
    const State state = solver.state();
    std::map<float, std::set<float>> sms_of_block;
    std::set<float> sms;
    const Values by_sm = by_position(solver.picture(Paint::kSm));
    for (const auto& [place, block] : by_position(solver.picture(Paint::kBlock))) {
      sms_of_block[block].insert(*sms.insert(by_sm.at(place)).first);
      EXPECT_EQ(sms_of_block[block].size(), 1U);
    }
    EXPECT_GE(*sms.begin(), 0);
    EXPECT_GT(std::ssize(sms), std::min(gpu::default_card().sm_count, 100) / 2);
    EXPECT_EQ(solver.state(), state);

    (void)solver.picture(Paint::kNeighbors);  // which sorts
    std::vector<glm::vec4> calculated;
    for (const Paint paint : {Paint::kMemory, Paint::kBlock, Paint::kWarp}) {
      gpu::paint_as_planned(model, solver.plan(), state, paint, calculated);
      // Rounding may put one in another cell, which moves all those in between by one place.
      EXPECT_LT(differences(by_position(solver.picture(paint)), by_position(calculated),
                            paint == Paint::kMemory ? 3 : 0),
                200);
    }
  }
}

}  // namespace
}  // namespace spillway::test
