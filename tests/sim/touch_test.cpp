#include "sim/touch.hpp"

#include <random>

#include "sim/measure/totals.hpp"
#include "sim/measure/validate.hpp"
#include "sim/scene/walls.hpp"
#include "tests/support/every_backend.hpp"

namespace spillway::test {
namespace {

// The piston seals the tank, and the water behind it has almost no room.
constexpr const char* kTrap = R"(spacing = 0.025
[tank]
min = [0, 0]
max = [1.0, 0.4]
[[fluid]]
min = [0, 0]
max = [1.0, 0.37]
[[obstacle]]
min = [0.3, 0]
max = [0.4, 0.4]
[[obstacle]]
shape = "sphere"
centre = [0.7, 0.2]
radius = 0.08
)";

Model with_all_loose(Scene scene) {
  for (std::size_t k = 0; k < scene.obstacles.size(); ++k)
    scene = with_loose_obstacle(scene, make_model(scene), k);
  return make_model(scene);
}

// The mouse jumps about, far beyond the tank and faster than any hand, and holds on in between.
void maul(Solver& solver, std::int64_t steps, unsigned seed) {
  const Model& model = solver.model();
  const glm::dvec3 gravity = model.gravity;
  std::mt19937 random(seed);
  const auto any = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
  const glm::dvec3 flatten(1, model.dimension == 3 ? 1 : 0, 1);
  const auto anywhere = [&] { return glm::dvec3{any(), any(), any()} * model.tank.max * flatten; };
  for (int round = 0; solver.progress().step < steps; ++round) {
    if (round % 7 == 6) {
      solver.retune(tilt_of(kSteepestTilt * glm::dvec2{any(), any() * flatten.y}) * gravity,
                    std::max(any(), 0.0) * thickest_viscosity(model));
    }
    Touch touch;
    if (round % 2 == 0) {
      touch.grip = {random() % model.obstacle_regions.size(), 5.0 * anywhere()};
    } else {
      touch.hand = {anywhere(),
                    {0, 1, 0},
                    1e4 * anywhere(),
                    static_cast<float>(0.7 * model.tank.max.z),
                    static_cast<float>(1e4 * any())};
    }
    const std::int64_t held =
        1 + std::llround(std::pow(any(), 2) *
                         static_cast<double>(std::min<std::int64_t>(steps / 4, 1500)));
    ASSERT_TRUE(succeeded(advance_with(touch, solver, solver.progress().step + held)))
        << "round " << round;
    const Totals totals = totals_of(model, solver.state());
    ASSERT_EQ(totals.trespassers, 0) << "round " << round;
    ASSERT_EQ(totals.particles, model.fluid_count);
    ASSERT_LT(totals.top_speed, model.sound_speed) << "round " << round;
  }
}

TEST_P(EveryBackend, SurvivesHardDragging) {
  SKIP_ON_VIRTUAL_GPU();
  const char* more = std::getenv("SPILLWAY_TEST_SEEDS");
  const std::int64_t steps = is_slow() ? 100 : 1200;
  for (unsigned seed = 0; seed < (more != nullptr ? std::stoul(more) : 1); ++seed) {
    for (const Scene& scene : {parse_scene(kTrap, "trap"), scene_of("demo-2d", 500),
                               scene_of("wave-tank", 500), scene_of("demo-3d", 700)}) {
      SCOPED_TRACE(fmt::format("{}, seed {}", scene.name, seed));
      const bool is_costly = scene.dimension == 3 && GetParam().backend != Backend::kGpu;
      maul(*solver_for(with_all_loose(scene)), is_costly ? steps / 6 : steps, seed);
    }
  }
}

TEST_P(EveryBackend, AHandChangesOnlyTheWaterNearIt) {
  const Model model = model_of("demo-3d", 600);
  const auto solver = solver_for(model);
  const State before = solver->state();
  const glm::vec3 at = before.particles[7].position;
  solver->stir({at + glm::vec3(0, 3, 0), {0, 1, 0}, {0, 0, 4}, 1, 2}, 0.5F);
  const State after = solver->state();
  int touched = 0;
  for (std::size_t k = 0; k < after.particles.size(); ++k) {
    const glm::vec3 away = (before.particles[k].position - at) * glm::vec3(1, 0, 1);
    const float r = glm::length(away);
    const glm::vec3 expected =
        0.5F * std::max(1 - r * r, 0.0F) * (glm::vec3(0, 0, 4) - 2.0F * away / (r + 0.3F));
    EXPECT_LT(glm::distance(after.particles[k].velocity, expected), 1e-4);
    EXPECT_EQ(after.particles[k].density_offset, before.particles[k].density_offset);
    touched += r < 1 ? 1 : 0;
  }
  EXPECT_GT(touched, 20);
}

TEST_P(EveryBackend, AgreesWithTheReferenceAfterATiltAThickeningAndADrag) {
  for (const Model& model : {model_of("dam-break-400"), with_all_loose(scene_of("demo-2d", 400))}) {
    const auto solver = solver_for(model);
    const std::int64_t steps = is_virtual() ? 10 : 100;
    ASSERT_TRUE(succeeded(solver->advance({.step = steps})));
    solver->retune(tilt_of({30, 0}) * model.gravity, thickest_viscosity(model));
    EXPECT_NEAR(solver->model().gravity.x, 9.81 / 2, 1e-9);
    EXPECT_LT(solver->progress().dt, 0.51 * model.longest_step());
    ASSERT_TRUE(succeeded(advance_with({{}, Grip{0, {-1, 0, 1}}}, *solver, 2 * steps)));
    EXPECT_TRUE(
        passed(check_state(*solver, totals_of(solver->model(), solver->state()), "touched")));
  }
}

TEST_P(EveryBackend, ADiagonalMoverPushesADropOutOfItsOwnCorner) {
  const Model model = make_model(parse_scene(R"(spacing = 0.1
gravity = [0, 0]
[tank]
min = [-2, -2]
max = [2, 2]
[[fluid]]
min = [-2, -2]
max = [-1.9, -1.9]
[[obstacle]]
shape = "sphere"
centre = [0, 0]
radius = 0.5
motion.offset = ["-t", "-0.01 * t"]
)",
                                             "corner"));
  const auto solver = solver_for(model);
  State state = solver->state();
  // On a tread of the disc's staircase, against the riser.
  state.particles[0].position = {-0.40001, 0, 0.20002};
  solver->load(state);
  ASSERT_EQ(totals_of(model, state).trespassers, 0);
  ASSERT_TRUE(succeeded(solver->advance({.step = 1})));
  EXPECT_EQ(solver->progress().blocked_moves, 1);
  EXPECT_EQ(totals_of(model, solver->state()).trespassers, 0);
}

