#include "sim/io/results.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/io/solids_vtk.hpp"
#include "sim/io/vtk.hpp"

namespace spillway {
namespace {

Error name_is_taken(const std::filesystem::path& path) {
  return bad_input(
      "'{}' is not among Spillway's results, but the run needs its name. Move it, or name another "
      "folder.",
      path.string());
}

bool has_fixed_name(std::string_view name) {
  return name == kSeriesName || name == kProbesName || name == kCheckpointName;
}

std::size_t number_in(std::string_view name) {
  const std::string_view digits = text_after(name, "_");
  std::uint32_t number = 0;
  (void)std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

// Not every run has solids. So a user's file may have one of their names, until a run needs it.
bool add_result_of_solids(const std::filesystem::path& path, Results& results) {
  const std::string name = path.filename();
  if (name == kBodiesName || name == kSolidsSeriesName) {
    if (!std::filesystem::is_regular_file(path)) return false;
    const std::string start = read_start(path, 4096);
    return name == kBodiesName ? has(start.substr(0, 10), "time_s") && has(start, "_deg_per_s")
                               : is_own_pvd(path) && has(start, "file=\"solids_");
  }
  const auto time = name == solids_name(number_in(name)) ? time_of_solids(path) : std::nullopt;
  if (time) results.solids[number_in(name)] = *time;
  return time.has_value();
}

// FileDraft adds the process's number and ".part" to a name.
bool is_draft(const std::filesystem::path& path) {
  const std::string process = path.stem().extension();
  const std::string name = path.stem().stem();
  return path.extension() == ".part" && process.size() > 1 &&
         process.find_first_not_of("0123456789", 1) == std::string::npos &&
         (has_fixed_name(name) || frame_number(name) || name == kBodiesName ||
          name == kSolidsSeriesName || name == solids_name(number_in(name)));
}

// For the three fixed names. A power cut can leave a file empty, and a spreadsheet may have saved
// the probes again, with quotes.
bool starts_as_a_result(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) return false;
  if (path.filename() == kSeriesName) return is_own_pvd(path);
  const std::string start = read_start(path, 10);
  return start.empty() || has(start, path.filename() == kProbesName ? "time_s" : "SPILLWAY");
}

// A run numbers its frames one after another. So a number that stands alone and that the series
// does not reach, such as a date, was chosen by the user.
void add_frames(const std::filesystem::path& folder, const std::set<std::size_t>& numbers,
                Results& results) {
  const std::size_t first_unlisted =
      results.frames.empty() ? 0 : results.frames.rbegin()->first + 1;
  for (const std::size_t number : numbers) {
    const std::filesystem::path path = folder / frame_name(number);
    const std::optional<double> time = time_of_vtp(path);
    const bool is_listed = results.frames.contains(number);
    if (!time && (is_listed || number == first_unlisted)) throw name_is_taken(path);
    if (time && (number <= first_unlisted || numbers.contains(number - 1) ||
                 numbers.contains(number + 1))) {
      results.frames[number] = *time;
      results.files.push_back(path);
    }
  }
}

}  // namespace

std::string frame_name(std::size_t number) { return fmt::format("particles_{:06}.vtp", number); }

std::optional<std::size_t> frame_number(std::string_view name) {
  return frame_name(number_in(name)) == name ? std::optional(number_in(name)) : std::nullopt;
}

std::string solids_name(std::size_t number) { return fmt::format("solids_{:06}.vtp", number); }

Results results_in(const std::filesystem::path& folder) {
  Results results;
  std::set<std::size_t> numbers;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (const auto number = frame_number(name)) {
      numbers.insert(*number);
    } else if (is_draft(entry.path())) {
      results.drafts.push_back(entry.path());
      results.files.push_back(entry.path());
    } else if (has_fixed_name(name)) {
      if (!starts_as_a_result(entry.path())) throw name_is_taken(entry.path());
      results.files.push_back(entry.path());
    } else if (add_result_of_solids(entry.path(), results)) {
      results.files.push_back(entry.path());
    }
  }
  if (std::filesystem::exists(folder / kSeriesName, ignored)) {
    for (const Frame& frame :
         frames_in_pvd(read_text(folder / kSeriesName, std::size_t{1} << 32))) {
      if (const auto number = frame_number(frame.file)) results.frames[*number] = frame.time;
    }
  }
  add_frames(folder, numbers, results);
  return results;
}

void require_unused(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::exists(std::filesystem::symlink_status(path, ignored)))
    throw name_is_taken(path);
}

void clear_for_results(const std::filesystem::path& folder, bool force) {
  const Results results = results_in(folder);
  if (!results.files.empty() && !force) {
    throw bad_input(
        "'{}' already has results. Go on from them with --resume {}, replace them with --force, or "
        "name another folder.",
        folder.string(), (folder / kCheckpointName).string());
  }
  create_folder(folder);
  require_writable(folder / kCheckpointName);
  for (const std::filesystem::path& file : results.files) std::filesystem::remove(file);
}

}  // namespace spillway
