#include "app/cli/passed_flags.hpp"

#include <algorithm>
#include <filesystem>

namespace spillway::app {

std::vector<std::string> take_nvcc_flags(std::span<const char* const>& words) {
  const auto command = std::ranges::find_if(words.subspan(1),
                                            [](std::string_view word) { return word != "--json"; });
  const std::string_view name = command == words.end() ? "" : *command;
  const auto dashes = std::ranges::find(words, std::string_view("--"));
  if (dashes == words.end() || (name != "inspect" && name != "disassemble")) return {};
  std::vector<std::string> flags(dashes + 1, words.end());
  std::erase(flags, "--json");
  words = {words.begin(), dashes};
  return flags;
}

// "--" also keeps a file whose name starts with a dash from being taken for a flag.
void require_file_for_nvcc(Options& o) {
  if (o.file || o.nvcc_flags.empty()) return;
  std::error_code ignored;
  const std::string first = o.nvcc_flags.front();
  if (o.log || (first.starts_with('-') && !std::filesystem::exists(first, ignored)))
    throw bad_input("Flags after -- go to nvcc, so name a file to compile before them.");
  o.file = first;
  o.nvcc_flags.erase(o.nvcc_flags.begin());
}

}  // namespace spillway::app