TEST_P(EveryBackend, CalmingTakesOnlyTheExcess) {
  const Model model = model_of("dam-break-400");
  const auto solver = solver_for(model);
  State state = solver->state();
  state.particles[5].velocity = {30, 0, 40};
  state.particles[6].density_offset = -300;
  solver->load(state);
  state.progress = solver->progress();  // such fast water has a shorter time step
  solver->calm(100, 5);
  const State after = solver->state();
  EXPECT_LT(glm::distance(after.particles[5].velocity, {3, 0, 4}), 1e-5);
  state.particles[5] = after.particles[5];
  state.particles[6].density_offset = -100;
  EXPECT_EQ(after, state);
}

TEST(Touch, AnObstacleFollowsTheMouseAndStopsShortOfTheWall) {
  const auto solver = make_solver(with_all_loose(scene_of("demo-2d", 400)), Backend::kCpu, {});
  const Model& model = solver->model();
  const auto drag_to = [&](glm::dvec3 offset) {
    EXPECT_TRUE(
        succeeded(advance_with({{}, Grip{0, offset}}, *solver, solver->progress().step + 4000)));
    return obstacle_offset(model, 0, solver->progress().time);
  };
  EXPECT_LT(glm::distance(drag_to({-2, 0, 3}), {-2, 0, 3}), 0.01);
  const double gap = 16 - 11.4 - drag_to({100, 0, 3}).x;
  EXPECT_GT(gap, model.support() - model.spacing);
  EXPECT_LT(gap, 2 * model.support());
}

TEST(Touch, ANewAimOrTimeStepDoesNotMoveTheObstacleAtOnce) {
  const auto solver = make_solver(with_all_loose(scene_of("demo-2d", 400)), Backend::kCpu, {});
  const Model& model = solver->model();
  ASSERT_TRUE(succeeded(advance_with({{}, Grip{0, {-5, 0, 0}}}, *solver, 45)));
  const double time = solver->progress().time;
  const auto place = [&] { return motion_at(model, time).movers[0].offset.x; };
  const double before = place();
  solver->steer(0, {time, 30, {before, 0, 0}, {}, {5, 0, 0}});
  EXPECT_NEAR(place(), before, 1e-12);
  solver->retune(model.gravity, thickest_viscosity(model));
  EXPECT_NEAR(place(), before, 1e-12);
}

TEST(Touch, AJoinedObstacleIsRefused) {
  const Scene scene = scene_of("spillway", 3000);
  const Model model = make_model(scene);
  EXPECT_TRUE(
      contains(failure_of([&] { (void)with_loose_obstacle(scene, model, 1); }).message, "joined"));
  EXPECT_EQ(mover_of(make_model(with_loose_obstacle(scene, model, 4)), 4), 0U);
}

}  // namespace
}  // namespace spillway::test
