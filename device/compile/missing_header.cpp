#include "device/compile/missing_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/process.hpp"
#include "base/text.hpp"
#include "device/compile/nvrtc.hpp"
#include "device/compile/toolkit.hpp"

namespace spillway::gpu {
namespace {

struct HeaderPackage {
  std::string_view start;  // of its headers' names
  std::string_view name;
};

constexpr auto kHeaderPackages = std::to_array<HeaderPackage>({
    {"cublas", "libcublas-dev"},
    {"nvblas", "libcublas-dev"},
    {"curand", "libcurand-dev"},
    {"cufft", "libcufft-dev"},
    {"cudalibxt", "libcufft-dev"},
    {"cusparse.h", "libcusparse-dev"},
    {"cusparse_", "libcusparse-dev"},
    {"cusolver", "libcusolver-dev"},
    {"cufile", "libcufile-dev"},
    {"npp", "libnpp-dev"},
    {"nvjpeg.h", "libnvjpeg-dev"},
    {"nvJitLink", "libnvjitlink-dev"},
    {"nvFatbin", "libnvfatbin-dev"},
    {"nvml", "cuda-nvml-dev"},
    {"nvtx3/", "cuda-nvtx-dev"},
    {"nvrtc", "cuda-nvrtc-dev"},
    {"cupti", "cuda-cupti-dev"},
    {"nvperf_", "cuda-cupti-dev"},
    {"cuda_profiler_api", "cuda-profiler-api"},
    {"cudaProfiler", "cuda-profiler-api"},
    {"cudnn", "libcudnn-dev"},
    {"nccl", "nccl"},
    {"cutensor", "cutensor"},
    {"cutlass/", "cutlass"},
    {"cute/", "cutlass"},
});

// pixi keeps an environment in PROJECT/.pixi/envs/NAME.
std::string command_to_add(const std::string& package) {
  const std::filesystem::path prefix = toolkit_prefix();
  const std::filesystem::path project = prefix.parent_path().parent_path().parent_path();
  const std::string manifest = project / "pixi.toml";
  if (prefix.parent_path().parent_path().filename() != ".pixi" ||
      !std::filesystem::exists(manifest)) {
    if (!std::filesystem::exists(prefix / "conda-meta")) return "pixi add " + package;
    return shell_line(std::vector<std::string>{"micromamba", "install", "--prefix", prefix, "-c",
                                               "conda-forge", package});
  }

  const std::string pixi = find_program("pixi", {project / ".tools/pixi/bin"}).value_or("pixi");
  std::vector<std::string> add = {pixi,    "add", package, "--no-install", "--manifest-path",
                                  manifest};
  // Each version of CUDA has a feature of its own, and needs its own version of the package.
  const std::string feature =
      fmt::format("cuda{}", leading_int(text_after(compiler_version(), " ")));
  if (has(read_text(manifest, 1 << 20), "[feature." + feature + "."))
    add.insert(add.end(), {"--feature", feature});
  const std::vector<std::string> install = {pixi,     "install",       "--manifest-path",
                                            manifest, "--environment", prefix.filename()};
  return shell_line(add) + " && " + shell_line(install);
}

}  // namespace

// As in: my.cu:2:10: fatal error: cufft.h: No such file or directory
std::string_view missing_header_in(std::string_view log) {
  const std::string_view rest = text_after(log, ": fatal error: ");
  const std::size_t end = rest.substr(0, rest.find('\n')).find(": No such file");
  return end == std::string_view::npos ? "" : rest.substr(0, end);
}

std::string advice_on_header(std::string_view header) {
  const auto* const package = std::ranges::find_if(
      kHeaderPackages, [&](const HeaderPackage& one) { return header.starts_with(one.start); });
  if (package != kHeaderPackages.end()) {
    return fmt::format(
        "{} is not installed. It is in the conda-forge package {}, which this adds:\n  {}", header,
        package->name, command_to_add(std::string(package->name)));
  }
  if (header.starts_with("nvToolsExt"))
    return fmt::format("Since CUDA 12.9 this header is <nvtx3/{}>.", header);
  if (header.starts_with("helper_")) {
    return fmt::format(
        "If {} is from NVIDIA's cuda-samples, name the folder Common of those samples with -I.",
        header);
  }
  return fmt::format("Name the folder that holds {} with -I.", header);
}

}  // namespace spillway::gpu
