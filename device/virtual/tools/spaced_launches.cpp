#include "device/virtual/tools/spaced_launches.hpp"

#include <algorithm>
#include <string_view>

#include "base/text.hpp"

namespace spillway::vgpu {
namespace {

// `before` is all the text before three opening brackets.
bool is_launch_after(std::string_view before) {
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const bool is_in_string = std::ranges::count(line, '"') % 2 == 1;
  return !is_in_string && !has(line, "//") && !trimmed(line).ends_with("operator");
}

}  // namespace

std::string without_spaced_launches(std::string source) {
  for (std::size_t at = source.find("<<"); at != std::string::npos;
       at = source.find("<<", at + 1)) {
    const std::string_view rest = std::string_view(source).substr(at);
    const bool is_spaced = rest.starts_with("<< <");
    if ((!is_spaced && !rest.starts_with("<<<")) || !is_launch_after({source.data(), at})) continue;
    const std::size_t end = rest.substr(0, std::min(rest.find(';'), rest.find(">>>"))).find(">> >");
    if (end != std::string::npos) source.replace(at + end, 4, " >>>");
    if (is_spaced) source.replace(at, 4, "<<< ");
  }
  return source;
}

}  // namespace spillway::vgpu
