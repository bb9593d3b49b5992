// Folders that release 0.1.0 filled with --kernels.
#include "compat/released_kernels.hpp"

#include <filesystem>
#include <set>

#include "device/compile/kernel_files.hpp"
#include "device/compile/ptx.hpp"
#include "sim/gpu/plan.hpp"
#include "sim/gpu/rung_choice.hpp"
#include "sim/measure/step_check.hpp"
#include "tests/support/command.hpp"
#include "tests/support/every_device.hpp"
#include "tests/support/folders.hpp"

namespace spillway::test {
namespace {

compat::TextByName released_files() {
  compat::TextByName files;
  for (const EmbeddedFile& file : embedded_released_kernels()) {
    files[std::filesystem::path(file.path).filename()] = file.text;
  }
  return files;
}

void fill_as_released(const Scratch& folder) {
  write_kernel_files({{}, released_files()}, folder.path());
}

// Gives all water a sideways acceleration, and uses a name of the release to do so.
void add_wind(const Scratch& folder) {
  edit(folder.path("pair.cuh"), "with_w(physics.gravity +",
       "with_w(float3{physics.lead > 0.0F ? 12.5F : 0.0F, 0.0F, 0.0F} + physics.gravity +");
}

Settings settings_for(const Scratch& folder) {
  Settings settings;
  settings.kernels = read_kernel_files(folder.path());
  return settings;
}

constexpr std::array kEveryReleasedRung = {"--neighbors all-pairs --memory global",
                                           "--neighbors all-pairs --memory shared --block-size 128",
                                           "--neighbors all-pairs --memory shared --block-size 512",
                                           "--neighbors grid --memory global",
                                           "--neighbors grid --memory shared",
                                           "--neighbors list --memory global"};

TEST(ReleasedKernels, EveryRungCompilesFromAnEditedFolder) {
  const Scratch folder;
  fill_as_released(folder);
  add_wind(folder);
  for (const char* name : {"teams.cuh", "world.h", "sort.cu"})
    ASSERT_TRUE(std::filesystem::remove(folder.path(name)));
  const Files before = files_in(folder);
  const Settings edited = settings_for(folder);
  ASSERT_TRUE(edited.kernels);
  EXPECT_EQ(files_in(folder), before);
  EXPECT_EQ(edited_names(*edited.kernels), std::vector<std::string>{"pair.cuh"});

  std::set<gpu::Rung> rungs;
  const auto compile = [&](const Model& model, const char* flags) {
    SCOPED_TRACE(flags);
    const gpu::Plan plan = gpu::make_plan(model, with_flags(edited, flags), gpu::card_named("90"));
    const auto program = gpu::request_program(plan.variant).get();
    EXPECT_EQ(gpu::warnings_in(program->log), std::vector<std::string>{});
    for (const gpu::Launch& launch : plan.launches())
      EXPECT_GT(program->kernel(launch.kernel).registers, 0);
    const std::string_view forces =
        gpu::ptx_function(program->ptx, program->kernel(plan.force_launch().kernel).symbol);
    EXPECT_TRUE(has(std::string(forces), "0f41480000"));  // that is 12.5
    rungs.insert(plan.variant.rung);
  };
  for (const char* flags : kEveryReleasedRung) compile(model_of("dam-break-400"), flags);
  EXPECT_EQ(rungs.size(), 6U);
  compile(model_of("wave-tank", 3000), "--neighbors list");  // moving walls have more kernels
}

TEST(ReleasedKernels, AnyOneEditedFileGetsTheHeadersOfItsOwnVersion) {
  const compat::TextByName released = released_files();
  const compat::TextByName& today = built_in_kernel_files().text;
  for (const compat::TextByName* version : {&released, &today}) {
    for (const auto& [name, text] : *version) {
      // Nothing can tell where a file came from if both versions have the same.
      const bool is_in_both = today.contains(name) && today.at(name) == text;
      if (name.ends_with(".h") || (version == &released && is_in_both)) continue;
      SCOPED_TRACE(name);
      const Scratch folder;
      compat::TextByName expected = *version;
      expected[name] += "// I changed this.\n";
      (void)folder.write(name, expected[name]);

      EXPECT_TRUE(read_kernel_files(folder.path())->text == expected);
    }
  }
}

TEST(ReleasedKernels, AFileWrittenAnewIsKnownByTheNamesThatItUses) {
  const auto originals = [](const char* text) {
    return compat::originals_of({{"list.cu", text}}, built_in_kernel_files().text);
  };
  EXPECT_TRUE(originals("int mine() { return kTeamSize; }").contains("teams.cuh"));
  EXPECT_FALSE(originals("int mine() { return kClusterSize; }").contains("teams.cuh"));
}

TEST(ReleasedKernels, RefuseOnlyASceneThatAsksForTheLeapfrog) {
  const Scratch folder;
  fill_as_released(folder);
  Scene scene = scene_of("dam-break-400");
  const Scene older = gpu::scene_for_kernels(scene, settings_for(folder).kernels.get());
  EXPECT_EQ(older.integrator, Integrator::kAdamsBashforth);
  EXPECT_EQ(older.courant, 0.2);
  scene.has_default_integrator = false;
  EXPECT_TRUE(contains(failure_of([&] {
                         (void)gpu::make_plan(make_model(scene), settings_for(folder),
                                              gpu::card_named("90"));
                       }).message,
                       "Let --kernels fill a new folder"));
}

// The window hands the files to a child process in this way.
TEST(ReleasedKernels, StayTheSameWhenWrittenAndReadAgain) {
  const Scratch folder;
  const Scratch copy;
  fill_as_released(folder);
  add_wind(folder);
  const auto files = read_kernel_files(folder.path());
  write_kernel_files(*files, copy.path());
  EXPECT_TRUE(read_kernel_files(copy.path())->text == files->text);
}

TEST(ReleasedKernels, AnEditOfTheLayoutIsRefused) {
  const Scratch folder;
  fill_as_released(folder);
  edit(folder.path("world.h"), "int fluid_count;", "long fluid_count;");
  const Scratch todays;
  (void)todays.write("picture.h", built_in_kernel_files().text.at("picture.h") + "// Changed.\n");
  for (const Scratch* edited : {&folder, &todays}) {
    EXPECT_TRUE(contains(failure_of([&] { (void)read_kernel_files(edited->path()); }).message,
                         "The host shares its layout"));
  }
}

TEST_P(EveryDevice, AnEditOfTheReleasedKernelsHasItsEffect) {
  const Scratch folder;
  fill_as_released(folder);
  add_wind(folder);
  const auto first_step = [&](const Model& model, Settings settings) {
    // The released list.cu lacks a __syncwarp(). No card shows that, but the virtual GPU reports
    // it.
    settings.virtual_gpu.checks = settings.neighbors != Neighbors::kList;
    const auto solver = solver_for(model, settings);
    require(solver->advance({.step = 1}));
    const State first = solver->state();
    EXPECT_EQ(passed(check_next_step(*solver).checks), !settings.kernels);
    return first.particles;
  };
  for (const char* flags : kEveryReleasedRung) {
    SCOPED_TRACE(flags);
    const auto calm = first_step(with_adams_bashforth("dam-break-400"), with_flags({}, flags));
    // The solver itself must go back to the integrator of these kernels.
    const auto windy =
        first_step(model_of("dam-break-400"), with_flags(settings_for(folder), flags));
    ASSERT_EQ(windy.size(), 400U);
    for (std::size_t i = 0; i < windy.size(); ++i) {
      ASSERT_NEAR(windy[i].acceleration.x - calm[i].acceleration.x, 12.5, 0.01);
      ASSERT_NEAR(windy[i].acceleration.z, calm[i].acceleration.z, 0.01);
    }
  }
}

TEST_P(EveryDevice, ReleasedKernelsKeepACourantNumberThatAProgramHasSet) {
  const Scratch folder;
  fill_as_released(folder);
  add_wind(folder);
  Model model = model_of("dam-break-400");
  model.courant = 0.05;
  const auto solver = solver_for(model, with_flags(settings_for(folder), "--neighbors grid"));
  EXPECT_FALSE(solver->model().is_leapfrog());
  EXPECT_EQ(solver->model().courant, 0.05);
}

TEST(GpuReleasedKernels, AnUneditedFolderValidates) {
  NEED_GPU();
  const Scratch folder;
  fill_as_released(folder);
  ASSERT_TRUE(read_kernel_files(folder.path()));  // or the built-in kernels would run
  const auto expect_valid = [&](const std::string& command) {
    EXPECT_EQ(run(command + " --steps 300 --kernels " + folder.path(), 0)["passed"], true)
        << command;
  };
  for (const char* flags : kEveryReleasedRung)
    expect_valid(fmt::format("validate dam-break-400 {}", flags));
  // These read the other parts of World.
  for (const char* scene : {"dam-break-3d", "wave-tank", "sloshing-tank", "taylor-green"})
    expect_valid(fmt::format("run {} --validate --particles 3000 --neighbors list", scene));
}

}  // namespace
}  // namespace spillway::test
