// Files that the build puts inside the program (cmake/Embed.cmake), named by their path in the
// source tree.
#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace spillway {

// Both views are followed by a zero byte.
struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

std::span<const EmbeddedFile> embedded_kernels();
std::span<const EmbeddedFile> embedded_scenes();
std::span<const EmbeddedFile> embedded_released_scenes();
std::span<const EmbeddedFile> embedded_tutorials();

inline std::string_view embedded_text(std::span<const EmbeddedFile> files, std::string_view path) {
  const auto file = std::ranges::find(files, path, &EmbeddedFile::path);
  if (file == files.end()) throw std::logic_error("not embedded: " + std::string(path));
  return file->text;
}

}  // namespace spillway
