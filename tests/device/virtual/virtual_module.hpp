// Runs kernels on the virtual GPU, with no host program around them.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "device/virtual/launch.hpp"
#include "device/virtual/tools/clang_build.hpp"
#include "tests/support/process.hpp"

namespace spillway::test {

// Each kernel is `KERNEL name(int* out)`, and `out` has kOutputs elements.
class VirtualModule {
 public:
  static constexpr std::size_t kOutputs = 8192;

  explicit VirtualModule(const std::string& source) : source_(source) {
    const std::string file = folder_.write("kernels.cu", source);
    code_ = vgpu::decode_module(
        vgpu::ClangBuild(file, 90, {"-DKERNEL=extern \"C\" __global__ void"}).compile_device_code(),
        memory_);
  }

  vgpu::LaunchResult run(const char* kernel, vgpu::Extent grid, vgpu::Extent block,
                         vgpu::RunOptions options = {}) {
    vgpu::Region& region = memory_.allocate(vgpu::Space::kGlobal, kOutputs * sizeof(int), "out");
    std::memcpy(region.data, start.data(), start.size() * sizeof(int));
    region.mark_initialised(region.begin, start.size() * sizeof(int));
    const vgpu::Function* function = code_.kernel(kernel);
    if (function == nullptr) throw std::runtime_error(std::string("no kernel ") + kernel);
    const std::array<void*, 1> arguments = {&region.begin};
    vgpu::Launch launch{grid, block, 256,    vgpu::pack_arguments(*function, arguments.data()),
                        2,    2,     options};
    launch.traced = traced;
    launch.stop = stop;
    launch.takes_shortcuts = takes_shortcuts;
    vgpu::LaunchResult result = vgpu::run_kernel(code_, *function, launch, memory_);
    std::memcpy(out.data(), region.data, region.bytes);
    memory_.release(region);
    return result;
  }
  vgpu::LaunchResult run(const char* kernel, unsigned blocks, unsigned threads,
                         vgpu::RunOptions options = {}) {
    return run(kernel, {{blocks, 1, 1}}, {{threads, 1, 1}}, options);
  }

  [[nodiscard]] int line_of(const std::string& text) const {
    const std::string before = source_.substr(0, source_.find(text));
    return 1 + static_cast<int>(std::ranges::count(before, '\n'));
  }

  std::vector<int> out = std::vector<int>(kOutputs);
  // For the launches that follow.
  std::vector<int> start = out;  // the first values of `out`. The rest is uninitialised
  std::optional<vgpu::WarpChoice> traced;
  std::stop_token stop;
  bool takes_shortcuts = true;

 private:
  std::string source_;
  Scratch folder_;
  vgpu::AddressSpace memory_;
  vgpu::Code code_;
};

inline testing::AssertionResult is_clean(const vgpu::LaunchResult& result) {
  if (result.refusal) return testing::AssertionFailure() << result.refusal->what;
  if (!result.findings.empty()) return testing::AssertionFailure() << result.findings[0].message;
  return testing::AssertionResult(result.ending == vgpu::Ending::kFinished);
}

}  // namespace spillway::test
