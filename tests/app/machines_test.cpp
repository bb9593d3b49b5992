// Desktops, graphics drivers and tools as they differ from one machine to the next.
#include <thread>

#include "base/process.hpp"
#include "base/text.hpp"
#include "device/compile/kernel_files.hpp"
#include "tests/support/edits.hpp"

namespace spillway::test {
namespace {

// A private Wayland desktop with XWayland, and no monitor.
class Weston {
 public:
  Weston() {
    constexpr std::string_view kReady = "xserver listening on display ";
    for (const Stopwatch waiting; !has(server_.errors(), kReady);) {
      if (!server_.running() || waiting.seconds() > 40)
        throw std::runtime_error("Weston did not start: " + server_.errors());
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    x_display_ = leading_int(text_after(text_after(server_.errors(), kReady), ":"));
  }

  [[nodiscard]] std::vector<std::string> environment(bool with_xwayland) const {
    return {with_xwayland ? fmt::format("DISPLAY=:{}", x_display_) : "--unset=DISPLAY",
            "XDG_RUNTIME_DIR=" + folder_.path(), "XDG_CONFIG_HOME=" + folder_.path(),
            "WAYLAND_DISPLAY=desktop", kHideGpu};
  }

 private:
  Scratch folder_;
  // The first command makes the folder of X's sockets, which Weston does not.
  Process server_{{"sh", "-c",
                   "mkdir -p -m 1777 /tmp/.X11-unix; exec weston --backend=headless-backend.so "
                   "--xwayland --use-pixman --no-config --socket=desktop"},
                  {"XDG_RUNTIME_DIR=" + folder_.path()}};
  int x_display_ = 0;
};

Json doctors_check(const std::string& name, const std::vector<std::string>& environment) {
  const Json answer = run("doctor", 0, environment);
  for (const Json& check : answer["checks"]) {
    if (check["name"] == name) return check;
  }
  throw std::runtime_error("doctor has no check " + name);
}

#define NEED_WESTON()                                                                          \
  SPILLWAY_NEED(find_program("weston") && find_program("Xwayland"), "SPILLWAY_REQUIRE_WINDOW", \
                "Weston or XWayland is not installed")

TEST(Desktop, TheWindowOpensOnWaylandWithEitherMesa) {
  NEED_WESTON();
  const Weston weston;
  for (const auto& [flag, with_xwayland] :
       {std::pair("", true), std::pair("", false), std::pair("--software-gl", true)}) {
    Process window(
        spillway_command(fmt::format("dam-break-400 --frames 3 --screenshot a.png {}", flag)),
        weston.environment(with_xwayland));
    EXPECT_EQ(window.wait(), 0) << window.errors();
    EXPECT_FALSE(contains(window.errors(), "No window"));
    EXPECT_TRUE(window.folder().read("a.png").starts_with("\x89PNG"));
  }
}

TEST(Desktop, TheSystemsMesaComesFirstUnlessItIsBroken) {
  NEED_WESTON();
  const Weston weston;
  // Only the system's Mesa can draw on Wayland itself.
  EXPECT_TRUE(contains(doctors_check("window", weston.environment(false))["detail"], "on Wayland"));

  const Scratch broken;
  (void)broken.write("libEGL_mesa.so.0", "not a library");
  std::vector<std::string> environment = weston.environment(true);
  const Json with_the_systems = doctors_check("window", environment);
  environment.push_back("SPILLWAY_SYSTEM_MESA=" + broken.path());
  const Json with_spillways = doctors_check("window", environment);
  EXPECT_TRUE(contains(with_the_systems["detail"], "on X11"));
  EXPECT_TRUE(contains(with_spillways["detail"], "on X11"));
  EXPECT_NE(with_the_systems["detail"], with_spillways["detail"]);

  environment.front() = "--unset=DISPLAY";
  EXPECT_TRUE(contains(doctors_check("window", environment)["advice"], "XWayland"));
}

// Two versions of Mesa that use one shader cache at the same time can crash.
TEST(Render, SpillwaysOwnMesaDoesNotUseTheShaderCacheOfTheSystems) {
  const Scratch no_mesa;
  const Scratch broken;
  (void)broken.write("libEGL_mesa.so.0", "not a library");
  for (const auto& [flag, system_mesa] :
       {std::pair("--software-gl", no_mesa.path()), std::pair("", no_mesa.path()),
        std::pair("", broken.path())}) {
    const Scratch cache;
    run(fmt::format("render dam-break-400 --steps 1 --size 64x64 {}", flag), 0,
        {"--unset=DISPLAY", "--unset=WAYLAND_DISPLAY", "XDG_CACHE_HOME=" + cache.path(),
         "SPILLWAY_SYSTEM_MESA=" + system_mesa});
    EXPECT_FALSE(std::filesystem::exists(cache.path("mesa_shader_cache"))) << flag << system_mesa;
  }
}

TEST(Render, TakesTheBestEncoderThatFfmpegHas) {
  const Scratch folder;
  const auto render_with = [&](const std::string& encoders, int exit_code) {
    std::filesystem::permissions(folder.write("ffmpeg", fmt::format(R"(#!/bin/sh
for last; do [ "$before" = -c:v ] && codec=$last; before=$last; done
case $codec in {}) ;; *) echo "Unknown encoder '$codec'" >&2; exit 1 ;; esac
case $last in file:*) cat >/dev/null; printf %s "$codec" >"${{last#file:}}" ;; esac
)",
                                                                    encoders)),
                                 std::filesystem::perms::owner_all);
    return run(
        "render dam-break-400 --size 64x64 --steps 2 --force --output " + folder.path("a.mp4"),
        exit_code, {fmt::format("PATH={}:/usr/bin:/bin", folder.path())});
  };
  for (const auto& [encoders, best] :
       {std::pair("mpeg4|libopenh264|libx264", "libx264"),
        std::pair("mpeg4|libopenh264", "libopenh264"), std::pair("mpeg4", "mpeg4")}) {
    const Json answer = render_with(encoders, 0);
    EXPECT_EQ(answer["codec"], best);
    EXPECT_EQ(folder.read("a.mp4"), best);
    EXPECT_EQ(has(answer.dump(), "no H.264 encoder"), answer["codec"] == "mpeg4");
  }
  EXPECT_TRUE(contains(render_with("none", 2)["error"]["message"], "Unknown encoder 'mpeg4'"));
}

