// Which files in a folder are a run's results. A file counts only if both its name and its first
// bytes are Spillway's, so that nothing of the user's is ever removed or replaced.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace spillway {

constexpr const char* kSeriesName = "particles.pvd";
constexpr const char* kProbesName = "probes.csv";
constexpr const char* kBodiesName = "bodies.csv";
constexpr const char* kSolidsSeriesName = "solids.pvd";

// "particles_000012.vtp", and the reverse.
std::string frame_name(std::size_t number);
std::optional<std::size_t> frame_number(std::string_view name);
// "solids_000012.vtp"
std::string solids_name(std::size_t number);

struct Results {
  // The time of each frame, by its number. One that the series lists may have been moved away.
  std::map<std::size_t, double> frames;
  std::vector<std::filesystem::path> files;   // all, with the drafts
  std::vector<std::filesystem::path> drafts;  // files that a killed run had not finished
  std::map<std::size_t, double> solids = {};  // the time of each file of solids, by its number
};

// Throws Error if a file that is not Spillway's has the name of a result.
Results results_in(const std::filesystem::path& folder);

// Throws Error if the path exists.
void require_unused(const std::filesystem::path& path);

// Throws Error if the folder has results, unless `force`, which removes them, and nothing else.
void clear_for_results(const std::filesystem::path& folder, bool force);

}  // namespace spillway
