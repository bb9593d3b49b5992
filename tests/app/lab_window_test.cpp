// The lab in the real window. Each part is worked the same way with a GPU and without.
#include "base/text.hpp"
#include "device/faults.hpp"
#include "device/runtime/device.hpp"
#include "tests/support/edits.hpp"
#include "tests/support/window_driver.hpp"

namespace spillway::test {
namespace {

constexpr std::size_t kLabPanels = 5;

bool on_gpu(WindowDriver& window) { return window.status()["backend"] == "gpu"; }

void open_tab(WindowDriver& window, const std::string& title) {
  window.click(title);
  window.expect("/lab/tab", title);
}

void look(WindowDriver& window, const std::string& name) {
  expect_tidy(window.status(), kLabPanels);
  window.screenshot((on_gpu(window) ? "gpu-lab-" : "cpu-lab-") + name);
}

Json wait_for_fact(WindowDriver& window, const std::string& fact, double more_than = 0) {
  return window.wait_for(fact, [&](const Json& now) {
    return now["lab"].contains(fact) && now["lab"][fact] > more_than;
  })["lab"];
}

void explore_occupancy(WindowDriver& window) {
  open_tab(window, "Occupancy");
  if (on_gpu(window)) {
    window.click("Time the curves");
    wait_for_fact(window, "timed_points", 15);
    window.expect("/lab/waiting", 0);
  }
  window.expect("/lab/picture", "full");
  look(window, "occupancy");
  window.pick("What if", "sm_10 GeForce 8800 GTX (G80)");
  window.pick("Threads", "256");
  window.pick("Shared bytes", "0");
  window.pick("Registers", "10");
  window.expect("/lab/blocks_per_sm", 3);
  window.type("Registers", "11");
  window.expect("/lab/blocks_per_sm", 2);
  window.expect("/lab/picture", "full");
  look(window, "g80");
}

void sweep_and_compare(WindowDriver& window) {
  open_tab(window, "Sweep map");
  window.click("Sweep");
  wait_for_fact(window, "cells", 30);
  EXPECT_GT(window.expect("/lab/cells", 90)["lab"]["refused"], 0);
  window.click("Pin as A");
  window.click("Cell 256 x 40");
  EXPECT_EQ(window.expect("/settings/max_registers", 40)["settings"]["block_size"], 256);
  window.click("Compare");
  window.wait_for("the comparison", [](const Json& now) {
    return now["lab"].contains("comparison") && now["lab"]["waiting"] == 0;
  });
  EXPECT_TRUE(contains(window.status()["lab"]["comparison"],
                       on_gpu(window) ? "times as long" : "(counted)"));
  window.click("Export CSV");
  EXPECT_GE(lines_of(window.folder().read("spillway-sweep.csv")).size(), 91U);
  look(window, "sweep");
}

// After sweep_and_compare(), which leaves A uncapped and B spilling.
void read_the_code(WindowDriver& window) {
  open_tab(window, "Code");
  const Json first = wait_for_fact(window, "local_accesses");
  EXPECT_TRUE(contains(first["command"], "-maxrregcount=40"));
  window.click("Next spill");
  const Json spill = window.status()["lab"];
  EXPECT_NE(spill["selected"], first["selected"]);
  EXPECT_GT(spill["linked_sass"], 0);

  const Json controls = window.status()["controls"];
  std::string line;
  for (const auto& [name, rect] : controls.items()) {
    if (has(name, ".cu") && name != spill["selected"].get<std::string>()) line = name;
  }
  window.click(line);
  EXPECT_GT(window.expect("/lab/selected", line)["lab"]["linked_ptx"], 0);
  window.click("Copy nvcc command");
  look(window, "code");
  window.click("Diff with A");
  EXPECT_TRUE(contains(window.wait_for("the diff",
                                       [](const Json& now) {
                                         return now["lab"].contains("changes");
                                       })["lab"]["changes"],
                       "STL +"));
  look(window, "diff");
}

void cap_three_ways(WindowDriver& window) {
  open_tab(window, "Caps");
  window.expect("/lab/winner", "maxrregcount");
  window.click("Debug (-G)");
  window.expect("/settings/debug", true);
  window.wait_for_motion();
  window.click("Debug (-G)");
  for (const char* way : {"maxnreg", "launch-bounds"}) {
    window.pick("Cap with", way);
    window.expect("/lab/winner", way);
    window.wait_for_motion();
  }
  window.pick("##cap sm_75", "64");
  window.expect("/lab/cards", 4);
  EXPECT_EQ(window.expect("/lab/registers sm_75", 64)["lab"]["registers sm_90"], 40);
  look(window, "caps");
}

void inspect_a_file(WindowDriver& window) {
  copy_samples(window.folder());
  open_tab(window, "Your kernel");
  window.type("File", "whole_program.cu");
  EXPECT_TRUE(contains(window.expect("/lab/kernels", 4)["lab"]["advice"], "optimised_away"));
  look(window, "own-kernel");
  window.click("Paste a ptxas -v log");  // the clipboard holds the nvcc command
  EXPECT_TRUE(contains(
      window.wait_for("an error",
                      [](const Json& now) { return now["lab"].contains("error"); })["lab"]["error"],
      "has no line like"));
  open_tab(window, "Code");
  window.pick("Kernel", "never_stored(float const*)");
  window.wait_for("its code",
                  [](const Json& now) { return now["lab"].value("instructions", 99) < 5; });
}

// Returns the status once the save has been judged.
Json save(WindowDriver& window, const std::function<void(const std::string&)>& change) {
  const Json saves = window.status()["saves"];
  change(window.folder().path("my-kernels"));
  return window.wait_for("the verdict", [&](const Json& now) {
    return now["saves"] > saves && now["compiling"] == false;
  });
}

// Of the state that the solver holds at this moment.
std::size_t state_hash(WindowDriver& window) {
  const Json saved = window.status()["checkpoint"];
  window.press("c");
  const std::string name = window.wait_for(
      "a checkpoint", [&](const Json& now) { return now["checkpoint"] != saved; })["checkpoint"];
  return std::hash<std::string>()(window.folder().read(name));
}

// The water is paused meanwhile, so that any change to it would show.
void break_and_mend(WindowDriver& window, const Edit& edit, const char* verdict,
                    const std::string& picture) {
  SCOPED_TRACE(picture);
  const Json before = window.status();
  const std::size_t hash = state_hash(window);
  const Json after = save(window, [&](const auto& folder) { edit.make_in(folder); });
  EXPECT_EQ(after["verdict"], verdict);
  EXPECT_EQ(after["settings"]["edited_kernels"], false);
  EXPECT_TRUE(contains(after["notice"]["message"], "Your edit"));
  EXPECT_EQ(after["step"], before["step"]);
  EXPECT_EQ(state_hash(window), hash);
  look(window, picture);

  window.press("space");
  EXPECT_TRUE(window.wait_for_motion()["stoppage"].is_null());
  window.press("space");
  window.expect("/paused", true);
  EXPECT_TRUE(save(window, [&](const auto& folder) { edit.undo_in(folder); })["notice"].is_null());
}

void start_editing(WindowDriver& window) {
  window.click("Replay");
  window.wait_for("some motion", [](const Json& now) { return now["step"] > 100; });
  window.press("space");
  window.expect("/paused", true);
  open_tab(window, "Edit");
  window.click("Watch it");
  window.expect("/lab/running", "the built-in kernels");
}

TEST(LabWindow, EveryPartWorksWithNoGpu) {
  NEED_WINDOW();
  WindowDriver window("dam-break-400 --backend cpu --arch sm_90 --neighbors list");
  EXPECT_TRUE(window.status()["lab"].is_null());
  window.screenshot("cpu-first-screen");
  window.pick("Steps a frame", "1");
  window.press("p");  // particles are quicker to draw
  window.click("Open the lab");
  open_tab(window, "Timeline");
  window.click("Record");
  const Json recorded = wait_for_fact(window, "waves");
  EXPECT_GT(recorded["idle_sms"], 100);
  EXPECT_FALSE(recorded.contains("timer_tick_us"));
  look(window, "timeline");
  explore_occupancy(window);
  sweep_and_compare(window);
  read_the_code(window);
  cap_three_ways(window);
  inspect_a_file(window);

  open_tab(window, "Faults");
  window.click("unchecked-launch");
  window.expect("/lab/provoked", "unchecked-launch");
  look(window, "faults");
  window.click("Close the lab");
  expect_tidy(window.expect("/lab", nullptr));
  EXPECT_EQ(window.quit(), 0);
}

TEST(LabWindow, EditsHaveTheirTrialWithNoGpu) {
  NEED_WINDOW();
  WindowDriver window("dam-break-400 --backend cpu --lab --view speed");
  start_editing(window);
  break_and_mend(window, kTypo, "does_not_compile", "typo");
  const Edit no_barrier = {"single_block.cu", "__syncthreads();  // wall pressures", "// barrier:"};
  EXPECT_EQ(save(window, [&](const auto& folder) { no_barrier.make_in(folder); })["verdict"],
            "wrong");
  EXPECT_TRUE(contains(window.status()["notice"]["message"], "'race'"));
  EXPECT_TRUE(contains(window.status()["lab"]["finding"], ".cu"));
  look(window, "race");
  const Json mended = save(window, [&](const auto& folder) {
    no_barrier.undo_in(folder);
    kHarmless.make_in(folder);
  });
  EXPECT_EQ(mended["verdict"], "passed");
  window.expect("/lab/running", "your edit of pair.cuh");
}

// The window must have the grid rung, with global memory.
void read_the_heat_map(WindowDriver& window) {
  open_tab(window, "Heat map");
  const Json instructions = wait_for_fact(window, "total");
  EXPECT_TRUE(contains(instructions["hottest"], ".cuh:"));
  look(window, "heat-map");
  window.click("Hot line 9");
  EXPECT_NE(window.status()["lab"]["selected"], instructions["selected"]);
  window.pick("Counter", "Global sectors");
  EXPECT_TRUE(contains(window.expect("/lab/counter", "Global sectors")["lab"]["hottest"],
                       "neighbors.cuh:"));
  look(window, "heat-map-sectors");
  window.pick("Counter", "Bytes over the bus");
  window.expect("/lab/total", 0);
  window.pick("Memory", "zero-copy");
  wait_for_fact(window, "total");
}

void follow_a_warp(WindowDriver& window) {
  open_tab(window, "Warp");
  const Json start = window.expect("/lab/traced", "forces_grid");
  EXPECT_EQ(start["paused"], true);
  EXPECT_EQ(start["lab"]["active_lanes"], 32);
  EXPECT_EQ(start["lab"]["own_particles"], 32);
  EXPECT_EQ(start["lab"]["array"], "particles.position");
  EXPECT_EQ(start["lab"]["sectors"], 16);
  window.click("Next line");
  EXPECT_GT(window.status()["lab"]["stop"], start["lab"]["stop"]);
  window.click("Next divergence");
  EXPECT_LT(window.status()["lab"]["active_lanes"], 32);

  window.type("Block", "2");
  window.expect("/lab/block", 2);
  window.click("##Position");
  window.click("Next divergence");
  window.click("Next access");
  look(window, "warp");

  window.pick("Memory", "shared");
  window.expect("/lab/traced", "forces_grid_tiles");
  window.click("##Position");
  for (int k = 0; k < 30 && !window.status()["lab"].contains("wavefronts"); ++k)
    window.click("Next access");
  EXPECT_GT(window.status()["lab"]["wavefronts"], 0);
  look(window, "warp-banks");
  window.click("Low in the tank");
  window.wait_for("another warp", [](const Json& now) { return now["lab"]["block"] != 2; });
  open_tab(window, "Occupancy");
  window.wait_for_motion();
}

TEST(LabWindow, ShowsTheHeatMapAndAWarpWithNoGpu) {
  NEED_WINDOW();
  WindowDriver window(
      "dam-break-400 --backend cpu --arch sm_90 --particles 1600 --neighbors grid --view speed");
  window.click("Replay");
  window.wait_for("the wave", [](const Json& now) { return now["simulated_seconds"] > 0.2; });
  window.pick("Steps a frame", "1");
  window.click("Turn");
  window.click("Heat map");
  window.expect("/lab/tab", "Heat map");
  read_the_heat_map(window);
  window.pick("Memory", "global");
  follow_a_warp(window);
  EXPECT_EQ(window.quit(), 0);
}

TEST(GpuWindow, ShowsTheHeatMapAndAWarpOfASmallCopy) {
  NEED_GPU();
  NEED_WINDOW();
  WindowDriver window("dam-break-3d --backend gpu --particles 2M --neighbors grid --lab");
  window.click("Replay");
  window.wait_for("the wave", [](const Json& now) { return now["simulated_seconds"] > 0.05; });
  window.pick("Steps a frame", "1");
  read_the_heat_map(window);
  EXPECT_LT(window.status()["counts"]["fluid_particles"], 50'000);
  window.pick("Memory", "global");
  follow_a_warp(window);
  EXPECT_EQ(window.quit(), 0);
}

TEST(GpuWindow, EveryPartOfTheLabWorks) {
  NEED_GPU();
  NEED_WINDOW();
  WindowDriver window("dam-break-3d --backend gpu --particles 250k");
  window.click("Replay");
  window.wait_for("the wave", [](const Json& now) { return now["simulated_seconds"] > 0.3; });
  window.pick("Steps a frame", "1");
  window.click("Open the lab");
  open_tab(window, "Timeline");
  window.click("Record");
  EXPECT_EQ(wait_for_fact(window, "waves", 1)["idle_sms"], 0);
  look(window, "timeline");
  explore_occupancy(window);
  sweep_and_compare(window);
  read_the_code(window);
  cap_three_ways(window);
  inspect_a_file(window);
  EXPECT_EQ(window.quit(), 0);
}

TEST(GpuWindow, ShowsOneBlockAndSurvivesTheGallery) {
  NEED_GPU();
  NEED_WINDOW();
  WindowDriver window("dam-break-400 --backend gpu");
  window.screenshot("gpu-first-screen");
  window.press("l");
  open_tab(window, "Timeline");
  window.click("Record");
  EXPECT_EQ(wait_for_fact(window, "waves")["idle_sms"], gpu::default_card().sm_count - 1);
  look(window, "one-block");
  open_tab(window, "Faults");
  for (const gpu::Fault& fault : gpu::known_faults()) {
    const bool spares_the_window = has(window.status()["renderer"].get<std::string>(), "NVIDIA") &&
                                   gpu::default_card().fault_stops_graphics();
    if (fault.ruins_the_process && !spares_the_window) continue;
    const std::string name(fault.name);
    window.click(name);
    if (fault.ruins_the_process) {
      EXPECT_TRUE(contains(window.status()["lab"]["excuse"], "--software-gl"));
    } else {
      window.expect("/lab/provoked", name);
    }
    look(window, name);
  }
  EXPECT_TRUE(window.wait_for_motion()["stoppage"].is_null());
}

TEST(GpuWindow, SurvivesBrokenEdits) {
  NEED_GPU();
  NEED_WINDOW();
  WindowDriver window("dam-break-400 --backend gpu --neighbors list --lab");
  start_editing(window);
  break_and_mend(window, kTypo, "does_not_compile", "typo");
  break_and_mend(window, kWrongSign, "wrong", "wrong");
  break_and_mend(window, kJustOutOfBounds, "out_of_bounds", "stray");
  ASSERT_FALSE(HasFailure()) << "without the checks, the next edit would fault";
  break_and_mend(window, kFarOutOfBounds, "out_of_bounds", "far");

  window.press("space");
  EXPECT_EQ(save(window, [](const auto& folder) { kHarmless.make_in(folder); })["verdict"],
            "passed");
  window.expect("/lab/running", "your edit of pair.cuh");
  window.wait_for_motion();
  look(window, "edited");
  fmt::print("The edit was live after {:.2f} s\n", window.status()["change_seconds"].get<double>());
  window.pick("Register cap", "64");
  EXPECT_EQ(window.expect("/settings/max_registers", 64)["settings"]["edited_kernels"], true);
  fmt::print("A cap on it was live after {:.2f} s\n",
             window.status()["change_seconds"].get<double>());

  window.click("Reset");
  window.press("space");
  save(window, [](const auto& folder) { kWrongSign.make_in(folder); });
  window.click("Run it anyway");
  window.wait_for("the wrong kernel", [](const Json& now) {
    return now["compiling"] == false && now["notice"].is_null();
  });
  window.press("space");
  window.wait_for("its end", [](const Json& now) { return now["stoppage"].is_object(); });
}

TEST(GpuFault, TheWindowRestartsFromItsSnapshotWhenTheContextIsLost) {
  NEED_GPU();
  NEED_WINDOW();
  WindowDriver window("dam-break-400 --backend gpu --neighbors list --lab --software-gl");
  ASSERT_TRUE(contains(window.status()["renderer"], "llvmpipe"));
  open_tab(window, "Faults");
  window.click("illegal-address");
  window.expect("/lab/provoked", "illegal-address");
  EXPECT_TRUE(window.wait_for_motion()["stoppage"].is_null());
  look(window, "illegal-address-provoked");

  start_editing(window);
  const int held = window.status()["step"];
  // It waits until the trial is over.
  const std::string bomb = fmt::format(
      "world.spare.rates[index + (world.clock->step > {} ? 2'000'000'000L : 0)] = "
      "rates(world);",
      held + 1000);
  EXPECT_EQ(save(window,
                 [&](const std::string& folder) {
                   edit(folder + "/pair.cuh", kWriteRates, bomb);
                 })["verdict"],
            "passed");
  window.press("space");

  const Json restarted = window.expect("/notice/cuda_error", "cudaErrorIllegalAddress");
  EXPECT_TRUE(contains(restarted["notice"]["message"], "last snapshot"));
  EXPECT_GE(restarted["step"], held);
  EXPECT_EQ(restarted["settings"]["edited_kernels"], false);
  EXPECT_EQ(restarted["rung"], "list");
  window.wait_for("the water to go on", [&](const Json& now) { return now["step"] > held + 2000; });
  look(window, "restarted");
  EXPECT_EQ(window.quit(), 0);
}

}  // namespace
}  // namespace spillway::test