TEST(Inspect, FindsTheHeadersOfCublasAndTheProfiler) {
  const Scratch folder;
  for (const char* header : {"cublas_v2.h", "cublasLt.h", "cuda_profiler_api.h"}) {
    const std::string file = folder.write(
        "a.cu",
        fmt::format("#include <{}>\n__global__ void negate(float* p) {{ *p = -*p; }}\n", header));
    EXPECT_EQ(run("inspect " + file, 0)["kernels"].size(), 1U) << header;
  }
}

// The answer to an edit that matters only where `condition` holds.
Json try_conditional_edit(const std::string& condition, const std::string& statement,
                          const std::string& flags, int exit_code) {
  const Scratch folder;
  write_kernel_files(built_in_kernel_files(), folder.path());
  edit(folder.path("pair.cuh"), kContinuity,
       fmt::format("{}\n#if {}\n{}\n#endif\n", kContinuity, condition, statement));
  return run(fmt::format("try dam-break-400 --steps 300 --kernels {} {}", folder.path(), flags),
             exit_code);
}

TEST(Try, CompilesForTheGivenViscosityAndTilt) {
  EXPECT_EQ(try_conditional_edit("SPILLWAY_VISCOUS", "typo;", "--viscosity 0.01", 3)["verdict"],
            "does_not_compile");
  EXPECT_EQ(try_conditional_edit("SPILLWAY_TILTED_GRAVITY", "typo;", "--tilt=-10", 3)["verdict"],
            "does_not_compile");
}

TEST(GpuLabCommands, TheTrialRunsWithTheGivenViscosityAndTilt) {
  NEED_GPU();
  for (const auto& [condition, flags] : {std::pair("SPILLWAY_VISCOUS", "--viscosity 0.01"),
                                         std::pair("SPILLWAY_TILTED_GRAVITY", "--tilt=-10")}) {
    EXPECT_EQ(try_conditional_edit(condition, kContinuity, "", 0)["verdict"], "passed");
    EXPECT_EQ(try_conditional_edit(condition, "", flags, 0)["verdict"], "passed");
    EXPECT_EQ(try_conditional_edit(condition, kContinuity, flags, 1)["verdict"], "wrong");
  }
}

}  // namespace
}  // namespace spillway::test
