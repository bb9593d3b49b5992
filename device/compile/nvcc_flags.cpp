#include "device/compile/nvcc_flags.hpp"

#include <algorithm>
#include <initializer_list>

#include "base/failure.hpp"
#include "base/text.hpp"

namespace spillway::gpu {
namespace {

// The value is as in "sm_86", "compute_86" or "arch=compute_80,code=[sm_80,sm_86]". One that names
// no number, such as "native", adds nothing.
void add_archs(std::string_view value, std::vector<std::string>& archs) {
  const std::string_view prefix = has(value, "sm_") ? "sm_" : "compute_";
  for (value = text_after(value, prefix); !value.empty(); value = text_after(value, prefix)) {
    const std::string arch =
        fmt::format("sm_{}", value.substr(0, value.find_first_not_of("0123456789af")));
    if (std::ranges::count(archs, arch) == 0) archs.push_back(arch);
  }
}

int register_cap_in(std::string_view value) {
  return parse_int(value, 0, 1 << 20, "-maxrregcount takes a number of registers");
}

}  // namespace

NvccFlags read_nvcc_flags(const std::vector<std::string>& words) {
  NvccFlags flags;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::size_t equals = word->find('=');
    const std::string name = word->substr(0, equals);
    const auto is = [&](std::initializer_list<std::string_view> spellings) {
      return std::ranges::count(spellings, name) > 0;
    };
    const auto value = [&] {
      if (equals != std::string::npos) return word->substr(equals + 1);
      if (++word == words.end()) throw bad_input("nvcc's flag {} needs a value.", name);
      return *word;
    };
    if (is({"-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode", "--generate-code"})) {
      add_archs(value(), flags.archs);
    } else if (is({"-maxrregcount", "--maxrregcount"})) {
      flags.max_registers = register_cap_in(value());
    } else if (is({"-std", "--std"})) {
      flags.standard = value();
    } else if (is({"-G", "--device-debug"})) {
      flags.debug = true;
    } else if (is({"-dlto", "--dlink-time-opt"})) {
      throw bad_input(
          "With {}, registers are allotted only when the whole program is linked. Leave the flag "
          "out, or link with -Xnvlink -v and inspect that log.",
          name);
    } else if (is({"-dc", "--device-c"})) {
      flags.others.emplace_back("-rdc=true");
    } else if (is({"-rdc", "--relocatable-device-code"})) {
      flags.others.push_back("-rdc=" + value());
    } else if (is({"-Xptxas", "--ptxas-options", "-Xcompiler", "--compiler-options", "-Xlinker",
                   "--linker-options", "-Xnvlink", "--nvlink-options"})) {
      // The value is another tool's flag, and must not be taken for one of nvcc's.
      const std::string passed = value();
      if (const std::string_view cap = text_after(passed, "maxrregcount="); !cap.empty())
        flags.max_registers = register_cap_in(cap.substr(0, cap.find_first_of(", ")));
      flags.others.insert(flags.others.end(), {name, passed});
    } else if (is({"-o", "--output-file", "-odir", "--output-directory", "-x", "--x", "-MF", "-MT",
                   "-keep-dir", "--keep-dir"})) {
      (void)value();
    } else if (!is({"-c",         "--compile", "-dw",
                    "--device-w", "-cubin",    "--cubin",
                    "-ptx",       "--ptx",     "-fatbin",
                    "--fatbin",   "-run",      "--run",
                    "-link",      "--link",    "-lib",
                    "--lib",      "-MD",       "-MMD",
                    "-MP",        "-lineinfo", "--generate-line-info"})) {
      flags.others.push_back(*word);
    }
  }
  if (flags.max_registers == 0) flags.max_registers.reset();  // to nvcc, that is no cap
  return flags;
}

}  // namespace spillway::gpu
