// The text of kernels/, as built into the program or as a user has edited it.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

namespace spillway {

struct KernelFiles {
  std::filesystem::path folder;
  std::map<std::string, std::string> text;  // by name: "pair.cuh"
};

const KernelFiles& built_in_kernel_files();

// By its name. Editors keep hidden files and backups of their own, which are not.
bool is_kernel_file(const std::filesystem::path& path);

// The folder's files; those that it lacks are the built-in ones. Null if nothing differs from
// those. Throws Error.
std::shared_ptr<const KernelFiles> read_kernel_files(const std::filesystem::path& folder);

// Creates the folder if need be. Throws Error.
void write_kernel_files(const KernelFiles& files, const std::filesystem::path& folder);

}  // namespace spillway
