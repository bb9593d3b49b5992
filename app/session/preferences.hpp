// What the window remembers from one run to the next.
#pragma once

#include <filesystem>
#include <glm/vec2.hpp>
#include <optional>
#include <string>

namespace spillway::app {

// Of the side panels, in pixels at a scale of one.
constexpr glm::vec2 kNarrowestColumns = {290, 320};
constexpr float kWidestColumn = 600;

struct Preferences {
  std::optional<glm::ivec2> size;
  glm::vec2 columns = kNarrowestColumns;
  bool projector = false;
  bool lab = false;
  std::string view = "water";
  bool has_seen_tour = false;

  bool operator==(const Preferences&) const = default;
};

// $XDG_CONFIG_HOME/spillway/window.json, or under ~/.config. Nothing if neither is known.
std::optional<std::filesystem::path> preferences_path();

// The defaults if there is no file. Both throw Error.
Preferences read_preferences(const std::filesystem::path& path);
void write_preferences(const std::filesystem::path& path, const Preferences& preferences);

}  // namespace spillway::app
