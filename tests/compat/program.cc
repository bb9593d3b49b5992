// A program as it would be written for release 0.1.0. Do not bring it up to date. It compiles only
// against an installed copy, so it is not a .cpp file, which the build and the linters would take.
#include <kernels/world.h>

#include <sim/course/lesson.hpp>
#include <sim/gpu/handles.hpp>
#include <sim/gpu/plan.hpp>
#include <sim/io/bytes.hpp>
#include <sim/io/checkpoint.hpp>
#include <sim/measure/step_check.hpp>
#include <sim/measure/totals.hpp>
#include <sim/reference/point_index.hpp>

using namespace spillway;

#define EXPECT(condition) \
  if (!(condition)) throw bad_input("line {}: {}", __LINE__, #condition)

// Overrides every virtual function. Its water never moves.
class FrozenSolver final : public Solver {
 public:
  explicit FrozenSolver(const Model& model) : Solver(model) {}
  Backend backend() const override { return Backend::kCpu; }
  Progress progress() const override { return state_.progress; }
  State state() const override { return state_; }
  Settings settings_in_use() const override { return {}; }
  std::size_t device_bytes() const override { return 0; }
  std::vector<Particle> particles_in(std::span<const Box>) override { return {}; }
  std::function<State()> state_later() override { return Solver::state_later(); }
  std::string memory_of_the_run() const override { return {}; }
  std::span<const glm::vec4> picture(Paint) override { return {}; }
  void stir(const Hand&, float) override {}
  void calm(float, float) override {}

 private:
  void replace_state(const State& state) override { state_ = state; }
  void recall(const State&, std::string_view) override {}
  void follow_motion() override {}
  void follow_physics() override {}
  Status take_steps(Goal, Timings*) override {
    if (state_.particles.empty()) return divergence();
    ++state_.progress.step;
    return {};
  }

  State state_;
};

void simulate() {
  const Model model = make_model(load_scene("dam-break-400"));
  const auto solver = make_solver(model, Backend::kCpu, Settings{});
  const Totals start = totals_of(model, solver->state());
  require(solver->advance({.step = 50}));
  EXPECT(all_passed(check_next_step(*solver).checks));
  EXPECT(totals_of(model, solver->state()).centre_of_mass.z < start.centre_of_mass.z);

  write_checkpoint("saved", model, solver->state());
  FrozenSolver frozen(model);
  frozen.load(read_checkpoint("saved", model));
  require(frozen.advance({.step = 60}));
  EXPECT(frozen.progress().step == 60 && frozen.state().particles == solver->state().particles);

  const gpu::Plan plan =
      gpu::make_plan(model, with_flags({}, "--neighbors grid"), gpu::card_named("sm_90"));
  EXPECT(plan.variant.rung == gpu::Rung::kGrid && gpu::sorts(plan.variant.rung));
  EXPECT(!gpu::sorts(gpu::Rung::kAllPairs) && gpu::name(gpu::Rung::kList) == "list");
  EXPECT(!embedded_kernels().empty() && !embedded_scenes().empty() &&
         !embedded_tutorials().empty());
}

void use_old_names() {
  constexpr kernels::Physics kNamed = {.courant = 1, .lead = 2, .borne = {3, 4, 5}};
  static_assert(kernels::shelves_for(kernels::kParticlesPerBuildBlock) ==
                kernels::kShelvesPerBlock);
  kernels::World world{kNamed};
  world.physics.lead *= 2;
  world.script = kernels::Script{nullptr, 30, {0, 0, 1}};
  EXPECT(world.physics.lead == 4 && world.physics.borne.z == 5 && world.script.pivot.z == 1);
}

void use_templates() {
  std::string bytes;
  put(bytes, 42);
  std::string_view view = bytes;
  EXPECT(take<int>(view) == 42);

  int calls = 0;
  timed(nullptr, "work", [&] { ++calls; });
  reference::for_cubes_around({}, 1, 1, [&](std::uint64_t) { ++calls; });
  EXPECT(calls == 28);
  const reference::PointIndex index(1);
  index.for_points_near({}, [&](auto...) { ++calls; });
  index.for_images_near({}, {}, [&](auto...) { ++calls; });
  EXPECT(calls == 28);

  const gpu::Owned<cudaStream_t, cudaStreamDestroy> stream = gpu::Stream();
  EXPECT(!stream && gpu::Buffer().as<float>() == nullptr);
}

int main() try {
  simulate();
  use_old_names();
  use_templates();
  return 0;
} catch (const Error& error) {
  fmt::print(stderr, "{}\n", error.failure().message);
  return 1;
}
