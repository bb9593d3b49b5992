#include "sim/gpu/plan.hpp"

#include "sim/gpu/admission.hpp"
#include "sim/gpu/plan_resources.hpp"
#include "sim/gpu/sizes.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

const gpu::Card& h100() { return gpu::card_named("sm_90"); }

std::string force_launch(const Model& model, const Settings& settings, double bytes = 80e9) {
  const gpu::Launch launch = gpu::make_plan(model, settings, h100(), bytes).force_launch();
  return fmt::format("{} {}x{}", launch.kernel, launch.blocks, launch.threads);
}

TEST(Plan, FourHundredParticlesAreOneBlockUntilTheyDoNotFit) {
  const Model model = model_of("dam-break-400");
  EXPECT_EQ(force_launch(model, {}), "single_block 1x400");
  EXPECT_EQ(force_launch(model, {{}, {}, Memory::kGlobal}), "forces_all_pairs 1x400");
  EXPECT_EQ(force_launch(model, {399, {}}), "forces_tiles 2x399");
  EXPECT_EQ(force_launch(model, {1, {}, Memory::kZeroCopy}), "forces_all_pairs 400x1");
  EXPECT_EQ(force_launch(model_of("dam-break-400", 1600),
                         {400, {}, Memory::kGlobal, Neighbors::kAllPairs}),
            "forces_all_pairs 4x400");
}

TEST(Plan, AutoTakesListsUnlessTheyCannotRunOrFit) {
  const Model model = model_of("dam-break-3d");
  EXPECT_TRUE(force_launch(model, {}).starts_with("forces_packed "));
  EXPECT_TRUE(force_launch(model, {}, 300e6).starts_with("forces_grid "));
  EXPECT_TRUE(force_launch(model, {1, {}}).starts_with("forces_grid "));
  EXPECT_TRUE(force_launch(model, {{}, {}, Memory::kShared}).starts_with("forces_grid_tiles "));
  EXPECT_TRUE(
      force_launch(model_of("dam-break-3d", 150'000'000), {}, 80e9).starts_with("forces_packed "));
  EXPECT_TRUE(
      force_launch(model_of("dam-break-3d", 260'000'000), {}, 1e12).starts_with("forces_grid "));
}

TEST(Plan, ARungByNameDecidesTheSearchAndTheMemory) {
  const Model model = model_of("dam-break-400");
  EXPECT_EQ(force_launch(model, {.rung = "first"}), "forces_first 1x400");
  EXPECT_EQ(force_launch(model, {.rung = "tiles"}), "forces_tiles 1x400");
  EXPECT_EQ(force_launch(model, {.rung = "grid_tiles"}), "forces_grid_tiles 4x128");
  EXPECT_EQ(force_launch(model, {.rung = "list"}), "forces_list 7x128");
  EXPECT_EQ(force_launch(model, {.rung = "packed"}), "forces_packed 4x128");
  for (const gpu::RungRow& row : gpu::kRungs) {
    const Settings chosen = gpu::make_plan(model, {.rung = std::string(row.name)}, h100()).chosen;
    EXPECT_EQ(gpu::make_plan(model, with_flags({}, flags(chosen)), h100()).variant.rung, row.rung);
  }
}

