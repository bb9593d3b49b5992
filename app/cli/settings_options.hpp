// The flags that say how the GPU runs: the group "GPU settings" of --help.
#pragma once

#include <optional>
#include <string>

#include "app/cli/flags.hpp"
#include "base/settings.hpp"
#include "sim/measure/sweep.hpp"

namespace spillway::app {

// The values are kept as text, because `sweep` takes a comma-separated list in the first seven.
struct SettingsOptions {
  std::string block_size = "auto";
  std::string max_registers = "none";
  std::string memory = "auto";
  std::string neighbors = "auto";
  std::string neighbor_batch = "1";
  std::string cap_with = "maxrregcount";
  std::string extra_shared = "0";
  bool allow_long_kernels = false;
  bool debug = false;
  std::optional<std::string> kernels;
  std::string rung = "auto";
};

// How many values --help shows for each setting.
enum class SettingValues : std::uint8_t { kOne, kList };

void add_settings_flags(CLI::App& app, SettingsOptions& options,
                        SettingValues values = SettingValues::kOne);

// A second set of these flags in one word, for with_flags().
CLI::Option* add_against_flag(CLI::App& app, std::optional<std::string>& flags, const char* help);

// Both throw Error.
Settings settings_from(const SettingsOptions& options);

// A kernel of the rung `list` selects that rung, although --neighbors list alone selects a later
// one.
Settings with_rung_of_kernel(Settings settings, const std::optional<std::string>& kernel);
SweepLists sweep_lists_from(const SettingsOptions& options);

}  // namespace spillway::app
