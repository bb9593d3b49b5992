#include "sim/gpu/compiler.hpp"

#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "sim/embedded.hpp"
#include "sim/failure.hpp"
#include "sim/gpu/card.hpp"
#include "sim/io/files.hpp"
#include "sim/timings.hpp"

namespace spillway::gpu {
namespace {

struct ProgramCloser {
  void operator()(nvrtcProgram program) const { nvrtcDestroyProgram(&program); }
};

void check(nvrtcResult result, const std::string& log = {}) {
  if (result == NVRTC_SUCCESS) return;
  throw Error(
      {Cause::kGpuRefused, "The CUDA compiler refused:\n" + log, nvrtcGetErrorString(result)});
}

std::vector<std::string> common_options(int arch, std::optional<int> max_registers) {
  if (arch < kOldestCompilableArch) {
    throw bad_input(
        "CUDA 13 cannot compile for sm_{}; it starts at sm_75. 'spillway occupancy' "
        "does know the older cards.",
        arch);
  }
  // Where there is a driver, NVRTC would answer a repeat from its disk cache, with no report.
  std::vector<std::string> options = {fmt::format("--gpu-architecture=sm_{}", arch), "--std=c++20",
                                      "--ptxas-options=-v", "--no-cache"};
  if (max_registers) options.push_back(fmt::format("--maxrregcount={}", *max_registers));
  return options;
}

Program compile(const std::string& source, const std::string& source_name,
                const std::vector<std::string>& options) {
  const Stopwatch stopwatch;
  std::vector<const char*> header_names;
  std::vector<const char*> header_texts;
  for (const EmbeddedFile& file : embedded_kernels()) {
    header_names.push_back(file.path.begin());
    header_texts.push_back(file.text.begin());
  }
  nvrtcProgram handle = nullptr;
  check(nvrtcCreateProgram(&handle, source.c_str(), source_name.c_str(),
                           static_cast<int>(header_names.size()), header_texts.data(),
                           header_names.data()));
  const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, ProgramCloser> owner(handle);

  std::vector<const char*> arguments(options.size());
  std::ranges::transform(options, arguments.begin(), &std::string::c_str);
  const nvrtcResult result =
      nvrtcCompileProgram(handle, static_cast<int>(arguments.size()), arguments.data());

  Program program;
  std::size_t size = 0;
  check(nvrtcGetProgramLogSize(handle, &size));
  program.log.resize(size);
  check(nvrtcGetProgramLog(handle, program.log.data()));
  std::erase(program.log, '\0');
  check(result, program.log);

  // A cubin, not PTX: the driver may be older than the compiler.
  check(nvrtcGetCUBINSize(handle, &size));
  program.cubin.resize(size);
  check(nvrtcGetCUBIN(handle, program.cubin.data()));
  program.kernels = parse_ptxas_log(program.log);
  program.compile_seconds = stopwatch.seconds();
  return program;
}

Program compile_variant(const Variant& variant) {
  std::string source;
  const auto include = [&](std::string_view file) {
    source += fmt::format("#include \"kernels/{}.cu\"\n", file);
  };
  include(name(variant.rung));
  include("transfer");
  if (variant.rung != Rung::kSingleBlock) include("integrate");
  if (sorts(variant.rung)) include("sort");
  if (variant.rung == Rung::kList) include("list_build");

  std::vector<std::string> options = common_options(variant.arch, variant.max_registers);
  options.insert(options.end(),
                 {"--use_fast_math", "--generate-line-info",
                  fmt::format("-DSPILLWAY_DIMENSION={}", variant.dimension),
                  fmt::format("-DSPILLWAY_NEIGHBOR_BATCH={}", variant.neighbor_batch),
                  fmt::format("-DSPILLWAY_TEXTURE={:d}", variant.texture),
                  fmt::format("-DSPILLWAY_TILTED_GRAVITY={:d}", variant.tilted_gravity)});
  return compile(source, "spillway.cu", options);
}

}  // namespace

std::string_view name(Rung rung) {
  constexpr std::array<std::string_view, 6> kNames = {"all_pairs", "tiles",      "single_block",
                                                      "grid",      "grid_tiles", "list"};
  return kNames.at(static_cast<std::size_t>(rung));
}

const KernelReport& Program::kernel(std::string_view name) const {
  const auto found = std::ranges::find(kernels, name, &KernelReport::name);
  if (found == kernels.end()) {
    throw Error({Cause::kGpuRefused, fmt::format("The compiler reported no kernel '{}'.", name)});
  }
  return *found;
}

ProgramFuture request_program(const Variant& variant) {
  static std::mutex mutex;
  static std::map<Variant, ProgramFuture> cache;
  const std::scoped_lock lock(mutex);
  ProgramFuture& future = cache[variant];
  if (!future.valid()) {
    future = std::async(std::launch::async, [variant] {
      return std::make_shared<const Program>(compile_variant(variant));
    });
  }
  return future;
}

Program compile_file(const std::filesystem::path& path, int arch,
                     std::optional<int> max_registers) {
  std::string source = read_text(path, 16 << 20);
  if (source.starts_with("\xEF\xBB\xBF")) source.erase(0, 3);
  std::vector<std::string> options = common_options(arch, max_registers);
  options.push_back("--include-path=" + std::filesystem::absolute(path).parent_path().string());
  return compile(source, path.string(), options);
}

std::string compiler_version() {
  int major = 0;
  int minor = 0;
  check(nvrtcVersion(&major, &minor));
  return fmt::format("NVRTC {}.{}", major, minor);
}

}  // namespace spillway::gpu
