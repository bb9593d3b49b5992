#include "device/compile/toolkit.hpp"

#include "base/failure.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "device/compile/nvrtc.hpp"

namespace spillway::gpu {

std::optional<std::filesystem::path> find_tool(const std::string& name) {
  // The library is in lib/ or in targets/x86_64-linux/lib/.
  const std::filesystem::path library = nvrtc_folder();
  const bool in_targets = library.parent_path().parent_path().filename() == "targets";
  std::vector folders = {(library / (in_targets ? "../../../bin" : "../bin")).lexically_normal()};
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
                           "$CUDA_HOME, nor on PATH. './run build' installs it.",
                           name)});
}

std::filesystem::path toolkit_prefix() { return require_tool("nvcc").parent_path().parent_path(); }

// conda's nvcc finds its host compiler only in an activated environment.
std::vector<std::string> nvcc_words() {
  const std::filesystem::path nvcc = require_tool("nvcc");
  const char* prepended = std::getenv("NVCC_PREPEND_FLAGS");
  const std::filesystem::path beside = nvcc.parent_path() / "x86_64-conda-linux-gnu-c++";
  if (!std::filesystem::exists(beside) || (prepended != nullptr && has(prepended, "-ccbin")))
    return {nvcc};
  return {nvcc, "-ccbin", beside};
}

}  // namespace spillway::gpu
