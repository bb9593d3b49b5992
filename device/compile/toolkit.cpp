#include "device/compile/toolkit.hpp"

#include "base/failure.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "device/compile/nvrtc.hpp"

namespace spillway::gpu {

std::filesystem::path fetched_tools_prefix() {
  const char* home = std::getenv("HOME");
  return std::filesystem::path(home != nullptr ? home : "/") / ".local/share/spillway" /
         fmt::format("compilers-cuda{}", leading_int(text_after(compiler_version(), " ")));
}

const char* how_to_get_tools() {
#ifdef SPILLWAY_WHEEL
  return "'python -m spillway.compilers' fetches it.";
#else
  return "'./run build' installs it.";
#endif
}

std::optional<std::filesystem::path> find_tool(const std::string& name) {
  // The library is in lib/ or in targets/x86_64-linux/lib/.
  const std::filesystem::path library = nvrtc_folder();
  const bool in_targets = library.parent_path().parent_path().filename() == "targets";
  std::vector folders = {(library / (in_targets ? "../../../bin" : "../bin")).lexically_normal()};
  folders.push_back(fetched_tools_prefix() / "bin");
  if (const char* home = std::getenv("CUDA_HOME")) {
    folders.push_back(std::filesystem::path(home) / "bin");
  }
  const auto found = find_program(name, folders);
  return found ? found : find_program(name, {"/usr/local/cuda/bin"});
}

std::filesystem::path require_tool(const std::string& name) {
  if (const auto found = find_tool(name)) return *found;
  throw Error({Cause::kGpuRefused,
               fmt::format("This needs the program '{}', which is neither beside NVRTC, nor under "
                           "$CUDA_HOME, nor on PATH. {}",
                           name, how_to_get_tools())});
}

std::filesystem::path toolkit_prefix() { return require_tool("nvcc").parent_path().parent_path(); }

// conda's nvcc finds its host compiler only in an activated environment.
std::vector<std::string> nvcc_words() {
  const std::filesystem::path nvcc = require_tool("nvcc");
  std::vector<std::string> words = {nvcc};
  std::error_code ignored;
  // The nvcc from NVIDIA's wheel looks for the runtime in lib64, but the wheel has it in lib.
  if (const auto libraries = nvcc.parent_path().parent_path() / "lib";
      exists(libraries / "libcudart_static.a", ignored) &&
      !exists(libraries / "../conda-meta", ignored))
    words.push_back("-L" + libraries.string());
  const char* prepended = std::getenv("NVCC_PREPEND_FLAGS");
  if (prepended != nullptr && has(prepended, "-ccbin")) return words;
  for (const std::filesystem::path& folder : {nvcc.parent_path(), fetched_tools_prefix() / "bin"}) {
    const std::filesystem::path compiler = folder / "x86_64-conda-linux-gnu-c++";
    if (!exists(compiler, ignored)) continue;
    words.insert(words.end(), {"-ccbin", compiler});
    break;
  }
  return words;
}

}  // namespace spillway::gpu
