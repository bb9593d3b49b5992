// The text of kernels/, as built into the program or as a user has edited it.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace spillway {

struct KernelFiles {
  std::filesystem::path folder;
  std::map<std::string, std::string> text;  // by name: "pair.cuh"
};

const KernelFiles& built_in_kernel_files();

// Decides by the name. The hidden files and backups that editors keep are not kernel files.
bool is_kernel_file(const std::filesystem::path& path);

// The folder's files. Those that it lacks come from the version of Spillway that filled it. Null if
// the result equals the built-in files. Throws Error.
std::shared_ptr<const KernelFiles> read_kernel_files(const std::filesystem::path& folder);

// The files that the user has changed or added.
std::vector<std::string> edited_names(const KernelFiles& files);

// Creates the folder if need be. Throws Error.
void write_kernel_files(const KernelFiles& files, const std::filesystem::path& folder);

}  // namespace spillway
