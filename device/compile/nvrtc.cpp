#include "device/compile/nvrtc.hpp"

#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>

#include "base/failure.hpp"
#include "base/timings.hpp"

namespace spillway::gpu {
namespace {

struct ProgramCloser {
  void operator()(nvrtcProgram program) const { nvrtcDestroyProgram(&program); }
};

void check_nvrtc(nvrtcResult result, const std::string& log = {}) {
  if (result == NVRTC_SUCCESS) return;
  throw Error(
      {Cause::kGpuRefused, "The CUDA compiler refused:\n" + log, nvrtcGetErrorString(result)});
}

std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size());
  std::ranges::transform(texts, pointers.begin(), &std::string::c_str);
  return pointers;
}

std::string product(nvrtcProgram handle, nvrtcResult (*get_size)(nvrtcProgram, std::size_t*),
                    nvrtcResult (*get)(nvrtcProgram, char*)) {
  std::size_t size = 0;
  check_nvrtc(get_size(handle, &size));
  std::string bytes(size, '\0');
  check_nvrtc(get(handle, bytes.data()));
  return bytes;
}

// NVRTC does not look for a header beside the one that includes it, unless that is on a disk.
std::string with_full_includes(std::string text, const KernelFiles& files) {
  constexpr std::string_view kInclude = "#include \"";
  for (auto at = text.find(kInclude); at != std::string::npos; at = text.find(kInclude, at)) {
    at += kInclude.size();
    if (files.text.contains(text.substr(at, text.find('"', at) - at))) text.insert(at, "kernels/");
  }
  return text;
}

}  // namespace

Program compile_with_nvrtc(const std::string& source, const std::string& source_name,
                           const Recipe& recipe, std::shared_ptr<const KernelFiles> edited) {
  const Stopwatch stopwatch;
  Program program;
  program.compiler = compiler_version();
  program.recipe = recipe;
  program.source = source;
  program.edited = std::move(edited);

  std::vector<std::string> header_names;
  std::vector<std::string> header_texts;
  for (const auto& [name, text] : program.kernel_files().text) {
    header_names.push_back("kernels/" + name);
    header_texts.push_back(with_full_includes(text, program.kernel_files()));
  }
  nvrtcProgram handle = nullptr;
  check_nvrtc(nvrtcCreateProgram(
      &handle, source.c_str(), source_name.c_str(), static_cast<int>(header_names.size()),
      pointers_to(header_texts).data(), pointers_to(header_names).data()));
  const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, ProgramCloser> owner(handle);

  // Where there is a driver, NVRTC would answer a repeat from its disk cache, with no report.
  std::vector<std::string> options = recipe.options();
  options.emplace_back("--no-cache");
  const nvrtcResult result =
      nvrtcCompileProgram(handle, static_cast<int>(options.size()), pointers_to(options).data());
  program.log = product(handle, nvrtcGetProgramLogSize, nvrtcGetProgramLog);
  std::erase(program.log, '\0');
  // NVRTC 12.9 warns that CUDA 13 drops Pascal and Volta, and has no option to turn that off.
  if (program.log.starts_with("nvrtc: warning: Architectures prior to"))
    program.log.erase(0, program.log.find('\n') + 1);
  check_nvrtc(result, program.log);

  // The cubin is what gets loaded, not the PTX: the driver may be older than the compiler.
  program.cubin = product(handle, nvrtcGetCUBINSize, nvrtcGetCUBIN);
  program.ptx = product(handle, nvrtcGetPTXSize, nvrtcGetPTX);
  std::erase(program.ptx, '\0');
  program.read_reports();
  program.compile_seconds = stopwatch.seconds();
  return program;
}

std::string compiler_version() {
  int major = 0;
  int minor = 0;
  check_nvrtc(nvrtcVersion(&major, &minor));
  return fmt::format("NVRTC {}.{}", major, minor);
}

std::filesystem::path nvrtc_folder() {
  Dl_info library{};
  if (dladdr(nvrtcGetErrorString(NVRTC_SUCCESS), &library) == 0) return {};
  return std::filesystem::path(library.dli_fname).parent_path();
}

}  // namespace spillway::gpu
