#include "sim/gpu/compiler.hpp"

#include <nvrtc.h>

#include <regex>

#include "base/text.hpp"
#include "device/compile/toolkit.hpp"
#include "device/runtime/guarded_ptx.hpp"
#include "device/runtime/versions.hpp"
#include "sim/gpu/plan.hpp"
#include "sim/measure/sweep.hpp"
#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

void expect_clean_compile(const Model& model, const Settings& settings, const gpu::Card& card) {
  SCOPED_TRACE(card.arch_name() + " " + flags(settings));
  const gpu::Plan plan = gpu::make_plan(model, settings, card);
  const auto program = gpu::request_program(plan.variant).get();
  EXPECT_TRUE(program->cubin.starts_with("\177ELF"));
  EXPECT_EQ(gpu::warnings_in(program->log), std::vector<std::string>{});
  for (const gpu::Launch& launch : plan.launches()) {
    const gpu::KernelReport& kernel = program->kernel(launch.kernel);
    EXPECT_GT(kernel.registers, 0);
    EXPECT_LE(kernel.registers, settings.max_registers.value_or(255));
  }
}

TEST(Compiler, EveryVariantCompilesWithoutAWarning) {
  const SweepLists lists{{Neighbors::kAllPairs, Neighbors::kGrid, Neighbors::kList},
                         {Memory::kGlobal, Memory::kShared, Memory::kTexture},
                         {1, 5},
                         {std::nullopt, 32},
                         {32, 1024}};
  // The second is small enough for the single block to run in 3D.
  for (const Model& model : {model_of("dam-break-400"), make_model(parse_scene(R"(spacing = 1
physics.smoothing_ratio = 1
tank = {min = [0, 0, 0], max = [5, 5, 5]}
fluid = [{min = [0, 0, 0], max = [4, 4, 4]}])",
                                                                               "cube"))}) {
    for (const Settings& settings : lists.points()) {
      if (settings.neighbors == Neighbors::kList && settings.memory == Memory::kShared) continue;
      if ((settings.neighbor_batch > 1) != settings.max_registers.has_value())
        continue;  // to save time
      expect_clean_compile(model, settings, gpu::card_named("sm_90"));
    }
  }
}

void expect_every_scene_compiles(Neighbors neighbors) {
  for (const std::string& name : built_in_scenes())
    expect_clean_compile(model_of(name, 3000), {.neighbors = neighbors}, gpu::card_named("sm_90"));
}

TEST(Compiler, EveryBuiltInSceneCompilesWithLists) {
  expect_every_scene_compiles(Neighbors::kList);
}

TEST(Compiler, TheOtherSearchesCompileForEveryScene) {
  expect_every_scene_compiles(Neighbors::kAllPairs);
  expect_every_scene_compiles(Neighbors::kGrid);
}

TEST(Compiler, ManyFeaturesCompileTogether) {
  for (const gpu::Rung rung :
       {gpu::Rung::kAllPairs, gpu::Rung::kGridTiles, gpu::Rung::kGrid, gpu::Rung::kList}) {
    gpu::Features features{true, true, true, true, true, true};
    features.slab = rung == gpu::Rung::kGrid || rung == gpu::Rung::kList;
    const auto program =
        gpu::request_program({.rung = rung, .features = features, .leapfrog = true}).get();
    EXPECT_EQ(gpu::warnings_in(program->log), std::vector<std::string>{});
  }
}

TEST(Compiler, EveryRungOfTheTableHasTheKernelsThatItsPlanLaunches) {
  for (const gpu::RungRow& row : gpu::kRungs) {
    expect_clean_compile(model_of("dam-break-400"), {.rung = std::string(row.name)},
                         gpu::card_named("sm_90"));
  }
}

TEST(Compiler, TheFirstKernelsNeedNoOtherFile) {
  const std::string& text = built_in_kernel_files().text.at("first.cu");
  EXPECT_EQ(gpu::compile_with_nvrtc(text, "alone.cu", {90}).kernels.size(), 2U);
  for (const char* absent : {"#", "template", "asm"}) EXPECT_FALSE(has(text, absent)) << absent;
  EXPECT_LE(lines_of(text).size(), 125U);
}

TEST(Compiler, TiltedGravityCompilesOnEveryRung) {
  for (const int dimension : {2, 3}) {
    for (const gpu::RungRow& row : gpu::kRungs) {
      const auto program =
          gpu::request_program({90, dimension, row.rung, false, 1, {}, true}).get();
      EXPECT_GE(program->kernels.size(), 3U);
      EXPECT_EQ(gpu::warnings_in(program->log), std::vector<std::string>{});
    }
  }
}

TEST(Compiler, EveryCardInTheListCompiles) {
  for (const gpu::Card& card : gpu::known_cards()) {
    if (!gpu::can_compile_for(card.arch)) continue;
    expect_clean_compile(model_of("dam-break-400"), {}, card);
    expect_clean_compile(model_of("dam-break-3d"), {}, card);
  }
}

TEST(Compiler, EveryArchitectureOfTheCompilerHasACard) {
  int count = 0;
  ASSERT_EQ(nvrtcGetNumSupportedArchs(&count), NVRTC_SUCCESS);
  std::vector<int> archs(count);
  ASSERT_EQ(nvrtcGetSupportedArchs(archs.data()), NVRTC_SUCCESS);
  // CUDA 12.9 also knows the boards sm_53, 62, 72 and 101, which have no x86-64 host.
  std::erase_if(archs,
                [](int arch) { return arch == 53 || arch == 62 || arch == 72 || arch == 101; });
  for (const int arch : archs) EXPECT_EQ(gpu::card_named(std::to_string(arch)).arch, arch);
}

