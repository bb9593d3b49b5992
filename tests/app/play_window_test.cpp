// Looking at the water and touching it, in the real window.
#include "tests/support/window_driver.hpp"

namespace spillway::test {
namespace {

std::string prefix_of(WindowDriver& window) {
  return window.status()["backend"].get<std::string>() + "-";
}

void take_the_tour(WindowDriver& window) {
  const Json first = window.expect("/tour", 1);
  EXPECT_EQ(first["scene"], first["backend"] == "gpu" ? "demo-3d" : "demo-2d");
  EXPECT_EQ(first["view"], "water");
  expect_tidy(window.wait_for("the wave", [](const Json& now) {
    return now["simulated_seconds"] > 1.5 && now["real_time"] > 0;
  }));
  window.screenshot(prefix_of(window) + "demo");
  fmt::print("The demo has {} particles, at {:.2f} times real time and {:.0f} frames a second\n",
             first["fluid_particles"].get<int>(), window.status()["real_time"].get<double>(),
             window.status()["frames_per_second"].get<double>());
  window.pick("Block size", "64");
  window.expect("/tour", 2);
  window.pick("Block size", "1024");
  window.expect("/settings/block_size", 1024);
  if (window.wait_frames(5)["tour"] == 2) window.pick("Neighbour batch", "32");
  const Json broken = window.expect("/tour", 3);
  window.screenshot(prefix_of(window) + "tour");
  window.click(
      broken[broken["backend"] == "gpu" ? "stoppage" : "prediction"]["fixes"].back()["label"]);
  window.expect("/tour", 4);
  window.click("Done");
  window.expect("/tour", 0);
}

void touch_everything(WindowDriver& window) {
  window.grab("Low in the tank", 0, -40);
  window.expect("/touching", "water");
  window.wait_frames(10);
  window.screenshot(prefix_of(window) + "hand", false);
  window.let_go();
  window.grab("Obstacle 1", -90, 0);
  window.wait_for("the obstacle to follow",
                  [](const Json& now) { return now["obstacles"][0][0] < -1; });
  window.let_go();
  window.press("c");
  window.wait_for("a refusal to save", [](const Json& now) { return now["notice"].is_object(); });
  window.click("Dismiss");

  window.click("Tilt, cut, more");
  window.grab("Viscosity", 10, 0);
  window.let_go();
  window.grab("Tilt", 25, 0);
  window.let_go();
  window.screenshot(prefix_of(window) + "menu", false);
  window.click("Copy as command");
  const Json tilted =
      window.wait_for("the tilt", [](const Json& now) { return now["tilt"][0] > 5; });
  EXPECT_TRUE(contains(tilted["command"], "--viscosity"));
  EXPECT_TRUE(window.wait_for_motion()["stoppage"].is_null());

  // The copied command opens the same.
  const std::string command = tilted["command"];
  const Json again = run(command.substr(command.find(' ')) + " --frames 2", 0,
                         {"--unset=DISPLAY", "--unset=WAYLAND_DISPLAY"})["window"];
  for (const char* key : {"command", "fluid_particles", "tilt", "settings"})
    EXPECT_EQ(again[key], tilted[key]);
  window.press("r");
  window.expect("/obstacles/0/0", 0);
  window.press("Down");
  window.expect("/tilt/0", 0);
}

void play_with_a_boat(WindowDriver& window) {
  const std::size_t afloat = window.status()["bodies"].size();
  EXPECT_GT(afloat, 0U);
  window.press("space");
  window.click("Drop");
  window.click("A boat");
  window.wait_for("the boat", [&](const Json& now) { return now["bodies"].size() == afloat + 1; });
  window.grab(fmt::format("Body {}", afloat + 1), 60, -30);
  window.press("space");
  const double start = window.status()["simulated_seconds"];
  const Json held = window.wait_for(
      "a second", [&](const Json& now) { return now["simulated_seconds"] > start + 1; });
  EXPECT_GT(held["bodies"][afloat][0], 0.3);
  EXPECT_GT(held["bodies"][afloat][2], 0) << "it must not have fallen";
  window.screenshot(prefix_of(window) + "boat", false);
  window.let_go();
  window.wait_for("the boat to fall",
                  [&](const Json& now) { return now["bodies"][afloat][2] < -0.2; });
  window.press("r");
  window.wait_for("the reset", [&](const Json& now) { return now["bodies"].size() == afloat; });
}

void see_every_view(WindowDriver& window) {
  window.wait_for("the wave", [](const Json& now) { return now["simulated_seconds"] > 1.2; });
  window.press("space");
  window.press("x");
  const std::string prefix = prefix_of(window) + window.status()["scene"].get<std::string>() + "-";
  window.screenshot(prefix + "water");
  for (const std::string view :
       {"speed", "pressure", "density", "block", "warp", "sm", "memory", "neighbours"}) {
    if (view == "sm" && window.status()["backend"] != "gpu") continue;
    window.press("k");
    window.expect("/view", view);
    window.expect("/waits_for_compiler", false);
    window.screenshot(prefix + view);
  }
  window.press("g");
  window.press("3");
  window.click("Low in the tank");
  const Json picked = window.wait_for(
      "a particle", [](const Json& now) { return now["picked"].is_object(); })["picked"];
  EXPECT_GT(picked["neighbors"], 5);
  EXPECT_GT(picked["tested_in_vain"], 0);
  window.screenshot(prefix + "picked");
  window.press("p");
  EXPECT_TRUE(window.expect("/view", "water")["notice"].is_null());
}

void slide_to_one_block(WindowDriver& window) {
  window.grab("##Size", -200, 0);
  window.let_go();
  const Json fewest = window.wait_for("few particles", [](const Json& now) {
    return now["fluid_particles"] < 500 && now["opening"] == false;
  });
  EXPECT_EQ(fewest["kernels"][fewest["kernels"].size() == 1 ? 0 : 1]["blocks"], 1);
}

TEST(Window, AWarningThatAppearsDoesNotEndADrag) {
  NEED_WINDOW();
  WindowDriver window("demo-3d --backend cpu --particles 3000");
  window.press("space");
  window.grab("##Size", -140, 0);
  window.wait_for("the warning about a thin obstacle", [](const Json& now) {
    return now["fluid_particles"] < 500 && now["controls"].contains("Next warnings");
  });
  window.drag_on(30, 0);
  window.wait_for("more particles", [](const Json& now) { return now["fluid_particles"] > 500; });
}

TEST(Window, ANewcomerTakesTheTourAndTouchesTheWater) {
  NEED_WINDOW();
  WindowDriver window("--backend cpu --arch sm_90");
  take_the_tour(window);
  touch_everything(window);
  play_with_a_boat(window);
  see_every_view(window);
  EXPECT_EQ(window.quit(), 0);
}

TEST(GpuWindow, ANewcomerTakesTheTourAndTouchesTheWater) {
  NEED_GPU();
  NEED_WINDOW();
  WindowDriver window("--backend gpu");
  take_the_tour(window);
  window.pick("Block size", "auto");
  window.pick("Register cap", "none");
  window.expect("/compiling", false);
  touch_everything(window);
  play_with_a_boat(window);
  see_every_view(window);
  window.press("space");
  slide_to_one_block(window);
  EXPECT_TRUE(window.wait_for_motion()["stoppage"].is_null());
  EXPECT_EQ(window.quit(), 0);
}

TEST(Window, QuitsCleanlyInTheMiddleOfACompile) {
  NEED_WINDOW();
  WindowDriver window("dam-break-400 --backend cpu --view speed");
  window.press("Right", false);  // a tilt takes other kernels
  window.expect("/compiling", true);
  EXPECT_EQ(window.quit(), 0);
}

TEST(Window, RemembersItsLayoutAndSparesADamagedFile) {
  NEED_WINDOW();
  const Scratch config;
  {
    WindowDriver window("demo-2d --backend cpu --particles 600", &config);
    window.grab("Left edge", 40, 0);
    window.let_go();
    window.press("p");
    window.press("b");
    window.resize(1400, 800);
    slide_to_one_block(window);
    expect_tidy(window.status(), 3);
    window.screenshot("cpu-projector");
    EXPECT_EQ(window.quit(), 0);
  }
  {
    WindowDriver window("dam-break-400 --backend cpu", &config);
    EXPECT_EQ(window.expect("/panels/View/2", 1400)["tour"], 0);
    window.press("b");
    EXPECT_EQ(window.expect("/panels/Water/2", 330)["view"], "speed");
  }
  (void)config.write("spillway/window.json", R"({"lab": 3})");
  WindowDriver window("dam-break-400 --backend cpu", &config);
  EXPECT_EQ(window.quit(), 0);
  EXPECT_EQ(config.read("spillway/window.json"), R"({"lab": 3})");
}

// The first changes fill caches. After those, the heap may not keep 10 kB a change. What is
// resident also holds what the allocator and the driver have set aside, so it is allowed more.
void change_scenes(const std::string& backend, int changes) {
  WindowDriver window("demo-2d --backend " + backend);
  window.press("space");
  const auto change = [&](int count) {
    for (int k = 0; k < count; ++k) {
      const int opened = window.status()["scenes_opened"];
      window.press(k % 2 == 0 ? "bracketleft" : "bracketright", false);
      window.expect("/scenes_opened", opened + 1);
      if (k % 10 == 0) window.resize(900 + k % 20 * 30, 600 + k % 7);
    }
    window.resize(900, 600);
    window.wait_frames(3);
    return window.wait_for("the memory",
                           [](const Json& now) { return now["gpu_used_bytes"].is_number(); });
  };
  const Json before = change(20);
  const Json after = change(changes);
  for (const auto& [key, most] : {std::pair("heap_bytes", 1e4 * changes),
                                  {"resident_bytes", 40e6},
                                  {"gpu_used_bytes", 40e6}}) {
    const double grown = after[key].get<double>() - before[key].get<double>();
    fmt::print("After {} scene changes, {} has grown by {:.2f} MB\n", changes, key, grown / 1e6);
    EXPECT_LT(grown, most) << key;
  }
}

TEST(Window, SceneChangesAndResizingLeakNothing) {
  NEED_WINDOW();
  change_scenes("cpu", 200);
}

TEST(GpuAlone, SceneChangesAndResizingLeakNothing) {
  NEED_GPU();
  NEED_WINDOW();
  change_scenes("gpu", 200);
}

}  // namespace
}  // namespace spillway::test
