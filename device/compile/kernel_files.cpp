#include "device/compile/kernel_files.hpp"

#include "base/embedded.hpp"
#include "base/failure.hpp"
#include "base/files.hpp"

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
  const KernelFiles& built_in = built_in_kernel_files();
  KernelFiles files{folder, built_in.text};
  bool any_is_ours = false;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (!is_kernel_file(entry.path())) continue;
    any_is_ours = any_is_ours || built_in.text.contains(name);
    std::erase(files.text[name] = read_text(entry.path(), 1 << 20), '\r');
  }
  if (error || !any_is_ours) {
    throw bad_input(
        "'{0}' is no folder of Spillway's kernels: {1}. 'spillway --kernels DIR' fills a new "
        "folder with them.",
        folder.string(), error ? error.message() : "it has none of their files");
  }
  if (files.text.at("world.h") != built_in.text.at("world.h")) {
    throw bad_input(
        "'{}' differs from the one that this program was built with. The host shares its layout, "
        "so it cannot change at run time: undo the edit, delete the file, or build Spillway again.",
        (folder / "world.h").string());
  }
  return files.text == built_in.text ? nullptr : std::make_shared<const KernelFiles>(files);
}

void write_kernel_files(const KernelFiles& files, const std::filesystem::path& folder) {
  create_folder(folder);
  for (const auto& [name, text] : files.text) write_file(folder / name, text);
}

}  // namespace spillway