TEST(Compiler, TimersAttributesAndDebugCompileOnEveryRung) {
  for (const gpu::RungRow& row : gpu::kRungs) {
    if (row.is_standalone) continue;
    std::vector<gpu::Variant> variants(4, {.rung = row.rung, .leapfrog = true});
    variants[0].timeline = true;
    variants[1].attribute = {.maxnreg = 40};
    variants[2].attribute = {.threads = 128, .blocks = 12};
    variants[3].debug = true;
    for (const gpu::Variant& variant : variants) {
      const auto program = gpu::request_program(variant).get();
      EXPECT_EQ(gpu::warnings_in(program->log), std::vector<std::string>{});
      EXPECT_EQ(has(program->ptx, "%globaltimer"), variant.timeline);
      const gpu::KernelReport& kernel = program->kernel(
          variant.rung == gpu::Rung::kSingleBlock ? "single_block"
                                                  : fmt::format("forces_{}", name(variant.rung)));
      EXPECT_TRUE(kernel.attribute == variant.attribute);
      EXPECT_LE(kernel.registers, variant.attribute == gpu::CapAttribute{} ? 255 : 40);
    }
  }
}

TEST(Compiler, GuardedPtxAssemblesAndChecksEveryAddress) {
  const Scratch folder;
  for (const gpu::Variant& variant :
       {gpu::Variant{.rung = gpu::Rung::kList}, gpu::Variant{.rung = gpu::Rung::kSingleBlock},
        gpu::Variant{.rung = gpu::Rung::kGridTiles, .debug = true}}) {
    const auto program = gpu::request_program(variant).get();
    const gpu::GuardedPtx guarded = gpu::guarded_ptx(program->ptx, 0x7F0000000000);
    Process ptxas({gpu::require_tool("ptxas"), "-arch=sm_90", folder.write("a.ptx", guarded.text)});
    EXPECT_EQ(ptxas.wait(), 0) << ptxas.errors();
    const std::regex access(R"(\s(ld|st|atom|red)\.(?!param|local|const)[^;]*\[%r)");
    EXPECT_EQ(
        std::ssize(guarded.sites),
        std::distance(std::sregex_iterator(program->ptx.begin(), program->ptx.end(), access), {}));
    EXPECT_TRUE(std::ranges::any_of(guarded.sites, [](const gpu::Access& site) {
      return site.writes && site.bytes == 16 && site.place.starts_with("paint.cu, line ");
    }));
  }
}

TEST(Compiler, TheGallerysGreedyKernelCannotLaunchOnAnyCard) {
  for (const gpu::Card& card : gpu::known_cards()) {
    if (!gpu::can_compile_for(card.arch)) continue;
    const gpu::Program program =
        gpu::compile_with_nvrtc("#include \"kernels/faults.cu\"", "faults", {card.arch});
    EXPECT_GT(program.kernel("write_ones_greedily").registers, 128) << card.name;
  }
}

TEST(Compiler, ABatchCostsRegistersAndACapTurnsThemIntoSpills) {
  const auto forces = [](int batch, std::optional<int> cap) {
    return gpu::request_program({90, 2, gpu::Rung::kAllPairs, false, batch, cap})
        .get()
        ->kernel("forces_all_pairs");
  };
  EXPECT_LE(forces(1, {}).registers, 48);
  EXPECT_EQ(forces(1, {}).stack_bytes, 0);
  EXPECT_GE(forces(24, {}).registers, 24 * 6);
  EXPECT_EQ(forces(24, {}).spill_store_bytes, 0);
  EXPECT_EQ(forces(24, 128).registers, 128);
  EXPECT_GT(forces(24, 128).spill_store_bytes, 0);
}

TEST(Compiler, CapsOutOfRangeGetTheCompilersWarning) {
  for (const int cap : {1, 1000}) {
    const auto program = gpu::request_program({.max_registers = cap}).get();
    EXPECT_FALSE(gpu::warnings_in(program->log).empty()) << cap;
    EXPECT_GT(program->kernel("forces_all_pairs").registers, 16);
  }
}

TEST(Compiler, AVariantIsCompiledOnce) {
  EXPECT_EQ(gpu::request_program({}).get(), gpu::request_program({}).get());
  EXPECT_NE(gpu::request_program({}).get(), gpu::request_program({.max_registers = 32}).get());
}

TEST(PtxasLog, KeepsACalledFunctionsFiguresApartFromItsKernels) {
  const auto kernels = gpu::parse_ptxas_log(R"(ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function '_Z4stepPfi' for 'sm_90'
ptxas info    : Function properties for _Z4stepPfi
    72 bytes stack frame, 68 bytes spill stores, 140 bytes spill loads
ptxas info    : Used 32 registers, used 1 barriers, 72 bytes cumulative stack size, 4096 bytes smem
ptxas info    : Function properties for _Z6helperf
    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
)");
  ASSERT_EQ(kernels.size(), 1U);
  const gpu::KernelReport& k = kernels[0];
  EXPECT_EQ(k.name, "step(float*, int)");
  EXPECT_EQ((std::vector{k.registers, k.stack_bytes, k.spill_store_bytes, k.spill_load_bytes,
                         k.shared_bytes, k.barriers}),
            (std::vector{32, 72, 68, 140, 4096, 1}));
}

}  // namespace
}  // namespace spillway::test
