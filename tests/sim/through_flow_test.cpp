// Inlets, outlets, wall friction and wave makers, against hydraulics.
#include "sim/measure/probes.hpp"
#include "sim/measure/totals.hpp"
#include "sim/measure/verify/series.hpp"
#include "sim/scene/wave_theory.hpp"
#include "tests/support/scene_text.hpp"

namespace spillway::test {
namespace {

std::vector<Series> record_probes(const std::string& text, double from, double to) {
  const auto solver = run_text(text, 0);
  const Probes probes(solver->model());
  return record({}, *solver, {"", from, to, 0.02}, [&] { return probes.read(*solver); });
}

TEST(OpenBoundaries, AChannelKeepsItsDischargeAndItsLevel) {
  const std::vector<Series> read = record_probes(R"toml(spacing = 0.02
tank = {min = [0, 0], max = [0.8, 0.4]}
fluid = [{min = [0, 0], max = [0.8, 0.24], velocity = [0.25, 0]}]
inlet = [{min = [0, 0], max = [0, 0.235], discharge = 0.06}]
outlet = [{min = [0.8, 0], max = [0.8, 0.4], level = 0.24}]
probe = [{type = "discharge", min = [0.5, 0], max = [0.5, 0.4]}, {type = "elevation", position = [0.6, 0.24]},
         {type = "velocity", position = [0.4, 0.1]}])toml",
                                                 3, 5);
  EXPECT_NEAR(mean_between(read[0], 3, 5), 0.06, 0.001);
  EXPECT_NEAR(mean_between(read[1], 3, 5), 0, 0.015);
  EXPECT_NEAR(mean_between(read[2], 3, 5), 0.25, 0.015);
  EXPECT_NEAR(mean_between(read[3], 3, 5), 0, 0.01);
}

TEST(OpenBoundaries, ADryTankTakesManyTimesItsCapacity) {
  const auto solver = run_text(R"toml(spacing = 0.02
tank = {min = [0, 0], max = [0.4, 0.2]}
inlet = [{min = [0, 0], max = [0, 0.1], velocity = [1.5, 0]}]
outlet = [{min = [0.4, 0], max = [0.4, 0.2]}])toml",
                               2);
  const Progress end = solver->progress();
  EXPECT_EQ(end.entered, 5 * 150);
  EXPECT_GT(end.entered, 2 * solver->model().fluid_count);
  EXPECT_EQ(end.escaped, 0);
  EXPECT_EQ(totals_of(solver->model(), solver->state()).particles, end.entered - end.left);
}

TEST(OpenBoundaries, AFullTankIsReported) {
  const Failure failure = failure_of([] {
    run_text(R"toml(spacing = 0.02
physics.sound_speed = 10
tank = {min = [0, 0], max = [0.3, 0.2]}
inlet = [{min = [0, 0], max = [0, 0.1], velocity = 0.5}])toml",
             3);
  });
  EXPECT_TRUE(contains(failure.message, "is full"));
}

// With no pressure and no eddies in the way, only the wall slows a sheet of water.
TEST(WallLaw, GivesTheStressOfTheSmoothLaw) {
  const auto solver = run_text(R"toml(spacing = 0.01
tank = {min = [0, 0], max = [0.3, 0.15], periodic = ["x"]}
fluid = [{min = [0, 0], max = [0.3, 0.1], velocity = [1, 0]}]
probe = [{type = "force", obstacle = "tank"}])toml",
                               0.02);
  const std::vector<double> force = Probes(solver->model()).read(*solver);
  // The logarithmic law gives u* = 0.05 m/s where 1 m/s is found at a height of 10 mm.
  EXPECT_NEAR(force[0], 1000 * 0.05 * 0.05 * 0.3, 0.12);
  EXPECT_NEAR(force[1], -9810 * 0.1 * 0.3, 15);
}

