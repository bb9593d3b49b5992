#include "app/cli/backend_options.hpp"

#include "device/runtime/device.hpp"

namespace spillway::app {
namespace {

constexpr const char* kVirtualGpuGroup = "The virtual GPU (each of these selects it)";

// Null if none is given.
const char* first_virtual_gpu_flag(const BackendOptions& options) {
  if (!options.arch.empty()) return "--arch";
  if (options.seed != 0) return "--seed";
  if (options.no_checks) return "--no-checks";
  return options.lines ? "--lines" : nullptr;
}

}  // namespace

void add_backend_flag(CLI::App& app, BackendOptions& options) {
  app.add_option("--backend", options.name,
                 "gpu, virtual, cpu or reference [the GPU if there is one]")
      ->type_name("NAME");
}

void add_gpu_backend_flag(CLI::App& app, BackendOptions& options, const char* usual) {
  app.add_option("--backend", options.name, fmt::format("gpu or virtual [{}]", usual))
      ->type_name("NAME")
      ->check(CLI::IsMember({"gpu", "virtual"}).description(""));
}

void add_virtual_gpu_flags(CLI::App& app, BackendOptions& options) {
  app.add_option("--arch", options.arch, "The card to behave as [this machine's, else sm_90]")
      ->type_name("sm_NN")
      ->group(kVirtualGpuGroup);
  add_seed_and_checks_flags(app, options);
}

void add_seed_and_checks_flags(CLI::App& app, BackendOptions& options) {
  add_number<int>(app, "--seed", options.seed, "N",
                  "Shuffle the order of blocks, warps and branches", 0)
      ->group(kVirtualGpuGroup);
  app.add_flag("--no-checks", options.no_checks,
               "Do not look for races and uninitialised reads; faster")
      ->group(kVirtualGpuGroup);
}

void add_lines_flag(CLI::App& app, BackendOptions& options) {
  app.add_flag("--lines", options.lines, "Show the counters of each source line")
      ->group(kVirtualGpuGroup);
}

void add_arch_flag(CLI::App& app, std::string& arch) {
  app.add_option("--arch", arch, "The card to calculate for [this machine's, else sm_90]")
      ->type_name("sm_NN");
}

Backend backend_from(const BackendOptions& options) {
  const char* const virtual_flag = first_virtual_gpu_flag(options);
  if (!options.name) return virtual_flag != nullptr ? Backend::kVirtual : default_backend();
  const Backend backend = parse_backend(*options.name);
  if (virtual_flag != nullptr && backend != Backend::kVirtual)
    throw bad_input("{} is for the virtual GPU, and not for --backend {}.", virtual_flag,
                    name(backend));
  return backend;
}

VirtualGpuSettings virtual_gpu_from(const BackendOptions& options) {
  return {options.arch, static_cast<std::uint32_t>(options.seed), !options.no_checks};
}

void refuse_virtual_gpu(const BackendOptions& options) {
  if (backend_from(options) != Backend::kVirtual) return;
  throw bad_input(
      "The virtual GPU gives no times. With --backend virtual, 'spillway run' and 'spillway sweep' "
      "count instructions and memory transactions.");
}

Backend usable_backend_from(const BackendOptions& options, Report& report) {
  const Backend backend = backend_from(options);
  if (backend == Backend::kGpu) {
    gpu::require_device();
  } else if (backend == Backend::kCpu && !options.name) {
    report.note(
        fmt::format("No usable GPU, so this runs on the CPU: {}.", gpu::find_device().reason));
  }
  return backend;
}

}  // namespace spillway::app
