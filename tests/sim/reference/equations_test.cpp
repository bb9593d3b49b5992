// The reference against calculus, since there is no other code to hold it against.
#include "sim/reference/equations.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>

#include "sim/scene/particles.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

using reference::FluidParticle;
using reference::Rates;

// A weightless block of 15 particles each way, centred on the origin, with no walls.
class ReferenceBlock : public testing::TestWithParam<int> {
 protected:
  static Model block(double viscosity, double diffusion) {
    Scene scene;
    scene.dimension = GetParam();
    scene.spacing = 0.01;
    scene.gravity = {};
    scene.sound_speed = 20;
    scene.smoothing_ratio = 2;
    scene.artificial_viscosity = viscosity;
    scene.density_diffusion = diffusion;
    scene.tank = {{}, {0.15, GetParam() == 3 ? 0.15 : 0, 0.15}};
    scene.fluid = {scene.tank};
    return make_model(scene);
  }

  static std::vector<FluidParticle> drops_of(const Model& model, const State& state) {
    std::vector<FluidParticle> drops(state.particles.size());
    for (std::size_t i = 0; i < drops.size(); ++i)
      drops[i] = reference::to_fluid_particle(model, state.particles[i]);
    return drops;
  }

  static Rates at_centre(const Model& model, const std::function<void(FluidParticle&)>& field) {
    std::vector<FluidParticle> drops = drops_of(model, initial_state(model));
    for (FluidParticle& drop : drops) field(drop);
    return reference::rates_of(model, drops, {}, std::vector{drops.size() / 2}).at(0);
  }
};

TEST_P(ReferenceBlock, APressureGradientAcceleratesByMinusGradPOverRho) {
  const Model model = block(0, 0);
  const Rates rates = at_centre(
      model, [&](FluidParticle& d) { d.density += model.density_offset_at(5000 * d.position.x); });
  EXPECT_NEAR(rates.acceleration.x, -5, 0.05);
  EXPECT_NEAR(rates.acceleration.z, 0, 1e-6);
}

TEST_P(ReferenceBlock, ExpansionLowersTheDensityByRhoDivV) {
  const Rates rates =
      at_centre(block(0.1, 0), [](FluidParticle& d) { d.velocity = 2.0 * d.position; });
  EXPECT_NEAR(rates.density_rate, -2000 * GetParam(), 20 * GetParam());
}

TEST_P(ReferenceBlock, DiffusionIsDeltaHCTimesTheLaplacian) {
  const Rates rates = at_centre(
      block(0, 0.1), [](FluidParticle& d) { d.density += 100 * d.position.x * d.position.x; });
  EXPECT_NEAR(rates.density_rate, 0.1 * 0.02 * 20 * 200, 0.1);
}

// nu = alpha c h / (2 (d + 2)) (Monaghan 2005), halved because only approaching pairs take part.
TEST_P(ReferenceBlock, ViscosityIsNuTimesTheLaplacian) {
  const Rates rates = at_centre(
      block(0.1, 0), [](FluidParticle& d) { d.velocity.x = d.position.z * d.position.z; });
  const double nu = 0.5 * 0.1 * 20 * 0.02 / (2 * (GetParam() + 2));
  EXPECT_NEAR(rates.acceleration.x / (2 * nu), 1, 0.07);  // the lattice and the softening lower it
}

TEST_P(ReferenceBlock, PairForcesConserveMomentumAndAngularMomentum) {
  const Model model = block(0.1, 0.1);
  const std::vector<FluidParticle> drops = drops_of(model, stirred_state(model));
  std::vector<std::size_t> all(drops.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<Rates> rates = reference::rates_of(model, drops, {}, all);
  glm::dvec3 force{};
  glm::dvec3 torque{};
  double size = 0;
  for (const std::size_t i : all) {
    force += rates[i].acceleration;
    torque += glm::cross(drops[i].position, rates[i].acceleration);
    size += glm::length(rates[i].acceleration);
  }
  EXPECT_LT(glm::length(force), 1e-13 * size);
  EXPECT_LT(glm::length(torque), 1e-13 * size);
}

INSTANTIATE_TEST_SUITE_P(, ReferenceBlock, testing::Values(2, 3),
                         testing::PrintToStringParamName());

TEST(ReferenceStep, AdamsBashforthIsExactForARateThatChangesLinearlyEvenWithUnequalSteps) {
  FluidParticle drop{{}, {}, 1000, {{1, 0, 0}, 10}};
  // The rates were 1 and 10 at t = -0.002, and are 2 and 20 at t = 0.
  const FluidParticle next = reference::move(with_adams_bashforth("dam-break-400"), drop,
                                             {{2, 0, 0}, 20}, {1, 0, 0.001F, 0.002F})
                                 .particle;
  EXPECT_NEAR(next.velocity.x, 0.00225, 1e-9);
  EXPECT_NEAR(next.density, 1000.0225, 1e-8);
}

TEST(ReferenceStep, ADropThatWouldEnterTheFloorSlidesAlongIt) {
  const Model model = model_of("dam-break-400");
  const FluidParticle drop{{0, 0, model.tank.min.z + 1e-4}, {2, 0, -3}, 1000, {}};
  const reference::Move moved = reference::move(model, drop, {}, {0, 0, 1e-3F});
  EXPECT_TRUE(moved.blocked);
  EXPECT_NEAR(moved.particle.position.x, 2e-3, 1e-9);
  EXPECT_EQ(moved.particle.position.z, drop.position.z);
  EXPECT_TRUE(moved.particle.velocity == glm::dvec3(2, 0, 0));
}

}  // namespace
}  // namespace spillway::test
