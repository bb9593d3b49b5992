// Viscosity, slip, periodic axes, shifting, shapes and moving walls, on every back end.
#include <glm/geometric.hpp>
#include <numbers>
#include <random>

#include "sim/io/checkpoint.hpp"
#include "sim/measure/probes.hpp"
#include "sim/measure/step_check.hpp"
#include "sim/measure/totals.hpp"
#include "sim/measure/verify/verify.hpp"
#include "tests/support/every_backend.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scene_text.hpp"

namespace spillway::test {
namespace {

// Between them, these use every feature in 2D and in 3D.
constexpr std::array kBusyScenes = {
    R"toml(spacing = 0.04
physics = {kinematic_viscosity = 0.01, shifting = 2}
tank = {min = [0, 0], max = [1, 0.8], periodic = ["x"], lid_velocity = [2, 0]}
fluid = [{min = [0, 0], max = [1, 0.8], velocity = ["3 + y", "sin(2*pi*x)"]}]
obstacle = [{shape = "sphere", centre = [0.95, 0.4], radius = 0.15, motion.offset = [0, "0.1 * sin(9*t)"]}])toml",
    R"toml(spacing = 0.04
physics.walls = "free-slip"
tank = {min = [0, 0], max = [1, 0.8], motion = {angle = "20 * sin(6*t)", offset = ["0.1 * sin(7*t)", 0]}}
fluid = [{min = [0, 0], max = [1, 0.4], velocity = [1, "x"]}]
obstacle = [{min = [0.1, 0], max = [0.2, 0.6], motion.offset = ["0.2 * sin(8*t)", 0]},
            {shape = "cylinder", start = [0.6, 0], end = [1, 0.3], radius = 0.08}])toml",
    R"toml(spacing = 0.07
gravity = [1, 2, 3]
physics = {kinematic_viscosity = 0.02, shifting = 1, smoothing_ratio = 1.2}
tank = {min = [0, 0, 0], max = [0.7, 0.7, 0.7], periodic = ["x", "y", "z"]}
fluid = [{min = [0, 0, 0], max = [0.7, 0.7, 0.7], velocity = ["2 + sin(9*y) + sin(9*x) / 4", "sin(9*z) - 2", "3 + sin(9*x)"]}])toml",
    R"toml(spacing = 0.07
physics = {kinematic_viscosity = 0.005, walls = "free-slip", smoothing_ratio = 1.3}
tank = {min = [0, 0, 0], max = [0.8, 0.5, 0.6], motion = {angle = "10 * sin(6*t)", axis = [1, 2, 3]}}
fluid = [{min = [0, 0, 0], max = [0.8, 0.5, 0.3]}, {shape = "sphere", centre = [0.4, 0.25, 0.4], radius = 0.15, velocity = [1, 0, -2]}]
obstacle = [{shape = "sphere", centre = [0.2, 0.2, 0.1], radius = 0.13, motion.offset = ["0.2*sin(5*t)", "0.1*sin(9*t)", 0]},
            {min = [0.6, 0.1, 0], max = [0.7, 0.3, 0.4], motion.offset = [0, "0.1*sin(9*t)", 0]}])toml"};

void expect_agreement_at(Solver& solver, const std::vector<int>& steps) {
  for (const std::int64_t step : steps) {
    ASSERT_TRUE(succeeded(solver.advance({.step = step})));
    EXPECT_TRUE(passed(check_next_step(solver).checks)) << "in step " << step;
  }
  const Totals totals = totals_of(solver.model(), solver.state());
  EXPECT_EQ(totals.particles, solver.model().fluid_count);
  EXPECT_EQ(totals.trespassers, 0);
}

TEST_P(EveryBackend, EveryFeatureAgreesWithTheReference) {
  for (const char* text : kBusyScenes) {
    SCOPED_TRACE(text);
    expect_agreement_at(
        *solver_for(model_of_text(text)),
        is_virtual() ? std::vector{1, 4} : std::vector{1, 12, is_slow() ? 20 : 100});
  }
}

TEST_P(EveryBackend, EveryFeatureAgreesWithTheReferenceInFormatOne) {
  for (const char* text : std::span(kBusyScenes).first(is_virtual() ? 1 : kBusyScenes.size())) {
    SCOPED_TRACE(text);
    const Model model = model_of_text(std::string("version = 1\n") + text);
    ASSERT_FALSE(model.is_leapfrog());
    expect_agreement_at(*solver_for(model), is_virtual()
                                                ? std::vector{1, 8}
                                                : std::vector{1, 30, is_slow() ? 40 : 400});
  }
}

