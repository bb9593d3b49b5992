#include "device/virtual/tools/wide_copies.hpp"

#include <fmt/format.h>

#include <regex>

#include "base/text.hpp"

namespace spillway::vgpu {

std::string with_wide_copies(std::string_view llvm_ir) {
  // A pointer's type, its attributes, and its value, which is a name or a constant expression.
  const std::string pointer = R"((ptr(?: addrspace\(\d\))?) [a-z ]*align (?:16|32|64|128) )"
                              R"((?:dereferenceable\(\d+\) )?([%@][^ ,]+|[a-z][a-z ]* \(.*?\)))";
  const std::regex copy(R"( *(?:tail )?call void @llvm\.mem(?:cpy|move)[.\w]*\()" + pointer + ", " +
                        pointer + R"(, i64 (16|32|48|64), i1 false\)(?: #\d+)?(, !dbg !\d+)?.*)");
  std::string result;
  int count = 0;
  for (const std::string_view line : lines_of(llvm_ir)) {
    std::match_results<std::string_view::const_iterator> parts;
    if (!has(line, "call void @llvm.mem") || line.size() > 2000 ||
        !std::regex_match(line.begin(), line.end(), parts, copy)) {
      result.append(line) += '\n';
      continue;
    }
    const std::string type = fmt::format("<{} x i32>", leading_int(parts.str(5)) / 4);
    result += fmt::format(
        "  %wide.{0} = load {1}, {4} {5}, align 16{6}\n  store {1} %wide.{0}, {2} {3}, align "
        "16{6}\n",
        count++, type, parts.str(1), parts.str(2), parts.str(3), parts.str(4), parts.str(6));
  }
  return result;
}

}  // namespace spillway::vgpu