TEST(WallLaw, ARoughBedHoldsAFlowAtItsNormalSpeed) {
  // Keulegan's law gives 1.64 m/s for this slope, depth and roughness.
  const std::vector<Series> read = record_probes(R"toml(spacing = 0.01
gravity = [0.1962, -9.808]
physics.roughness = 0.01
tank = {min = [0, 0], max = [0.2, 0.2], periodic = ["x"]}
fluid = [{min = [0, 0], max = [0.2, 0.1], velocity = [1.3, 0]}]
probe = [{type = "discharge", min = [0.1, 0], max = [0.1, 0.2]}])toml",
                                                 11, 12);
  EXPECT_NEAR(mean_between(read[0], 11, 12) / 0.1, 1.6, 0.24);
}

TEST(Waves, TheDispersionRelationHoldsAtEveryDepth) {
  for (const double depth : {0.01, 0.4, 4000.0}) {
    const Wave wave{0.001, 1.2, depth, 9.81};
    EXPECT_NEAR(9.81 * wave.wavenumber() * std::tanh(wave.wavenumber() * depth), 27.415568, 1e-5);
  }
}

TEST(Waves, APistonAndAFlapMakeTheHeightThatIsAskedFor) {
  for (const char* type : {"piston", "flap"}) {
    const std::vector<Series> read = record_probes(fmt::format(R"toml(spacing = 0.02
tank = {{min = [0, 0], max = [3.2, 0.44]}}
fluid = [{{min = [0, 0], max = [3.2, 0.3]}}]
wave_maker = {{type = "{}", height = 0.06, period = 1.2, ramp = 1}}
absorbing_zone = [{{start = [1.2, 0], end = [3.2, 0]}}]
probe = [{{type = "height", position = [0.9, 0]}}])toml",
                                                               type),
                                                   1.7, 4);
    const std::vector<double> crossings = crossings_of(read[0], mean_between(read[0], 0, 4), 0.005);
    EXPECT_NEAR(period_of(crossings), 1.2, 0.05) << type;
    EXPECT_NEAR(mean_between(ranges_of(read[0], crossings), 0, 4), 0.06, 0.008) << type;
  }
}

TEST(Waves, ASolitaryWaveHasItsHeight) {
  const std::vector<Series> read = record_probes(R"toml(spacing = 0.02
tank = {min = [0, 0], max = [3.2, 0.4]}
fluid = [{min = [0, 0], max = [3.2, 0.2]}]
wave_maker = {wave = "solitary", height = 0.06}
probe = [{type = "elevation", position = [1.8, 0.2]}])toml",
                                                 0, 2.6);
  EXPECT_NEAR(std::ranges::max(read[0], {}, [](glm::dvec2 p) { return p.y; }).y, 0.06, 0.007);
  EXPECT_NEAR(read[0].front().y, 0, 0.002);
}

TEST(Waves, AStandingWaveKeepsItsPeriodAndItsHeight) {
  const CaseResult viscous = verify_viscous_wave({.spacing = 0.04});
  EXPECT_TRUE(passed(viscous.checks));
  const std::vector<Series> read = record_probes(R"toml(spacing = 0.02
tank = {min = [0, 0], max = [1, 1.2]}
fluid = [{min = [0, 0], max = [1, 1], velocity = ["-0.03 * sin(pi*x) * cosh(pi*y)", "0.03 * cos(pi*x) * sinh(pi*y)"]}]
probe = [{type = "energy"}])toml",
                                                 0, 3.6);
  // The kinetic energy has two peaks in each period of 1.134 s.
  const std::vector<double> crossings = crossings_of(read[0], read[0][0].y / 2, 0.1);
  EXPECT_NEAR(2 * period_of(crossings), 1.134, 0.007 * 1.134);
  EXPECT_LT(decay_rate_of(ranges_of(read[0], crossings)) / 2 * 1.134, 0.015);
}

}  // namespace
}  // namespace spillway::test