TEST_P(EveryBackend, ResumesToTheSameBitsFromAnyStep) {
  const Scratch folder;
  const std::vector<int> steps =
      is_virtual() ? std::vector{0, 1, 3, 4} : std::vector{0, 1, 17, 18, 41, 42, 43, 80, 100};
  for (const Model& model :
       {model_of("dam-break-400"), model_of_text(kBusyScenes[0]), model_of_text(kBusyScenes[1])}) {
    const auto unbroken = solver_for(model);
    ASSERT_TRUE(succeeded(unbroken->advance({.step = steps.back()})));
    auto solver = solver_for(model);
    for (const std::int64_t step : steps) {
      ASSERT_TRUE(succeeded(solver->advance({.step = step})));
      save_checkpoint(folder.path("c"), model,
                      {solver->state_later()(), solver->memory_of_the_run()});
      const Checkpoint checkpoint = load_checkpoint(folder.path("c"), model);
      solver = solver_for(model);
      solver->resume(checkpoint.state, checkpoint.memory);
    }
    EXPECT_TRUE(solver->state() == unbroken->state());
  }
}

TEST_P(EveryBackend, FreeSlipKeepsAStreamAndNoSlipBrakesItAsTheoryHas) {
  SKIP_ON_VIRTUAL_GPU();
  const auto mean_speed = [](const char* walls) {
    const auto solver = solver_for(model_of_text(fmt::format(R"toml(spacing = 0.05
gravity = [0, 0]
physics = {{kinematic_viscosity = 0.1, artificial_viscosity = 0, walls = "{}"}}
tank = {{min = [0, 0], max = [0.6, 1], periodic = ["x"]}}
fluid = [{{min = [0, 0], max = [0.6, 1], velocity = [0.1, 0]}}])toml",
                                                             walls)));
    require(solver->advance({.time = 1}));
    double sum = 0;
    for (const Particle& particle : solver->state().particles) sum += particle.velocity.x;
    return sum / 240;
  };
  EXPECT_NEAR(mean_speed("free-slip"), 0.1, 1e-4);
  const double pi_squared = std::numbers::pi * std::numbers::pi;
  EXPECT_NEAR(mean_speed("no-slip"), 0.1 * 8 / pi_squared * std::exp(-0.1 * pi_squared), 0.002);
}

TEST(Shifting, HardlySwellsWaterThatHasAFreeSurface) {
  Scene scene = load_scene("dam-break-400");
  scene.shifting = 2;
  const auto solver = make_solver(make_model(scene), Backend::kCpu, {});
  ASSERT_TRUE(succeeded(solver->advance({.time = 5})));
  const double depth = 2 * totals_of(solver->model(), solver->state()).centre_of_mass.z;
  EXPECT_NEAR(depth / (0.32 * 0.5 / 1.2), 1, 0.06);
}

// Taylor-Green vortices in a square with no walls. Takes the rest of the physics as TOML.
std::unique_ptr<Solver> vortices_with(const std::string& physics) {
  return make_solver(model_of_text(fmt::format(R"toml(spacing = 0.04
gravity = [0, 0]
physics = {{sound_speed = 10, artificial_viscosity = 0, kinematic_viscosity = 0.01, {}}}
tank = {{min = [0, 0], max = [1, 1], periodic = ["x", "y"]}}
fluid = [{{min = [0, 0], max = [1, 1], velocity = ["-cos(2*pi*x) * sin(2*pi*y)", "sin(2*pi*x) * cos(2*pi*y)"]}}])toml",
                                               physics)),
                     Backend::kCpu, {});
}

// If shifting is in the leapfrog's second pass, the mean density falls by 0.6%.
TEST(Shifting, KeepsTheMeanDensityOfAFullTank) {
  const auto solver = vortices_with("shifting = 0.3, density_diffusion = 0");
  ASSERT_TRUE(succeeded(solver->advance({.time = 2})));
  double offsets = 0;
  for (const Particle& particle : solver->state().particles) offsets += particle.density_offset;
  const double mean_offset = offsets / static_cast<double>(solver->model().fluid_count);
  EXPECT_NEAR(mean_offset / solver->model().density, 0, 0.0025);
}

// Shifting needs the shortest step where it is strongest and the particles have few neighbours.
TEST(Shifting, IsStableAtTheDefaultCourantNumber) {
  const auto energy_with = [](const std::string& more_physics) {
    const auto solver = vortices_with("shifting = 3, smoothing_ratio = 1.1" + more_physics);
    require(solver->advance({.time = 0.5}));
    return totals_of(solver->model(), solver->state()).energy;
  };
  EXPECT_NEAR(energy_with("") / energy_with(", courant = 0.5"), 1, 0.2);
}

