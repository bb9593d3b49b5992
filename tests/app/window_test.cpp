#include "device/runtime/device.hpp"
#include "device/runtime/versions.hpp"
#include "tests/support/support.hpp"
#include "tests/support/window_driver.hpp"

namespace spillway::test {
namespace {

void work_the_switches(WindowDriver& window) {
  window.click("Replay");
  window.expect("/replay", false);
  window.type("Block size", "33");
  EXPECT_EQ(window.expect("/settings/block_size", 33)["rung"], "tiles");
  window.pick("Register cap", "24");
  const Json capped = window.expect("/settings/max_registers", 24);
  for (const Json& kernel : capped["kernels"]) {
    EXPECT_LE(kernel["registers"], 24);
  }
  window.pick("Register cap", "none");
  for (const char* neighbors : {"grid", "list"}) {
    window.pick("Neighbours", neighbors);
    window.expect("/rung", std::string(neighbors) == "list" ? "packed" : neighbors);
    expect_tidy(window.wait_for_motion());
  }

  // Lists and shared memory do not go together: that is said, and the water goes on.
  window.pick("Memory", "shared");
  window.expect("/notice/fixes/0/label", "use the grid");
  expect_tidy(window.wait_for_motion());
  window.click("use the grid");
  window.expect("/rung", "grid_tiles");

  window.pick("Neighbours", "all-pairs");
  for (const char* memory : {"global", "texture", "zero-copy", "zero-copy-output", "auto"}) {
    const Json step = window.status()["step"];
    window.pick("Memory", memory);
    window.expect("/settings/memory", std::string(memory) == "auto" ? "shared" : memory);
    EXPECT_GT(window.wait_for_motion()["step"], step) << "the water started again";
  }
  window.pick("Block size", "400");
  EXPECT_FALSE(window.expect("/rung", "single_block")["markers"].empty());
}

void validate(WindowDriver& window, const char* button = "Check one step") {
  const Json step = window.status()["step"];
  window.click(button);
  const Json status = window.wait_for("the validation", [&](const Json& now) {
    return now["validation"].is_object() && now["validation"]["step"] > step;
  });
  EXPECT_EQ(status["validation"]["passed"], true) << status["validation"];
  expect_tidy(window.expect("/legend", "Error of acceleration"));
}

TEST(Window, EverySwitchWorksOnTheCpu) {
  NEED_WINDOW();
  WindowDriver window("dam-break-400 --backend cpu --arch sm_90");
  expect_tidy(window.expect("/fluid_particles", 400));
  work_the_switches(window);

  window.pick("Neighbour batch", "32");
  expect_tidy(window.expect("/prediction/cuda_error", "cudaErrorLaunchOutOfResources"));
  window.expect("/counts/error/cuda_error", "cudaErrorLaunchOutOfResources");
  window.screenshot("cpu-prediction");
  window.click("cap at 128");
  EXPECT_GT(window.expect("/prediction", nullptr)["kernels"][0]["spill_store_bytes"], 0);
  const Json counts = window.expect("/counts/settings/max_registers", 128)["counts"];
  EXPECT_GT(counts["now"]["shared_wavefronts"], 0);
  EXPECT_NE(counts["now"], counts["before"]);
  expect_tidy(window.wait_for_motion());
  window.screenshot("cpu-counts");
  validate(window);
  EXPECT_EQ(window.status()["validation"]["backend"], "virtual");
  window.screenshot("cpu-validation");

  window.pick("Card", "T4");
  window.expect("/arch", "sm_75");
  validate(window, "CPU");
  EXPECT_EQ(window.status()["validation"]["backend"], "cpu");
  EXPECT_EQ(window.quit(), 0);
}

TEST(Window, TheVirtualBackendMovesTheWaterAndGivesNoTimes) {
  NEED_WINDOW();
  WindowDriver window(
      "dam-break-400 --backend virtual --arch sm_86 --memory global --no-checks --view speed");
  EXPECT_EQ(window.wait_for_motion()["backend"], "virtual");
  window.type("Block size", "2048");
  const Json held =
      window.wait_for("a refusal", [](const Json& now) { return now["stoppage"].is_object(); });
  EXPECT_EQ(window.wait_frames(5)["step"], held["step"]);
  window.click(held["stoppage"]["fixes"][0]["label"]);
  window.expect("/counts/error", nullptr);
  const Json moving = window.wait_for_motion();
  EXPECT_FALSE(moving.contains("times"));
  EXPECT_TRUE(contains(moving["command"], "--backend virtual"));
  EXPECT_TRUE(contains(moving["command"], "--no-checks"));
  expect_tidy(moving);
  window.screenshot("virtual-backend");
  validate(window);
  EXPECT_EQ(window.quit(), 0);
}

TEST(Window, PausesStepsResetsAndChangesScene) {
  NEED_WINDOW();
  WindowDriver window("dam-break-400 --backend cpu");
  window.press("space");
  const int held = window.expect("/paused", true)["step"];
  EXPECT_EQ(window.wait_frames(5)["step"], held);
  window.click("Step");
  window.expect("/step", held + 1);
  window.click("Reset");
  window.expect("/step", 0);

  window.type("Particles", "lots");
  EXPECT_TRUE(contains(window.status()["notice"]["message"], "lots"));
  window.pick("Particles", "1600");
  window.expect("/fluid_particles", 1600);
  window.pick("Scene", "dam-break-3d");
  window.expect("/scene", "dam-break-3d");
  window.pick("Colour by", "pressure");
  window.expect("/legend", "Pressure, Pa");
  window.type("Steps a frame", "2");
  window.click("Play");
  window.wait_for_motion();
  window.expect("/steps_in_frame", 2);
  window.screenshot("cpu-3d");
}

TEST(Window, ReplaysOnceTheWaterHasSettled) {
  NEED_WINDOW();
  WindowDriver window("dam-break-400 --backend cpu");
  window.pick("Steps a frame", "500");
  window.wait_for("the end", [](const Json& now) { return now["simulated_seconds"] > 2; });
  EXPECT_EQ(window.wait_for("the start",
                            [](const Json& now) { return now["simulated_seconds"] < 2; })["paused"],
            false);
}

TEST(Window, MouseOrbitsPansAndZooms) {
  NEED_WINDOW();
  WindowDriver window("dam-break-3d --particles 1000 --backend cpu");
  window.click("Turn");
  const Json home = window.status()["view_projection"];
  const auto expect_moved_then_reset = [&] {
    EXPECT_NE(window.status()["view_projection"], home);
    window.press("f");
    window.expect("/view_projection", home);
  };
  window.drag_view(1, 60, 20);
  expect_moved_then_reset();
  window.drag_view(3, 40, 0);
  expect_moved_then_reset();
  window.scroll("View", 2);
  expect_moved_then_reset();
}

void watch_probes(const std::string& backend, const std::string& particles) {
  WindowDriver window(fmt::format("wave-tank --backend {} --particles {}", backend, particles));
  window.type("Steps a frame", "200");
  const Json later =
      window.wait_for("waves", [](const Json& now) { return now["simulated_seconds"] > 2; });
  EXPECT_GT(later["probe_readings"], 10);
  expect_tidy(later, 8);
  window.screenshot(backend + "-probes");
  window.press("space");
  window.click("Reset");
  window.expect("/probe_readings", 1);
}

TEST(Window, PlotsProbesLive) {
  NEED_WINDOW();
  watch_probes("cpu", "600");
}

TEST(GpuWindow, PlotsProbesLive) {
  NEED_GPU();
  NEED_WINDOW();
  watch_probes("gpu", "8000");
}

TEST(Window, PanelsFitOnHiDpi) {
  NEED_WINDOW();
  WindowDriver window("dam-break-400 --backend cpu --neighbors list --size 2560x1440 --scale 2");
  const Json status = window.wait_frames(3);
  expect_tidy(status);
  EXPECT_EQ(status["panels"]["Water"][2], 580);
  window.screenshot("cpu-hidpi");
}

TEST(GpuWindow, EverySwitchWorksAndARefusalIsFixedLive) {
  NEED_GPU();
  NEED_WINDOW();
  WindowDriver window("dam-break-400 --backend gpu");
  window.expect("/rung", "single_block");
  work_the_switches(window);

  window.pick("Neighbour batch", "32");
  const Json held = window.expect("/stoppage/cuda_error", "cudaErrorLaunchOutOfResources");
  EXPECT_EQ(window.wait_frames(10)["step"], held["step"]);
  expect_tidy(window.status());
  window.screenshot("gpu-refusal");
  window.click("cap at 128");
  EXPECT_GT(window.expect("/stoppage", nullptr)["kernels"][0]["spill_store_bytes"], 0);
  EXPECT_GT(window.wait_for_motion()["step"], held["step"]);
  validate(window);
  window.screenshot("gpu-validation");

  window.press("space");
  window.type("Block size", "2048");
  window.expect("/stoppage/cuda_error", gpu::kBlockSizeError);
  window.click("use 512 threads");
  window.expect("/stoppage", nullptr);
  window.wait_for_motion();
  EXPECT_EQ(window.quit(), 0);
}

TEST(GpuWindow, ShowsAMillionParticles) {
  NEED_GPU();
  NEED_WINDOW();
  WindowDriver window("dam-break-3d --backend gpu --particles 1.1M --size 1600x900 --scale 1.25");
  const auto run_until = [&](double seconds) {
    window.wait_for("the wave",
                    [&](const Json& now) { return now["simulated_seconds"] > seconds; });
  };
  window.click("Skip the tour");
  window.click("Turn");
  window.type("Steps a frame", "6");
  run_until(0.2);
  window.pick("Neighbours", "grid");
  run_until(0.24);
  window.pick("Neighbours", "list");
  run_until(0.3);
  window.pick("Register cap", "32");
  run_until(0.34);
  window.pick("Register cap", "none");
  window.drag_view(1, 180, 0);
  run_until(0.47);
  window.screenshot("gpu-million");
  // A frame may hold any number of steps, so wait for one in which lists were built and used again.
  const Json times = window.wait_for("lists that last several steps", [](const Json& now) {
    const double builds = now.value("/times/build_packed_lists/calls_per_step"_json_pointer, 0.0);
    return builds > 0 && builds < 0.5;
  })["times"];
  EXPECT_EQ(times["forces_packed"]["calls_per_step"], 1);
  expect_tidy(window.status());

  window.pick("Memory", "zero-copy-output");
  window.expect("/transfer", "zero-copy");
  window.pick("Memory", "global");
  window.pick("Colour by", "block");
  window.expect("/legend", "Block");
  window.screenshot("gpu-blocks");
  // Interop must work where the card itself draws, and the host copy must take over elsewhere.
  const std::string renderer = window.status()["renderer"];
  window.expect("/transfer",
                renderer.starts_with(gpu::require_device().card.name) ? "interop" : "host copy");
  validate(window);
  window.screenshot("gpu-million-validation");
  window.press("space");
  window.click("Draw by interop");
  window.expect("/transfer", "host copy");
}

// It prints how long each change took, for docs/performance.md, and asserts nothing about that.
void change_everything(const std::string& scene) {
  WindowDriver window(scene);
  window.wait_frames(30);
  const std::vector<std::tuple<const char*, const char*, const char*, Json>> changes = {
      {"Register cap", "64", "/settings/max_registers", 64},
      {"Block size", "256", "/settings/block_size", 256},
      {"Neighbours", "grid", "/settings/neighbors", "grid"},
      {"Memory", "shared", "/settings/memory", "shared"},
      {"Memory", "zero-copy-output", "/settings/memory", "zero-copy-output"},
      {"Memory", "global", "/settings/memory", "global"},
      {"Neighbours", "list", "/settings/neighbors", "list"},
      {"Memory", "zero-copy", "/settings/memory", "zero-copy"},
      {"Memory", "texture", "/settings/memory", "texture"},
      {"Register cap", "24", "/settings/max_registers", 24},
      {"Neighbour batch", "16", "/settings/neighbor_batch", 16},
      {"Register cap", "128", "/settings/max_registers", 128}};
  for (const auto& [control, item, path, value] : changes) {
    window.pick(control, item);
    window.expect(path, value);
    window.wait_for_motion();
    const Json status = window.wait_frames(5);
    fmt::print("{}: {} {}: live after {:.2f} s, longest frame {:.0f} ms\n", scene, control, item,
               status["change_seconds"].get<double>(), status["longest_frame_ms"].get<double>());
    EXPECT_TRUE(status["notice"].is_null() && status["stoppage"].is_null());
  }
}

TEST(GpuWindow, TakesUpEveryChangeAtAnySize) {
  NEED_GPU();
  NEED_WINDOW();
  for (const char* scene : {"dam-break-400", "dam-break-3d", "dam-break-3d --particles 4M"})
    change_everything(scene);
}

TEST(GpuWindow, FallsBackToAHostCopy) {
  NEED_GPU();
  NEED_WINDOW();
  WindowDriver window("dam-break-400 --backend gpu --no-interop");
  window.expect("/transfer", "host copy");
  window.wait_for_motion();
  window.screenshot("gpu-host-copy");
}

}  // namespace
}  // namespace spillway::test
