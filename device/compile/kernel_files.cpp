#include "device/compile/kernel_files.hpp"

#include <algorithm>

#include "base/embedded.hpp"
#include "base/failure.hpp"
#include "base/files.hpp"
#include "compat/released_kernels.hpp"

namespace spillway {

const KernelFiles& built_in_kernel_files() {
  static const KernelFiles kFiles = [] {
    KernelFiles files{"kernels", {}};
    for (const EmbeddedFile& file : embedded_kernels()) {
      files.text[std::filesystem::path(file.path).filename()] = file.text;
    }
    return files;
  }();
  return kFiles;
}

bool is_kernel_file(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return !name.starts_with('.') &&
         (name.ends_with(".cu") || name.ends_with(".cuh") || name.ends_with(".h"));
}

std::shared_ptr<const KernelFiles> read_kernel_files(const std::filesystem::path& folder) {
  KernelFiles files{folder, {}};
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (!is_kernel_file(entry.path())) continue;
    std::erase(files.text[entry.path().filename()] = read_text(entry.path(), 1 << 20), '\r');
  }
  const auto& built_in = built_in_kernel_files().text;
  const auto originals = compat::originals_of(files.text, built_in);
  const bool any_is_ours = std::ranges::any_of(
      files.text, [&](const auto& file) { return originals.contains(file.first); });
  if (error || !any_is_ours) {
    throw bad_input(
        "'{0}' is no folder of Spillway's kernels: {1}. 'spillway --kernels DIR' fills a new "
        "folder with them.",
        folder.string(), error ? error.message() : "it has none of their files");
  }
  files.text.insert(originals.begin(), originals.end());  // only those that the folder lacks
  for (const auto& [name, text] : originals) {
    // The host's code includes the .h files too.
    if (!name.ends_with(".h") || files.text.at(name) == text) continue;
    throw bad_input(
        "'{}' differs from the one that this program was built with. The host shares its layout, "
        "so it cannot change at run time: undo the edit, delete the file, or build Spillway again.",
        (folder / name).string());
  }
  return files.text == built_in ? nullptr : std::make_shared<const KernelFiles>(files);
}

std::vector<std::string> edited_names(const KernelFiles& files) {
  const auto& built_in = built_in_kernel_files().text;
  std::vector<std::string> names;
  for (const auto& [name, text] : files.text) {
    const bool is_built_in = built_in.contains(name) && built_in.at(name) == text;
    if (!is_built_in && !compat::is_released_kernel_file(text)) names.push_back(name);
  }
  return names;
}

void write_kernel_files(const KernelFiles& files, const std::filesystem::path& folder) {
  create_folder(folder);
  for (const auto& [name, text] : files.text) write_file(folder / name, text);
}

}  // namespace spillway