// The highest frequency is at a free surface, and rises when the particles become disordered. So
// still water must have a margin above the default Courant number.
TEST(AcousticDamper, IsStableAtAFreeSurfaceWithALongerStepThanTheDefault) {
  constexpr double kDepth = 0.08;
  const std::array tanks = {
      "tank = {min = [0, 0], max = [0.3, 0.2]}\nfluid = [{min = [0, 0], max = [0.3, 0.08]}]",
      "tank = {min = [0, 0, 0], max = [0.1, 0.1, 0.15]}\n"
      "fluid = [{min = [0, 0, 0], max = [0.1, 0.1, 0.08]}]"};
  for (const char* tank : tanks) {
    for (const double damping : {0.5, 1.0, 2.0}) {
      const std::string text = fmt::format(
          "spacing = 0.01\nphysics = {{acoustic_damping = {}, courant = 1.4}}\n{}", damping, tank);
      const auto solver = run_text(text, 0.4);
      const Model& model = solver->model();
      double error = 0;
      for (const Particle& particle : solver->state().particles) {
        const double hydrostatic = 9810 * (kDepth - model.centre.z - particle.position.z);
        error = worse(error, std::abs(model.pressure_at(particle.density_offset) - hydrostatic));
      }
      EXPECT_LT(error, 9810 * 0.8 * model.spacing) << text;
    }
  }
}

TEST_P(EveryBackend, ADropFallsStraightHoweverItsTankRocks) {
  const Model model = model_of_text(R"toml(spacing = 0.1
tank = {min = [-2, -2], max = [2, 2], motion = {angle = "30 * sin(4*t)^2", offset = ["0.3 * sin(5*t)^2", "t^2"], pivot = [0.5, -1]}}
fluid = [{min = [0.2, 0.5], max = [0.3, 0.6]}])toml");
  const auto solver = solver_for(model);
  ASSERT_TRUE(succeeded(solver->advance({.time = 0.3})));
  const double t = solver->progress().time;
  const Particle drop = solver->state().particles[0];
  const Placement placement(model, t);
  EXPECT_LT(glm::distance(placement.position(drop.position), {0.25, 0, 0.55 - 9.81 * t * t / 2}),
            1e-3);
  EXPECT_LT(glm::distance(placement.velocity(drop.position, drop.velocity), {0, 0, -9.81 * t}),
            1e-3);
}

TEST_P(EveryBackend, ProbesReadDepthPressureAndBuoyancyAndFollowAPiston) {
  const Model model = model_of_text(R"toml(spacing = 0.025
tank = {min = [0, 0], max = [1, 0.7]}
fluid = [{min = [0.1, 0], max = [1, 0.4]}]
obstacle = [{name = "ball", shape = "sphere", centre = [0.6, 0.2], radius = 0.1},
            {min = [0, 0], max = [0.1, 0.7], motion.offset = ["0.05 * (1 - cos(pi * min(t, 1.6) / 1.6))", 0]}]
probe = [{type = "height", position = [0.85, 0]}, {type = "pressure", position = [1, 0.1]}, {type = "force", obstacle = "ball"}])toml");
  const auto solver = solver_for(model);
  const Probes probes(model);
  const std::vector<double> still = probes.read(*solver);
  const double ball = 0.9 * 0.4 - static_cast<double>(model.fluid_count) * 0.025 * 0.025;
  EXPECT_NEAR(still.at(0), 0.4, 0.002);
  EXPECT_NEAR(still.at(1), 9810 * 0.3, 10);
  EXPECT_NEAR(still.at(2), 0, 1);
  EXPECT_NEAR(still.at(3), 9810 * ball, 0.03 * 9810 * ball);
  if (is_slow()) return;  // it would take a minute
  ASSERT_TRUE(succeeded(solver->advance({.time = 2})));
  EXPECT_NEAR(probes.read(*solver).at(0), 0.4 * 0.9 / 0.8, 0.015);
}

// A closed tank with any shapes in it, shaken hard, full of water thrown about.
std::string random_scene(unsigned seed) {
  std::mt19937 random(seed);
  const int dimension = 2 + static_cast<int>(seed % 2);
  const auto number = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const double corner = number(-1000, 1000);
  const auto point = [&](double low, double high, double origin) {
    std::string text = "[";
    for (int axis = 0; axis < dimension; ++axis)
      text += fmt::format("{}, ", origin + number(low, high));
    return text + "]";
  };
  std::string text =
      fmt::format("spacing = {}\nphysics.walls = \"{}\"\n",
                  dimension == 2 ? number(0.04, 0.06) : number(0.1, 0.12), kSlipNames.at(seed % 3));
  text += fmt::format("[tank]\nmin = {}\n", point(-0.1, 0, corner));
  text += fmt::format("max = {}\nmotion.angle = \"{} * sin(9*t)\"\n", point(1, 1.1, corner),
                      number(20, 60));
  text += fmt::format("[[fluid]]\nmin = {}\n", point(0, 0.1, corner));
  text += fmt::format("max = {}\n", point(0.6, 0.8, corner));
  text += fmt::format("velocity = {}\n", point(-8, 8, 0));
  text += fmt::format("[[obstacle]]\nshape = \"cylinder\"\nradius = 0.12\nstart = {}\n",
                      point(-0.1, 0.3, corner));
  text += fmt::format("end = {}\n", point(0.5, 1.2, corner));
  return text;
}

