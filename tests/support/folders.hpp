// Watching the folder that a run writes to.
#pragma once

#include <map>
#include <thread>

#include "tests/support/process.hpp"

namespace spillway::test {

using Files = std::map<std::string, std::size_t>;  // with a hash of each

inline Files files_in(const Scratch& folder) {
  Files files;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    files[entry.path().filename()] = std::hash<std::string>()(folder.read(entry.path().filename()));
  }
  return files;
}

// False if the process has ended.
inline bool wait_for_file(Process& process, const std::string& path) {
  while (process.running() && !std::filesystem::exists(path))
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return process.running();
}

}  // namespace spillway::test
