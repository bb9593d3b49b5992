#include "app/cli/backend_options.hpp"

#include "device/runtime/device.hpp"

namespace spillway::app {

void add_backend_flag(CLI::App& app, BackendOptions& options) {
  app.add_option("--backend", options.name, "gpu, cpu or reference [the GPU if there is one]")
      ->type_name("NAME");
}

void add_arch_flag(CLI::App& app, std::string& arch) {
  app.add_option("--arch", arch, "The card to calculate for [this machine's, else sm_90]")
      ->type_name("sm_NN");
}

Backend backend_from(const BackendOptions& options) {
  return options.name ? parse_backend(*options.name) : default_backend();
}

Backend usable_backend_from(const BackendOptions& options, Report& report) {
  const Backend backend = backend_from(options);
  if (backend == Backend::kGpu) {
    gpu::require_device();
  } else if (!options.name) {
    report.note(
        fmt::format("No usable GPU, so this runs on the CPU: {}.", gpu::find_device().reason));
  }
  return backend;
}

}  // namespace spillway::app