void expect_none_leaves(Solver& solver, std::int64_t steps) {
  for (std::int64_t step = steps / 100; step <= steps; step += steps / 100) {
    ASSERT_TRUE(succeeded(solver.advance({.step = step})));
    const Totals totals = totals_of(solver.model(), solver.state());
    ASSERT_EQ(totals.trespassers, 0) << "in step " << step;
    ASSERT_EQ(totals.particles, solver.model().fluid_count) << "in step " << step;
  }
  EXPECT_GT(totals_of(solver.model(), solver.state()).top_speed, 1) << "it should still be violent";
}

TEST_P(EveryBackend, NoParticleLeavesARandomScene) {
  SKIP_ON_VIRTUAL_GPU();
  for (unsigned seed = 0; seed < (is_slow() ? 2U : 12U); ++seed) {
    SCOPED_TRACE(random_scene(seed));
    expect_none_leaves(*solver_for(model_of_text(random_scene(seed))), is_slow() ? 100 : 200);
  }
}

TEST(Containment, AFilmThatSlidesFreelyKeepsItsVolume) {
  const auto solver = make_solver(
      make_model(with_classic_scheme(parse_scene(random_scene(8), "test"))), Backend::kCpu, {});
  ASSERT_EQ(solver->model().slip, Slip::kFree);
  ASSERT_TRUE(succeeded(solver->advance({.step = 4000})));
  const std::vector<Particle> water = solver->state().particles;
  const auto merged = std::ranges::count_if(water, [&](const Particle& one) {
    return std::ranges::count_if(water, [&](const Particle& other) {
             return glm::distance(one.position, other.position) < 0.2 * solver->model().spacing;
           }) > 1;
  });
  EXPECT_LT(merged, std::ssize(water) / 10);
}

TEST(Containment, HoldsFor100000ViolentStepsIn2d) {
  expect_none_leaves(*make_solver(model_of_text(random_scene(100)), Backend::kCpu, {}), 100'000);
}

// This fails if the leapfrog's limit for acceleration is 0.4 C sqrt(h / a) instead of 0.125.
TEST(Containment, WaterThatCrowdsInACornerDoesNotDiverge) {
  Scene scene = parse_scene(random_scene(101), "test");
  scene.spacing = spacing_for(scene, 5000);
  EXPECT_TRUE(succeeded(make_solver(make_model(scene), Backend::kCpu, {})->advance({.time = 0.7})));
}

// Without the limit for density, the step is long whenever the acceleration passes through zero.
// That happens twice in each period of a sound wave, and makes the wave grow.
TEST(Containment, WaterThatAnObstacleStrikesDoesNotDiverge) {
  const Model model = model_of_text(R"toml(spacing = 0.07
physics = {artificial_viscosity = 0, smoothing_ratio = 1.27, walls = "free-slip"}
tank = {min = [0, 0, 0], max = [2, 0.6, 1.2], open_top = true}
fluid = [{min = [0, 0, 0], max = [0.64, 0.6, 0.695]},
         {min = [0.4, 0.1, 0.8], max = [0.8, 0.5, 1.1], velocity = [5.88, 0, -5.92]}]
[[obstacle]]
min = [1.25, 0.15, 0]
max = [1.5, 0.45, 0.37]
motion = {offset = ["0.38 * (cos(9.6 * t) - 1)", 0, 0]})toml");
  const auto solver = make_solver(model, Backend::kCpu, {});
  double largest_change = 0;
  while (solver->progress().time < 1) {
    ASSERT_TRUE(succeeded(solver->advance({.step = solver->progress().step + 1})));
    const State state = solver->state();
    for (const Particle& particle : state.particles) {
      const double change = std::abs(particle.density_rate) * state.progress.dt / model.density;
      largest_change = std::max(largest_change, change);
    }
  }
  EXPECT_NEAR(largest_change, 0.02, 1e-6);
}

TEST(GpuContainment, HoldsFor100000ViolentStepsIn2dAnd3d) {
  NEED_GPU();
  for (const unsigned seed : {100, 101}) {
    Scene scene = parse_scene(random_scene(seed), "test");
    scene.spacing = spacing_for(scene, 5000);
    expect_none_leaves(*make_solver(make_model(scene), Backend::kGpu, {}), 100'000);
  }
}

}  // namespace
}  // namespace spillway::test
