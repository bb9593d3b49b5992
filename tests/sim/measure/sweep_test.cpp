#include "sim/measure/sweep.hpp"

#include "sim/gpu/gpu_solver.hpp"
#include "sim/io/sweep_csv.hpp"
#include "tests/support/every_device.hpp"

namespace spillway::test {
namespace {

TEST(Sweep, PointsAreEveryCombination) {
  const SweepLists lists{{Neighbors::kGrid},
                         {Memory::kGlobal, Memory::kShared},
                         {1},
                         {32, std::nullopt},
                         {64, 128, 256}};
  const std::vector<Settings> points = lists.points();
  ASSERT_EQ(points.size(), 12U);
  EXPECT_EQ(flags(points.front()),
            "--neighbors grid --memory global --block-size 64 --max-registers 32");
  EXPECT_EQ(flags(points.back()), "--neighbors grid --memory shared --block-size 256");
}

TEST(Sweep, RowsGiveMedianAndSpreadAndKeepRefusals) {
  const gpu::KernelResources kernel =
      gpu::resources_of(gpu::card_named("sm_90"), {"forces_grid", 9, 128}, {"forces_grid", 64, 8});
  const std::vector<SweepRow> rows = {
      {{2048, 32}, {}, Failure{Cause::kGpuRefused, "No, \"never\".", "cudaErrorInvalidValue"}},
      {{128, {}, Memory::kGlobal, Neighbors::kGrid}, kernel, {}, 2e-6, {1, 2, 7}, 0.25}};
  EXPECT_EQ(fastest(rows), &rows[1]);
  const std::string csv = sweep_csv(rows);
  EXPECT_EQ(csv.substr(csv.find('\n') + 1),
            "auto,auto,2048,32,1,refused,,,,,,,,,,cudaErrorInvalidValue,\"No, \"\"never\"\".\"\n"
            "grid,global,128,none,1,ok,2,6,0.25,2e-06,forces_grid,64,8,8,0.5,,\n");
}

TEST_P(EveryDevice, EveryPointOfASweepStartsFromTheSnapshot) {
  const Model model = model_of("dam-break-400");
  const auto solver = solver_for(model, {});
  solver->load(stirred_state(model));
  Sweep sweep(*solver, {2, 10});
  const Settings grid{64, {}, Memory::kGlobal, Neighbors::kGrid};
  ASSERT_EQ(sweep.measure({grid}, "").at(0).status(), "ok");
  const State first = solver->state();
  const std::vector<SweepRow> rows =
      sweep.measure({{}, {{}, {}, Memory::kShared, Neighbors::kList}, grid}, "");
  EXPECT_EQ(rows.at(1).status(), "refused");
  EXPECT_EQ(rows.at(2).ms_per_step.size(), is_virtual() ? 0U : 2U);
  EXPECT_EQ(rows.at(2).counters.has_value(), is_virtual());
  EXPECT_TRUE(solver->state() == first);
}

}  // namespace
}  // namespace spillway::test
