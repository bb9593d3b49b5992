#include "device/virtual/tools/wide_copies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "base/text.hpp"

namespace spillway::vgpu {
namespace {

struct AlignedCopy {
  std::string to;  // a pointer
  std::string from;
  int bytes = 0;
  int width = 0;      // of one load, in bytes
  std::string place;  // the metadata that names the source line
};

// `number` makes the names of the new values unique.
std::string loads_and_stores(const AlignedCopy& copy, int number) {
  std::string text;
  for (int offset = 0; offset < copy.bytes; offset += copy.width) {
    text += fmt::format(
        "  %from.{0}.{1} = getelementptr inbounds i8, ptr {2}, i64 {1}\n"
        "  %to.{0}.{1} = getelementptr inbounds i8, ptr {3}, i64 {1}\n"
        "  %wide.{0}.{1} = load <{4} x i32>, ptr %from.{0}.{1}, align {5}{6}\n"
        "  store <{4} x i32> %wide.{0}.{1}, ptr %to.{0}.{1}, align {5}{6}\n",
        number, offset, copy.from, copy.to, copy.width / 4, copy.width, copy.place);
  }
  return text;
}

}  // namespace

std::string with_wide_copies(std::string_view llvm_ir) {
  // A pointer's alignment, and its value, which is a name or a constant expression.
  const std::string pointer = R"(ptr align (8|16|32|64|128) ([%@][^ ,]+|[a-z][a-z ]* \(.*?\)))";
  const std::regex call(R"( *call void @llvm\.memcpy\.p0\.p0\.i64\()" + pointer + ", " + pointer +
                        R"(, i64 (8|16|32|48|64), i1 false\)(?: #\d+)?(, !dbg !\d+)?.*)");
  std::string result;
  int count = 0;
  for (const std::string_view line : lines_of(llvm_ir)) {
    std::match_results<std::string_view::const_iterator> parts;
    if (has(line, "call void @llvm.memcpy") && line.size() <= 2000 &&
        std::regex_match(line.begin(), line.end(), parts, call)) {
      const int bytes = leading_int(parts.str(5));
      const int width = std::min(bytes, 16);
      if (std::min(leading_int(parts.str(1)), leading_int(parts.str(3))) >= width) {
        result +=
            loads_and_stores({parts.str(2), parts.str(4), bytes, width, parts.str(6)}, count++);
        continue;
      }
    }
    result.append(line) += '\n';
  }
  return result;
}

}  // namespace spillway::vgpu
