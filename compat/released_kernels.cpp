#include "compat/released_kernels.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>
#include <sstream>

namespace spillway::compat {
namespace {

// Each line without its spaces, and each word. Lines tell where an edited file came from. Words do
// so even if the user has rewritten every line.
std::set<std::string> pieces_of(const TextByName& files) {
  std::set<std::string> pieces;
  for (const auto& [name, text] : files) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      std::string spaced = line;
      std::ranges::replace_if(
          spaced, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
      std::istringstream words(spaced);
      for (std::string word; words >> word;) pieces.insert(word);

      std::erase_if(line, [](unsigned char c) { return std::isspace(c) != 0; });
      pieces.insert(line);
    }
  }
  return pieces;
}

std::ptrdiff_t count_shared(const std::set<std::string>& pieces, const TextByName& files) {
  const std::set<std::string> theirs = pieces_of(files);
  return std::ranges::count_if(pieces, [&](const auto& piece) { return theirs.contains(piece); });
}

}  // namespace

// No one file can mark a folder as the release's, because the user may edit or delete any file. So
// the folder belongs to the version that it shares more text with. In a tie, either would do.
TextByName originals_of(const TextByName& edited, const TextByName& today) {
  TextByName released;
  for (const EmbeddedFile& file : embedded_released_kernels()) {
    released[std::filesystem::path(file.path).filename()] = file.text;
  }
  for (const auto& [name, text] : today) {
    const bool stands_alone = name.ends_with(".cu") && text.find("\n#include") == std::string::npos;
    if (stands_alone) released.try_emplace(name, text);
  }
  const std::set<std::string> pieces = pieces_of(edited);
  return count_shared(pieces, released) > count_shared(pieces, today) ? released : today;
}

bool is_released_kernel_file(std::string_view text) {
  return std::ranges::count(embedded_released_kernels(), text, &EmbeddedFile::text) > 0;
}

}  // namespace spillway::compat
