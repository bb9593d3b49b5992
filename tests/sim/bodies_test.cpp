// Free bodies and turning obstacles, against what mechanics says of them.
#include <numbers>

#include "sim/drop.hpp"
#include "sim/measure/body_motion.hpp"
#include "sim/measure/probes.hpp"
#include "sim/measure/step_check.hpp"
#include "sim/measure/totals.hpp"
#include "sim/touch.hpp"
#include "tests/support/scene_text.hpp"

namespace spillway::test {
namespace {

// A drop of water in a corner, since a scene must have some.
constexpr const char* kDryTank = R"toml(spacing = 0.02
tank = {min = [0, 0], max = [2, 1]}
fluid = [{min = [0, 0], max = [0.02, 0.02]}]
)toml";

BodyMotion motion_in(const Solver& solver, std::size_t body = 0) {
  return motion_of(solver.model(), solver.bodies().at(body));
}

TEST(Bodies, HaveTheMassAndTheInertiaOfTheirShapes) {
  const Model model = model_of_text(R"toml(spacing = 0.05
tank = {min = [0, 0, 0], max = [3, 1, 1]}
fluid = [{min = [0, 0, 0], max = [0.05, 0.05, 0.05]}]
body = [{shape = "sphere", centre = [0.5, 0.5, 0.5], radius = 0.2, density = 500},
        {min = [1, 0.2, 0.3], max = [1.6, 0.6, 0.5], mass = 12, rotation = [0, 0, 90]},
        {shape = "polygon", points = [[2, 0.2], [2.6, 0.2], [2, 0.8]], y = [0.2, 0.7], density = 100}])toml");
  const double ball = 500 * 4 * std::numbers::pi * 0.008 / 3;
  EXPECT_NEAR(model.rigid_bodies[0].mass, ball, 1e-3 * ball);
  EXPECT_NEAR(model.rigid_bodies[0].inertia[1][1], 0.4 * ball * 0.04, 1e-3);
  EXPECT_NEAR(model.rigid_bodies[1].inertia[0][0], 0.36 + 0.04, 1e-3);
  EXPECT_NEAR(model.rigid_bodies[1].inertia[1][1], 0.16 + 0.04, 1e-3);
  EXPECT_NEAR(model.rigid_bodies[2].mass, 100 * 0.18 * 0.5, 0.01);
  EXPECT_LT(glm::distance(model.rigid_bodies[2].home + model.centre, {2.2, 0.45, 0.4}), 1e-3);
}

TEST(Bodies, FallFreelyAndKeepTheirLocks) {
  const auto solver = run_text(std::string(kDryTank) + R"toml(
body = [{min = [0.4, 0.7], max = [0.6, 0.9], density = 500, velocity = [1, 0], angular_velocity = 90},
        {min = [1.4, 0.7], max = [1.6, 0.9], density = 500, lock = ["y", "angle"]}])toml",
                               0.2);
  const double t = solver->progress().time;
  EXPECT_NEAR(motion_in(*solver).position[0], 0.5 + t, 1e-5);
  EXPECT_NEAR(motion_in(*solver).position[1], 0.8 - 9.81 * t * t / 2, 1e-5);
  EXPECT_NEAR(motion_in(*solver).rotation[0], 90 * t, 1e-2);
  EXPECT_NEAR(motion_in(*solver, 1).position[1], 0.8, 1e-6);
}

TEST(Bodies, ComeToRestOnTheFloorAndOnEachOther) {
  const auto solver = run_text(std::string(kDryTank) + R"toml(
body = [{min = [0.8, 0.1], max = [1.2, 0.3], density = 500, rotation = 10},
        {min = [0.9, 0.6], max = [1.1, 0.8], density = 2500}])toml",
                               1.5);
  EXPECT_NEAR(motion_in(*solver).position[1], 0.1, 0.004);
  EXPECT_NEAR(motion_in(*solver).rotation[0], -10, 0.5);
  EXPECT_NEAR(motion_in(*solver, 1).position[1], 0.3, 0.006);
  EXPECT_LT(glm::length(solver->bodies()[1].velocity), 1e-3);
}

TEST(Bodies, FloatUprightWhereverTheyStartOnTheLattice) {
  for (const double offset : {0.0, 0.3, 0.5}) {
    const double x = 0.4 + 0.02 * offset;
    const auto solver = run_text(fmt::format(R"toml(spacing = 0.02
tank = {{min = [0, 0], max = [1.2, 0.5]}}
fluid = [{{min = [0, 0], max = [1.2, 0.3]}}]
body = [{{min = [{}, 0.2], max = [{}, 0.4], density = 500}}])toml",
                                             x, x + 0.32),
                                 0.5);
    EXPECT_NEAR(motion_in(*solver).rotation[0], 0, 0.2) << offset;
    EXPECT_NEAR(motion_in(*solver).position[0], x + 0.16, 0.011) << offset;
  }
}

