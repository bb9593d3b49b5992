#include "app/cli/settings_options.hpp"

#include <fmt/ranges.h>

#include "sim/gpu/rungs.hpp"

namespace spillway::app {
namespace {

template <class Parse>
auto parse_list(std::string_view flag, std::string_view text, Parse parse) {
  std::vector<decltype(parse(text))> values;
  for (const std::string_view item : items_of(flag, text)) values.push_back(parse(item));
  return values;
}

// The name is checked here, because the back ends without a GPU make no plan.
std::string rung_from(const SettingsOptions& options) {
  const std::string name = parse_rung(options.rung);
  return name.empty() ? name : std::string(gpu::rung_named(name).name);
}

}  // namespace

void add_settings_flags(CLI::App& app, SettingsOptions& options, SettingValues values) {
  const char* const number = values == SettingValues::kList ? "N,N,..." : "N";
  const char* const word = values == SettingValues::kList ? "NAME,..." : "NAME";
  const auto add = [&](const char* flag, std::string& value, const char* type,
                       const std::string& help) {
    app.add_option(flag, value, help)
        ->type_name(type)
        ->capture_default_str()
        ->group("GPU settings");
  };
  add("--block-size", options.block_size, number,
      "Threads in a block; illegal sizes are really tried");
  add("--max-registers", options.max_registers, number, "Cap on each thread's registers");
  add("--memory", options.memory, word, fmt::format("{}", fmt::join(kMemoryNames, ", ")));
  add("--neighbors", options.neighbors, word, fmt::format("{}", fmt::join(kNeighborsNames, ", ")));
  add("--neighbor-batch", options.neighbor_batch, number, "Neighbours that a thread holds at once");
  add("--cap-with", options.cap_with, word, fmt::format("{}", fmt::join(kCapMethodNames, ", ")));
  add("--extra-shared", options.extra_shared, number,
      "Bytes of dynamic shared memory to add to a block");
  add("--rung", options.rung, "NAME",
      "The force kernel, such as first. auto: by --neighbors and --memory");
  app.add_flag("-G,--debug", options.debug, "Compile for a debugger, unoptimised")
      ->group("GPU settings");
  app.add_option("--kernels", options.kernels, "Use the kernel files in this folder")
      ->type_name("DIR")
      ->group("GPU settings");
  app.add_flag("--allow-long-kernels", options.allow_long_kernels,
               "Run all pairs even if one kernel would take seconds")
      ->group("GPU settings");
}

CLI::Option* add_against_flag(CLI::App& app, std::optional<std::string>& flags, const char* help) {
  return app.add_option("--against", flags, help)->type_name("'FLAGS'");
}

Settings settings_from(const SettingsOptions& options) {
  return {parse_block_size(options.block_size),
          parse_max_registers(options.max_registers),
          parse_memory(options.memory),
          parse_neighbors(options.neighbors),
          parse_neighbor_batch(options.neighbor_batch),
          options.allow_long_kernels,
          parse_cap_method(options.cap_with),
          options.debug,
          parse_extra_shared_bytes(options.extra_shared),
          options.kernels ? read_kernel_files(*options.kernels) : nullptr,
          rung_from(options)};
}

Settings with_rung_of_kernel(Settings settings, const std::optional<std::string>& kernel) {
  if (settings.rung.empty() && kernel && (kernel->ends_with("_list") || kernel == "build_lists"))
    settings.rung = "list";
  return settings;
}

SweepLists sweep_lists_from(const SettingsOptions& options) {
  return {parse_list("--neighbors", options.neighbors, parse_neighbors),
          parse_list("--memory", options.memory, parse_memory),
          parse_list("--neighbor-batch", options.neighbor_batch, parse_neighbor_batch),
          parse_list("--max-registers", options.max_registers, parse_max_registers),
          parse_list("--block-size", options.block_size, parse_block_size),
          options.allow_long_kernels,
          parse_list("--cap-with", options.cap_with, parse_cap_method),
          parse_list("--extra-shared", options.extra_shared, parse_extra_shared_bytes),
          options.debug,
          options.kernels ? read_kernel_files(*options.kernels) : nullptr,
          rung_from(options)};
}

}  // namespace spillway::app
