// The programs that some reports need. A simulation needs none of them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace spillway::gpu {

// Where a Spillway that pip has installed keeps the compilers that it fetches.
std::filesystem::path fetched_tools_prefix();

// A sentence that names the command which installs the tools for this kind of install.
const char* how_to_get_tools();

// First beside the NVRTC in use, whose version it then has; then among the fetched compilers, under
// $CUDA_HOME, along PATH, and in /usr/local/cuda.
std::optional<std::filesystem::path> find_tool(const std::string& name);

// Throws Error, saying how to get it.
std::filesystem::path require_tool(const std::string& name);

// The folder above nvcc's own: a conda environment, or /usr/local/cuda. Throws Error.
std::filesystem::path toolkit_prefix();

// The first words of a command that runs nvcc. Throws Error.
std::vector<std::string> nvcc_words();

}  // namespace spillway::gpu
