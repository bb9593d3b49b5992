#include "compat/released_kernels.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>
#include <sstream>

namespace spillway::compat {
namespace {

// Each line without its spaces, and each word outside a comment.
std::set<std::string> pieces_of(const TextByName& files) {
  std::set<std::string> pieces;
  for (const auto& [name, text] : files) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      std::string spaced = line.substr(0, line.find("//"));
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

double count_shared(const std::set<std::string>& some, const std::set<std::string>& others) {
  return static_cast<double>(
      std::ranges::count_if(some, [&](const auto& piece) { return others.contains(piece); }));
}

// The Jaccard index of the edited files and the version's files of the same names: 1 if they are
// equal, and 0 if they share nothing.
double similarity(const TextByName& edited, TextByName version) {
  std::erase_if(version, [&](const auto& file) { return !edited.contains(file.first); });
  const std::set<std::string> users = pieces_of(edited);
  const std::set<std::string> originals = pieces_of(version);
  const double shared = count_shared(users, originals);
  return shared / std::max(1.0, static_cast<double>(users.size() + originals.size()) - shared);
}

// No one file can mark a folder as the release's, because the user may edit or delete any file.
bool came_from(const TextByName& released, const TextByName& today, const TextByName& edited) {
  const double to_released = similarity(edited, released);
  const double to_today = similarity(edited, today);
  if (std::max(to_released, to_today) > 0.5) return to_released > to_today;

  // The user wrote most of the text, so only the names that it uses can tell.
  const std::set<std::string> users = pieces_of(edited);
  return count_shared(users, pieces_of(released)) > count_shared(users, pieces_of(today));
}

}  // namespace

TextByName originals_of(const TextByName& edited, const TextByName& today) {
  TextByName released;
  for (const EmbeddedFile& file : embedded_released_kernels()) {
    released[std::filesystem::path(file.path).filename()] = file.text;
  }
  return came_from(released, today, edited) ? released : today;
}

bool is_released_kernel_file(std::string_view text) {
  return std::ranges::count(embedded_released_kernels(), text, &EmbeddedFile::text) > 0;
}

}  // namespace spillway::compat
