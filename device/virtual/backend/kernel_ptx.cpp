#include "device/virtual/backend/kernel_ptx.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <iterator>
#include <mutex>
#include <regex>

#include "base/assert.hpp"
#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "device/virtual/tools/clang_build.hpp"

namespace spillway::vgpu {
namespace {

constexpr std::size_t kMostKeptResults = 16;

// A register cap is not among these, because PTX has as many registers as it likes.
struct ClangInput {
  std::string source;
  int arch = 0;
  std::vector<std::string> macros = {};
  std::shared_ptr<const KernelFiles> edited = {};

  bool operator==(const ClangInput&) const = default;
};

ClangInput input_of(const gpu::Program& program) {
  ClangInput input{program.source, program.recipe.arch, {}, program.edited};
  std::ranges::copy_if(program.recipe.more, std::back_inserter(input.macros),
                       [](const std::string& word) { return word.starts_with("-D"); });
  return input;
}

// The functions of `file` whose declaration has this text.
struct Wrappers {
  const char* file;
  std::string_view declaration;
};
constexpr auto kWrappers = std::to_array<Wrappers>({
    {"vector.cuh", "__device__"},
    {"world.h", "__device__"},
    {"options.cuh", "__device__"},
    {"neighbors.cuh", "__device__ inline float4 read("},
    {"particle.cuh", "__device__ inline Particle unpack("},
    {"particle.cuh", "__device__ inline Particle load("},
    {"particle.cuh", "__device__ inline void store("},
});

// An inlined function with no debug information has the line of its caller. No line moves.
KernelFiles without_lines_in_wrappers(KernelFiles files) {
  constexpr std::string_view kAttribute = "__attribute__((nodebug)) ";
  for (const auto& [file, declaration] : kWrappers) {
    std::string& text = files.text[file];
    for (auto at = text.find(declaration); at != std::string::npos;
         at = text.find(declaration, at + kAttribute.size() + 1))
      text.insert(at, kAttribute);
  }
  return files;
}

// NVRTC reads a kernel's World from constant memory. Without this attribute, clang sometimes makes
// each thread copy all of it first, which would be most of a short kernel's instructions.
KernelFiles with_constant_worlds(KernelFiles files) {
  const std::regex kernel(R"((__global__[^(;]*\(\s*)(const World ))");
  for (auto& [name, text] : files.text)
    text = std::regex_replace(text, kernel, "$1__grid_constant__ $2");
  return files;
}

std::string compile_kernels(const ClangInput& input, const KernelFiles& files,
                            const std::stop_token& stop) {
  const TemporaryFolder folder;
  const std::string root = (folder / "").string();
  write_kernel_files(with_constant_worlds(without_lines_in_wrappers(files)), folder / "kernels");
  write_file(folder / "spillway.cu", input.source);
  std::vector<std::string> options = input.macros;
  // With NVRTC's macro, the kernels include no header of the toolkit.
  options.insert(options.end(), {"-std=c++20", "-D__CUDACC_RTC__", "-I" + root,
                                 fmt::format("-fdebug-prefix-map={}=", root)});
  // NVRTC inlines every function of the kernels. If clang left one as a call, each thread would
  // first copy the World to its local memory, and that would be half of some kernels' instructions.
  options.emplace_back("-fgpu-inline-threshold=100000");
  try {
    return ClangBuild(folder / "spillway.cu", input.arch, options, kToolLimits, stop)
        .compile_device_code();
  } catch (const Error& error) {
    std::string message(trimmed(error.what()));
    for (auto at = message.find(root); at != std::string::npos; at = message.find(root))
      message.erase(at, root.size());
    throw Error({Cause::kGpuRefused, "The virtual GPU cannot build these kernels.\n" + message,
                 "cudaErrorNotSupported"});
  }
}

}  // namespace

std::string clang_ptx_for(const gpu::Program& program, const std::stop_token& stop) {
  SPILLWAY_ASSERT(!program.source.empty());
  static std::mutex mutex;
  static std::deque<std::pair<ClangInput, std::string>> kept;  // the newest first
  const ClangInput input = input_of(program);
  {
    const std::scoped_lock lock(mutex);
    for (const auto& [known, ptx] : kept) {
      if (known == input) return ptx;
    }
  }
  std::string ptx = compile_kernels(input, program.kernel_files(), stop);
  const std::scoped_lock lock(mutex);
  kept.emplace_front(input, ptx);
  if (kept.size() > kMostKeptResults) kept.pop_back();
  return ptx;
}

}  // namespace spillway::vgpu
