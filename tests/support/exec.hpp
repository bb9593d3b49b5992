// `spillway exec` on a program that a test has written.
#pragma once

#include "tests/support/command.hpp"

namespace spillway::test {

constexpr const char* kOnVirtual = "--backend virtual";

inline Json exec_source(const std::string& source, const std::string& flags, int exit_code) {
  const Scratch folder;
  return run(fmt::format("exec {} {}", folder.write("my.cu", source), flags), exit_code);
}

using KindsAndLines = std::vector<std::pair<std::string, int>>;

inline KindsAndLines kinds_and_lines(const Json& answer) {
  KindsAndLines found;
  for (const Json& finding : answer["findings"])
    found.emplace_back(finding["kind"], finding["line"]);
  return found;
}

}  // namespace spillway::test
