#include "sim/cpu/cpu_solver.hpp"

#include "sim/measure/validate.hpp"
#include "sim/scene/particles.hpp"
#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

TEST(CpuSolver, EveryInstructionSetValidates) {
  for (const Scene& scene : {scene_of("dam-break-400"), scene_of("dam-break-3d", 700)}) {
    const ReferenceRun reference = run_reference(scene, 60);
    const Model model = make_model(scene);
    for (const cpu::PairLoops& loops : cpu::supported_pair_loops()) {
      const SolverFactory factory = [&](const Model& m) {
        auto solver = std::make_unique<cpu::CpuSolver>(m, loops);
        solver->load(initial_state(m));
        return solver;
      };
      EXPECT_TRUE(passed(validate(*factory(model), {.time = 0.4}, reference, factory)))
          << loops.instruction_set << " in " << model.dimension << "D";
    }
  }
}

TEST(CpuSolver, TiltedGravityAndWideSupportsAgreeWithTheReference) {
  for (const double ratio : {1.0, 3.0}) {
    Scene scene = scene_of("dam-break-3d", 1500);
    scene.gravity = {3, -2, -9};
    scene.smoothing_ratio = ratio;
    const Model model = make_model(scene);
    cpu::CpuSolver solver(model);
    solver.load(stirred_state(model));
    EXPECT_TRUE(passed(check_next_step(solver).checks));
  }
}

// Guards Model::extrapolation_factor(): with a factor of a half, this flow gains energy.
TEST(CpuSolver, ADamBreakWithNoDampingStaysStable) {
  for (const Integrator integrator : {Integrator::kLeapfrog, Integrator::kAdamsBashforth}) {
    Scene scene = with_default_integrator(scene_of("dam-break-400"), integrator);
    scene.artificial_viscosity = scene.density_diffusion = 0;
    const Model model = make_model(scene);
    const auto solver = make_solver(model, Backend::kCpu, {});
    const double energy = totals_of(model, solver->state()).energy;
    ASSERT_TRUE(succeeded(solver->advance({.time = 5})));
    EXPECT_LT(totals_of(model, solver->state()).energy, energy);
  }
}

TEST(CpuSolver, AnyNumberOfThreadsGivesTheSameBits) {
  const auto hash_with = [](const char* threads) {
    Process process(
        spillway_command("run dam-break-3d --particles 2000 --steps 30 --backend cpu --json"),
        {std::string("OMP_NUM_THREADS=") + threads});
    EXPECT_EQ(process.wait(), 0);
    return process.output().substr(process.output().find("state_hash"));
  };
  EXPECT_EQ(hash_with("1"), hash_with("3"));
}

}  // namespace
}  // namespace spillway::test