// A box stops after v^2 / (2 mu g). A disc ends up rolling at two thirds of its speed.
TEST(Bodies, SlideAndRollByCoulombsLaw) {
  const auto box = run_text(std::string(kDryTank) + R"toml(
body = [{min = [0.4, 0], max = [0.8, 0.1], density = 500, velocity = [1.5, 0], friction = 0.3}])toml",
                            0.8);
  EXPECT_NEAR(motion_in(*box).position[0] - 0.6, 1.5 * 1.5 / (2 * 0.3 * 9.81), 0.01);
  const auto disc = run_text(std::string(kDryTank) + R"toml(
body = [{shape = "sphere", centre = [0.6, 0.25], radius = 0.25, density = 500, velocity = [1.2, 0]}])toml",
                             0.12);
  EXPECT_NEAR(motion_in(*disc).velocity[0], 0.8, 0.04);
}

TEST(Bodies, ExchangeMomentumExactlyWithTheWater) {
  const auto solver = run_text(R"toml(spacing = 0.025
gravity = [0, 0]
physics.sound_speed = 40
tank = {min = [0, 0], max = [1, 1], periodic = ["x", "y"]}
fluid = [{shape = "sphere", centre = [0.15, 0.5], radius = 0.15}]
body = [{min = [0.75, 0.45], max = [0.95, 0.65], density = 800, velocity = [1, 0]}])toml",
                               0.3);
  const double mass = solver->model().rigid_bodies[0].mass;
  EXPECT_EQ(solver->progress().blocked_moves, 0);
  glm::dvec3 momentum = mass * glm::dvec3(solver->bodies()[0].velocity);
  EXPECT_LT(momentum.x, 0.8 * mass) << "it has not met the water across the seam";
  for (const Particle& particle : solver->state().particles)
    momentum += solver->model().mass * glm::dvec3(particle.velocity);
  EXPECT_LT(glm::distance(momentum, {mass, 0, 0}), 1e-5 * mass);
}

constexpr const char* kPool = R"toml(spacing = 0.02
tank = {min = [0, 0], max = [0.8, 0.6]}
fluid = [{min = [0, 0], max = [0.8, 0.24]}]
physics.kinematic_viscosity = 0.004
)toml";

TEST(Bodies, FloatAtTheirDraughtsOrSink) {
  for (const double ratio : {0.1, 0.6, 3.0}) {
    const auto solver =
        run_text(fmt::format("{}body = [{{min = [0.26, 0.22], max = [0.54, 0.34], density = {}}}]",
                             kPool, 1000 * ratio),
                 2.5);
    const double draught = ratio * 0.12;
    const double level =
        (static_cast<double>(solver->model().fluid_count) * 4e-4 + 0.28 * draught) / 0.8;
    // Under a sunken body, the last layer of water may stay.
    EXPECT_NEAR(motion_in(*solver).position[1], ratio < 1 ? level - draught + 0.06 : 0.075,
                ratio < 1 ? 0.01 : 0.02)
        << ratio;
    EXPECT_EQ(totals_of(solver->model(), solver->state()).trespassers, 0);
  }
}

TEST(Bodies, AThinLightPlateIsStableUnderWater) {
  const auto solver = run_text(R"toml(spacing = 0.02
tank = {min = [0, 0], max = [0.8, 0.8]}
fluid = [{min = [0, 0], max = [0.8, 0.3]}]
body = [{min = [0.3, 0.1], max = [0.5, 0.14], density = 100}])toml",
                               0.6);
  EXPECT_GT(motion_in(*solver).position[1], 0.25);
  EXPECT_LT(totals_of(solver->model(), solver->state()).top_speed, 3);
}

// Single particles stick to such bodies, and their negative pressure must not drive them.
TEST(Bodies, LightOnesInASplashGainNoEnergy) {
  const auto solver = run_text(R"toml(spacing = 0.02
physics = {walls = "free-slip"}
tank = {min = [0, 0], max = [1.2, 0.9]}
fluid = [{min = [0, 0], max = [0.4, 0.215]}]
body = [{shape = "sphere", centre = [0.22, 0.668], radius = 0.086, density = 500, velocity = [0.987, -1.478]},
        {shape = "sphere", centre = [0.6, 0.571], radius = 0.062, density = 100, velocity = [-0.595, -0.469]},
        {min = [0.894, 0.56], max = [1.066, 0.692], rotation = 84.7, density = 100, velocity = [-1.638, -0.645]}])toml",
                               1.5);
  for (const BodyState& body : solver->bodies()) EXPECT_LT(glm::length(body.velocity), 2);
}