TEST(Plan, ARungThatCannotRunSaysWhyAndItsFixWorks) {
  for (const auto& [scene, asked, reason] :
       {std::tuple("dam-break-400", "--rung first --neighbors grid", "--neighbors all-pairs"),
        std::tuple("dam-break-400", "--rung first --memory texture", "no compile-time options"),
        std::tuple("dam-break-400", "--rung first --neighbor-batch 4", "no compile-time options"),
        std::tuple("dam-break-400", "--rung grid --memory shared", "no shared memory"),
        std::tuple("dam-break-400", "--rung tiles --memory global", "--memory shared"),
        std::tuple("dam-break-400", "--rung single_block --block-size 64", "each fluid particle"),
        std::tuple("poiseuille", "--rung first", "no term for the scene's 'kinematic_viscosity'"),
        std::tuple("still-tank", "--rung first", "no term for the scene's 'riemann_dissipation'"),
        std::tuple("wave-tank", "--rung single_block", "only plain scenes")}) {
    const Model model = model_of(scene);
    const Failure failure = failure_of([&] { force_launch(model, with_flags({}, asked)); });
    EXPECT_TRUE(contains(failure.message, reason));
    ASSERT_EQ(failure.fixes.size(), 1U);
    EXPECT_EQ(failure.fixes[0].settings, with_flags(with_flags({}, asked), failure.fixes[0].flag));
    EXPECT_NO_THROW(force_launch(model, failure.fixes[0].settings));
  }
  EXPECT_TRUE(contains(
      failure_of([] { force_launch(model_of("dam-break-400"), {.rung = "frist"}); }).message,
      "Choose from: auto, all_pairs"));
}

TEST(Plan, MemoryStaysWithinItsBudget) {
  for (const std::int64_t count : {130'000, 900'000, 15'000'000, 200'000'000}) {
    const Model model = model_of("dam-break-3d", count);
    const auto particles = static_cast<double>(model.total_count());
    EXPECT_LE(gpu::device_bytes_needed(model, Neighbors::kGrid, Memory::kGlobal), 160 * particles);
    EXPECT_LE(gpu::device_bytes_needed(model, Neighbors::kList, Memory::kGlobal), 450 * particles);
  }
}

TEST(Refusal, HasItsArithmeticAndFixesThatFit) {
  const gpu::Plan plan = gpu::make_plan(model_of("dam-break-400"), {}, h100());
  const auto refusal_at = [&](int registers) {
    return gpu::predict_refusal(h100(), plan, {"", "", {{"single_block", registers}}});
  };
  EXPECT_TRUE(succeeded(refusal_at(128)));
  const Failure failure = failure_of([&] { require(refusal_at(129)); });
  EXPECT_EQ(failure.cuda_error, "cudaErrorLaunchOutOfResources");
  EXPECT_TRUE(contains(failure.message, "16 x 32 x 136 = 69632"));
  ASSERT_EQ(failure.fixes.size(), 2U);
  EXPECT_EQ(failure.fixes[0].label, "cap at 128");
  EXPECT_EQ(failure.fixes[0].settings.max_registers, 128);
  EXPECT_EQ(failure.fixes[1].label, "use 384 threads");
  EXPECT_EQ(failure.fixes[1].settings.block_size, 384);
}

TEST(Admission, RefusesLongKernelsAndWhatDoesNotFit) {
  const gpu::Device laptop{
      gpu::card_named("sm_75"), "", std::size_t{4} << 30U, 1.5e9, 1 << 20, true};
  const auto admit = [&](std::int64_t particles, const Settings& settings) {
    const Model model = model_of("dam-break-3d", particles);
    gpu::require_admissible(model, gpu::make_plan(model, settings, laptop.card, 4e9), laptop, 4e9);
  };
  const Settings all_pairs{{}, {}, Memory::kGlobal, Neighbors::kAllPairs};
  EXPECT_NO_THROW(admit(20000, all_pairs));
  EXPECT_NO_THROW(admit(16'000'000, {}));
  EXPECT_TRUE(contains(failure_of([&] { admit(1'000'000, all_pairs); }).message, "watchdog"));
  EXPECT_TRUE(contains(failure_of([&] { admit(100'000'000, {}); }).message, "Try --particles"));
  EXPECT_TRUE(contains(failure_of([&] { admit(2'000'000, {{}, {}, Memory::kTexture}); }).message,
                       "texture"));
  EXPECT_EQ(failure_of([&] { admit(16'000'000, {{}, {}, Memory::kGlobal, Neighbors::kList}); })
                .fixes.at(0)
                .flag,
            "--neighbors grid");
}

}  // namespace
}  // namespace spillway::test
