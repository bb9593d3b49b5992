#include "device/compile/program.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "device/compile/architectures.hpp"
#include "device/compile/ptx.hpp"

namespace spillway::gpu {

std::vector<std::string> Recipe::options() const {
  if (const auto objection = objection_to_arch(arch)) {
    throw bad_input("No code for this card: {}. 'spillway occupancy' needs no compiler.",
                    *objection);
  }
  std::vector<std::string> all = {fmt::format("-arch=sm_{}{}", arch, arch_suffix)};
  if (!standard.empty()) all.push_back("-std=" + standard);
  // -G brings line information of its own.
  all.insert(all.end(), {debug ? "-G" : "-lineinfo", "-Xptxas=-v"});
  if (max_registers) all.push_back(fmt::format("-maxrregcount={}", *max_registers));
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

const KernelReport& Program::kernel(std::string_view name) const {
  const auto found = std::ranges::find(kernels, name, &KernelReport::name);
  if (found == kernels.end()) {
    throw Error({Cause::kGpuRefused, fmt::format("The compiler reported no kernel '{}'.", name)});
  }
  return *found;
}

void Program::read_reports() {
  kernels = parse_ptxas_log(log);
  for (KernelReport& report : kernels) {
    report.attribute = cap_attribute_in(ptx_function(ptx, report.symbol));
  }
}

std::string nvcc_command(const Program& program, const KernelReport& kernel) {
  std::vector<std::string> words = program.recipe.options();
  words.insert(words.begin(), {"nvcc", "-cubin"});
  if (!program.file.empty()) {
    words.push_back(program.file);
    return shell_line(words);
  }
  const KernelFiles& files = program.kernel_files();
  const auto home = std::ranges::find_if(files.text, [&](const auto& file) {
    return file.first.ends_with(".cu") && has(file.second, " " + kernel.name + "(");
  });
  if (home != files.text.end()) words.push_back(files.folder / home->first);
  return shell_line(words);
}

}  // namespace spillway::gpu
