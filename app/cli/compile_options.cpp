#include "app/cli/compile_options.hpp"

#include <filesystem>

#include "app/cli/backend_options.hpp"
#include "device/compile/nvcc_flags.hpp"

namespace spillway::app {

void add_header_and_macro_flags(CLI::App& app, CudaFileOptions& options) {
  const auto add_repeated = [&](const char* flag, std::vector<std::string>& values,
                                const char* type, const char* help) {
    app.add_option(flag, values, help)->type_name(type)->allow_extra_args(false)->take_all();
  };
  add_repeated("-I", options.include_folders, "DIR", "Look for the file's headers here too");
  add_repeated("-D", options.macros, "NAME[=VALUE]", "Define a macro for the file");
}

void add_compile_flags(CLI::App& app, CompileOptions& options) {
  app.add_option("file", options.file.path,
                 "A CUDA file; flags after -- go to nvcc [Spillway's own kernels]")
      ->type_name("");
  add_header_and_macro_flags(app, options.file);
  app.add_option("--scene", options.scene.name, "Report the kernels that this scene would run")
      ->type_name("SCENE")
      ->capture_default_str();
  add_arch_flag(app, options.arch);
  add_resolution_flags(app, options.scene.resolution);
  add_changes_flag(app, options.scene);
  add_settings_flags(app, options.settings);
}

void store_nvcc_flags(CudaFileOptions& options, const std::vector<std::string>& words,
                      bool may_name_file) {
  options.nvcc_flags = words;
  if (options.path || words.empty()) return;
  std::error_code ignored;
  const std::string& first = words.front();
  if (!may_name_file || (first.starts_with('-') && !std::filesystem::exists(first, ignored)))
    throw bad_input("Flags after -- go to nvcc, so name a file to compile before them.");
  options.path = first;
  options.nvcc_flags.erase(options.nvcc_flags.begin());
}

std::vector<std::string> compiler_words_from(const CudaFileOptions& options) {
  std::vector<std::string> words;
  for (const std::string& folder : options.include_folders) {
    if (!std::filesystem::is_directory(folder))
      throw bad_input("-I {}: there is no such folder.", folder);
    words.push_back("-I" + folder);
  }
  for (const std::string& macro : options.macros) words.push_back("-D" + macro);
  words.insert(words.end(), options.nvcc_flags.begin(), options.nvcc_flags.end());
  return words;
}

std::vector<std::string> archs_from(const CompileOptions& options) {
  if (!options.arch.empty()) {
    const std::vector<std::string_view> items = items_of("--arch", options.arch);
    return {items.begin(), items.end()};
  }
  std::vector<std::string> archs = gpu::read_nvcc_flags(options.file.nvcc_flags).archs;
  if (archs.empty()) archs.emplace_back();
  return archs;
}

}  // namespace spillway::app
