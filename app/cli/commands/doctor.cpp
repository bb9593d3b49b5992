// `spillway doctor`: tries each thing that Spillway needs, rather than looking for its files.
#include <array>
#include <cstdlib>

#include "app/cli/commands/commands.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "device/compile/toolkit.hpp"
#include "device/inspect/listing.hpp"
#include "device/runtime/device.hpp"
#include "device/runtime/versions.hpp"
#include "render/surface.hpp"
#include "sim/cpu/cpu_solver.hpp"
#include "sim/host_memory.hpp"
#include "sim/measure/step_check.hpp"

namespace spillway::app {
namespace {

struct DoctorOptions {};

void require_correct_step(Backend backend) {
  const auto solver = make_solver(make_model(load_scene("dam-break-400")), backend, {});
  require(solver->advance({.step = 10}));
  if (!all_passed(check_next_step(*solver).checks)) {
    throw Error({Cause::kCheckFailed, "A step disagrees with the reference."});
  }
}

std::string try_cpu() {
  require_correct_step(Backend::kCpu);
  return fmt::format("{} threads, {}, {} of memory free; a step agrees with the reference",
                     cpu::thread_count(), cpu::supported_pair_loops().front().instruction_set,
                     format_bytes(available_host_bytes()));
}

std::string try_compiler() {
  const gpu::Card& card = gpu::default_card();
  const double seconds = gpu::request_program({.arch = card.arch}).get()->compile_seconds;
  return fmt::format("{} compiled the kernels for {} in {:.1f} s", gpu::compiler_version(),
                     card.arch_name(), seconds);
}

std::string try_nvdisasm() {
  const auto program = gpu::request_program({.arch = gpu::default_card().arch}).get();
  const gpu::Listing listing = gpu::make_listing(*program, program->kernels.front());
  return fmt::format("{} read {} instructions", gpu::require_tool("nvdisasm").string(),
                     listing.total.instructions);
}

std::string try_nvcc() {
  const std::filesystem::path nvcc = gpu::require_tool("nvcc");
  const TemporaryFolder folder;
  write_file(folder / "host.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n");
  std::vector<std::string> words = gpu::nvcc_words();
  words.insert(words.end(), {folder / "host.cu", "-o", folder / "host"});
  if (const Finished link = run_program(words, 120); link.exit_code != 0)
    throw Error({Cause::kGpuRefused, std::string(trimmed(link.output + link.errors))});
  return fmt::format("{} ({}) compiled host code",
                     gpu::compile_file(folder / "host.cu", gpu::default_card().arch, {}).compiler,
                     nvcc.string());
}

std::string try_gpu() {
  const gpu::Device& device = gpu::require_device();
  require_correct_step(Backend::kGpu);
  return fmt::format("{} ({}, {} SMs, {}), driver {}, {}; a step agrees with the reference",
                     device.card.name, device.card.arch_name(), device.card.sm_count,
                     format_bytes(static_cast<double>(device.memory_bytes)), device.driver,
                     device.has_watchdog ? "with a display watchdog" : "no watchdog");
}

std::string try_virtual_gpu() {
  require_correct_step(Backend::kVirtual);
  return fmt::format("{} built the kernels; a step agrees with the reference",
                     gpu::require_tool("clang++-22").string());
}

std::string try_window() {
  const auto surface = render::open_window({640, 360}, false);
  return render::describe(*surface);
}

std::string try_offscreen() {
  const auto surface = render::open_offscreen({64, 64});
  return render::describe(*surface);
}

const char* window_advice() {
  if (std::getenv("DISPLAY") != nullptr)
    return "Check that DISPLAY names a running X server, and try --software-gl.";
  if (std::getenv("WAYLAND_DISPLAY") != nullptr)
    return "On Wayland, install your system's Mesa with EGL, or turn on XWayland.";
  return "Start Spillway on a desktop, or over 'ssh -X'. Without a display it saves a picture.";
}

struct Need {
  const char* name;
  std::string (*attempt)();
  std::string advice;
};

void run_doctor(const DoctorOptions& /*options*/, Report& report) {
  const std::array<Need, 8> needs = {{
      {"cpu", try_cpu, "Please report this, with the output of 'spillway validate dam-break-400'."},
      {"compiler", try_compiler,
       "NVRTC and its builtins library come with every kind of install. Install Spillway again."},
      {"gpu", try_gpu,
       fmt::format("Everything but GPU timings works without one. This build has {}, for cards "
                   "from sm_{} on with NVIDIA's driver {} or newer.",
                   gpu::cuda_name(), gpu::kOldestCompilableArch, gpu::kOldestDriver)},
      {"window", try_window, window_advice()},
      {"off screen", try_offscreen, "Only pictures made without a display need this."},
      {"nvdisasm", try_nvdisasm,
       fmt::format("Only 'disassemble' and the lab's Code tab need this. {}",
                   gpu::how_to_get_tools())},
      {"nvcc", try_nvcc,
       fmt::format("The lessons, 'exec', and 'inspect' for files with host code need nvcc and a "
                   "C++ compiler. {}",
                   gpu::how_to_get_tools())},
      {"virtual", try_virtual_gpu,
       fmt::format("The virtual GPU needs clang 22. {}", gpu::how_to_get_tools())},
  }};
  report["default_backend"] = name(default_backend());
  report["cuda"] = gpu::cuda_name();
  report["checks"] = Json::array();
  for (const Need& need : needs) {
    Json row = {{"name", need.name}, {"ok", true}};
    try {
      const std::string found = need.attempt();
      row["detail"] = found;
      report.say("{:<11}ok       {}", need.name, found);
    } catch (const std::runtime_error& error) {
      row.update({{"ok", false}, {"detail", error.what()}, {"advice", need.advice}});
      // The advice names the command that installs a tool, so it need not be said twice.
      const std::string_view cause = error.what();
      report.say("{:<11}missing  {}\n{:<20}{}", need.name,
                 cause.substr(0, cause.find(gpu::how_to_get_tools())), "", need.advice);
    }
    report["checks"].push_back(row);
  }
  report.say("\nWith no --backend, simulations run on the {}.",
             default_backend() == Backend::kGpu ? "GPU" : "CPU");
}

}  // namespace

Command doctor_command() {
  return make_command<DoctorOptions>({
      .name = "doctor",
      .summary = "What this machine has, and what is missing",
      .examples = {"doctor --json"},
      .add_flags = [](CLI::App&, DoctorOptions&) {},
      .run = run_doctor,
  });
}

}  // namespace spillway::app