// The middle particles of a thin plate and of a wedge have no nearest face.
TEST(Bodies, AgreeWithTheReferenceWithEveryKindOfWall) {
  for (const std::string walls : {"no-slip", "free-slip"}) {
    const auto solver =
        run_text("physics = {kinematic_viscosity = 0.01, walls = '" + walls + R"toml('}
spacing = 0.02
tank = {min = [0, 0], max = [0.6, 0.4]}
fluid = [{min = [0, 0], max = [0.6, 0.2]}]
body = [{min = [0.1, 0.1], max = [0.2, 0.12], density = 1200, velocity = [0.3, 0]},
        {shape = "polygon", points = [[0.33, 0.1], [0.51, 0.1], [0.42, 0.24]], density = 700}])toml",
                 0.05);
    for (const Check& check : check_next_step(*solver).checks)
      EXPECT_LE(check.error, check.tolerance) << walls << ": " << check.name;
  }
}

TEST(Bodies, TheCheckOfAStepFindsAnErrorOfAThousandthInAFall) {
  const auto solver = run_text(
      std::string(kDryTank) + "body = [{min = [0.4, 0.7], max = [0.6, 0.9], density = 500}]", 0.01);
  const Expectation expected = expect_step(solver->model(), solver->state());
  require(solver->advance({.step = expected.progress.step + 1}));
  State after = solver->state();
  const auto error = [&] {
    return judge_step(solver->model(), expected, after).checks.back().error;
  };
  EXPECT_LT(error(), kStepTolerance);
  after.bodies[0].velocity.z += 1e-3F * 9.81F * expected.progress.dt;
  EXPECT_NEAR(error(), 1e-3, 1e-4);
}

TEST(Bodies, ABodyThatStartsInASolidIsRefused) {
  for (const char* place :
       {"min = [1.9, 0.3], max = [2.1, 0.5]", "min = [0.5, 0.3], max = [0.7, 0.5]",
        "min = [5, 5], max = [5.2, 5.2]"}) {
    const std::string text = fmt::format(
        "{}body = [{{min = [0.4, 0.3], max = [0.6, 0.5], mass = 1}}, {{{}, mass = 1, name = 'b'}}]",
        kDryTank, place);
    EXPECT_TRUE(contains(failure_of([&] { model_of_text(text); }).message,
                         "number 2 ('b') of 'test' starts inside"))
        << place;
  }
}

TEST(Bodies, CanBeDroppedAndPickedUp) {
  for (const DropShape shape : {DropShape::kBall, DropShape::kCrate, DropShape::kBoat}) {
    const auto before = run_text(kPool, 0.05);
    const Model model = make_model(with_dropped_body(before->model(), before->state(), shape));
    State state = before->state();
    add_new_bodies(model, state);
    const auto solver = make_solver(model, Backend::kCpu, {});
    solver->load(state);
    require(solver->advance({.time = 1}));
    EXPECT_NEAR(motion_in(*solver).position[1], 0.28, 0.07) << "it must float";

    const glm::dvec3 aim(0.1, 0, 0.14);
    const Touch touch{{}, Grip{0, aim - model.rigid_bodies[0].home}};
    ASSERT_TRUE(succeeded(advance_with(touch, *solver, solver->progress().step + 400)));
    EXPECT_LT(glm::distance(glm::dvec3(solver->bodies()[0].position), aim), 0.02);
  }
}

// The plate lies in still water, at 30 degrees, so the water's force on it is its buoyancy.
TEST(TurningObstacles, TurnAboutTheirPivotAndFeelTheWater) {
  const auto solver = run_text(R"toml(spacing = 0.02
physics.kinematic_viscosity = 0.004
tank = {min = [0, 0], max = [0.8, 0.6]}
fluid = [{min = [0, 0], max = [0.8, 0.5]}]
obstacle = [{name = "flap", min = [0.3, 0.12], max = [0.6, 0.24], motion = {pivot = [0.3, 0.18], angle = "5 + 30 * sin(pi/2 * min(t / 0.6, 1))^2"}}]
probe = [{type = "force", obstacle = "flap"}, {type = "moment", obstacle = "flap", position = [0.3, 0.18]}])toml",
                               1.5);
  const std::vector<double> read = Probes(solver->model()).read(*solver);
  const double buoyancy = 9810 * 0.3 * 0.12;
  EXPECT_NEAR(read[1], buoyancy, 0.12 * buoyancy);
  EXPECT_NEAR(read[2] / read[1], 0.15 * std::cos(std::numbers::pi / 6), 0.01);
  EXPECT_EQ(totals_of(solver->model(), solver->state()).trespassers, 0);
}

}  // namespace
}  // namespace spillway::test
