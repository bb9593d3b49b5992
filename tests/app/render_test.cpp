
#include "base/process.hpp"
#include "base/text.hpp"
#include "tests/support/command.hpp"

namespace spillway::test {
namespace {

constexpr const char* kClip = "render dam-break-400 --size 161x91 --until 0.2 --fps 20 --output ";

std::string fake_ffmpeg(const Scratch& folder, const std::string& script) {
  std::filesystem::permissions(folder.write("ffmpeg", "#!/bin/sh\n" + script),
                               std::filesystem::perms::owner_all);
  return fmt::format("PATH={}:/usr/bin:/bin", folder.path());
}

TEST(Render, SavesPicturesWithNoDisplayAndKeepsEarlierOnes) {
  const Scratch folder;
  const std::vector<std::string> headless = {"--unset=DISPLAY", "--unset=WAYLAND_DISPLAY"};
  EXPECT_EQ(run(kClip + folder.path("frames"), 0, headless)["frames"], 5);
  const std::string last = folder.read("frames/frame_00004.png");
  EXPECT_TRUE(last.starts_with("\x89PNG"));
  EXPECT_NE(folder.read("frames/frame_00000.png"), last);
  EXPECT_EQ(run(kClip + folder.path("one.png"), 0, headless)["frames"], 1);
  EXPECT_EQ(folder.read("one.png"), last);

  for (const char* name : {"frames", "one.png"})
    EXPECT_TRUE(contains(run(kClip + folder.path(name), 2)["error"]["message"], "--force"));
  run(kClip + folder.path("frames") +
          " --force --fps 5 --view neighbours --tilt=-20 --supersample 2",
      0);
  EXPECT_NE(folder.read("frames/frame_00001.png"), "");
  EXPECT_EQ(folder.read("frames/frame_00002.png"), "");
}

TEST(Render, RefusesBadInputByName) {
  for (const auto& [flags, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--output a.avi", ".mp4"},
           {"--view watr", "water"},
           {"--cut w=0.5", "--cut"},
           {"--cut y=2", "--cut"},
           {"--camera 1,2", "--camera"},
           {"--tilt 50", "--tilt"},
           {"--tilt 5,5", "--tilt"},
           {"--viscosity nan", "--viscosity"},
           {"--fps nan", "--fps"},
           {"--speed 0", "--speed"},
           {"--size 10x10", "--size"},
           {"--size 8000x100 --supersample 2", "8192"},
           {"--output /no/such/a.png", "Cannot write"}}) {
    EXPECT_TRUE(contains(run("render dam-break-400 " + flags, 2)["error"]["message"], cause));
  }
  run("render dam-break-400 --view sm", 4, {kHideGpu});
}

TEST(Render, WithOpenGl33ThereAreStillParticles) {
  const std::vector<std::string> old = {"--unset=DISPLAY", "--unset=WAYLAND_DISPLAY",
                                        "MESA_GL_VERSION_OVERRIDE=3.3"};
  EXPECT_TRUE(contains(
      run("render dam-break-400 --steps 1 --software-gl", 4, old)["error"]["message"], "4.4"));
  run("render drop --particles 500 --steps 1 --software-gl --view speed", 0, old);
  EXPECT_EQ(run("dam-break-400 --frames 2 --software-gl", 0, old)["window"]["view"], "speed");
}

TEST(Render, HandsFfmpegAnyNameUntouchedAndLosesNothingIfItFails) {
  const Scratch folder;
  const std::string name = "-a: $(b); c.mp4";
  const std::string clip = fmt::format("{}'{}' --force", kClip, folder.path(name));
  run(clip, 0, {fake_ffmpeg(folder, R"(for last; do :; done; wc -c > "${last#file:}")")});
  EXPECT_EQ(leading_int(folder.read(name)), 5 * 161 * 91 * 3);

  const Json failed = run(
      clip, 2,
      {fake_ffmpeg(folder,
                   R"(for last; do :; done; : > "${last#file:}"; echo No encoder >&2; exit 1)")});
  EXPECT_TRUE(contains(failed["error"]["message"], "No encoder"));
  EXPECT_EQ(leading_int(folder.read(name)), 5 * 161 * 91 * 3);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
  EXPECT_TRUE(contains(run(clip, 2, {"PATH=/nowhere"})["error"]["message"], "needs ffmpeg"));
}

TEST(Render, MakesVideosThatFfmpegReadsBack) {
  SPILLWAY_NEED(find_program("ffmpeg"), "SPILLWAY_REQUIRE_FFMPEG", "ffmpeg is not installed");
  const Scratch folder;
  for (const auto& [name, pixels] : {std::pair("a.gif", 161 * 91), std::pair("a.mp4", 162 * 92)}) {
    run(kClip + folder.path(name), 0);
    Process reader({"ffmpeg", "-loglevel", "error", "-i", folder.path(name), "-f", "rawvideo",
                    "-pix_fmt", "rgb24", "-"});
    ASSERT_EQ(reader.wait(), 0) << reader.errors();
    EXPECT_EQ(std::ssize(reader.output()), 5 * 3 * pixels);
  }
}

}  // namespace
}  // namespace spillway::test
