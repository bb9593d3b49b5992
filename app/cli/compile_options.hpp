// The flags that say what to compile, for `inspect` and `disassemble`: the user's own CUDA file, or
// else the kernels that a scene would run. The functions that read them throw Error.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/scene_options.hpp"
#include "app/cli/settings_options.hpp"

namespace spillway::app {

struct CudaFileOptions {
  std::optional<std::string> path;
  std::vector<std::string> include_folders;
  std::vector<std::string> macros;
  std::vector<std::string> nvcc_flags;  // what follows "--"
};

struct CompileOptions {
  CudaFileOptions file;
  SceneOptions scene;  // used only if there is no file
  std::string arch;
  SettingsOptions settings;
};

void add_header_and_macro_flags(CLI::App& app, CudaFileOptions& options);
void add_compile_flags(CLI::App& app, CompileOptions& options);

// Stores the words that follow "--". That mark can also protect a file whose name starts with a
// dash. So if no file has been named and `may_name_file` is set, the first word can be the file.
void store_nvcc_flags(CudaFileOptions& options, const std::vector<std::string>& words,
                      bool may_name_file);

// The -I and -D options and nvcc's flags, for a compiler.
std::vector<std::string> compiler_words_from(const CudaFileOptions& options);

// The cards of --arch, or else of nvcc's flags. If neither names one, a single empty name.
std::vector<std::string> archs_from(const CompileOptions& options);

}  // namespace spillway::app
