// A scene as its file gives it; docs/scenes.md has the format. A 2D vector (a, b) is held as
// (a, 0, b), so z is always up.
#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spillway {

constexpr int kSceneVersion = 1;
constexpr double kSmallestSpacing = 1e-6;  // m
constexpr double kLargestSpacing = 1e3;

struct Box {
  glm::dvec3 min{};
  glm::dvec3 max{};
};

struct Scene {
  std::string name;
  int dimension = 3;
  double spacing = 0;               // m between particles at the start
  glm::dvec3 gravity{0, 0, -9.81};  // m/s^2

  double density = 1000;                  // kg/m^3, at rest
  std::optional<double> smoothing_ratio;  // h / spacing, 1 to 3. Unset: sqrt(dimension)
  std::optional<double> sound_speed;      // m/s. Unset: ten times the speed of the longest fall
  double artificial_viscosity = 0.1;      // Monaghan's alpha, 0 to 10
  double density_diffusion = 0.1;         // delta, 0 to 1
  double courant = 0.2;                   // the share of h that sound crosses in a step

  Box tank;
  bool open_top = false;
  std::vector<Box> fluid;
  std::vector<Box> obstacles;
};

// These throw Error, naming the file, the line and the cause.
Scene parse_scene(std::string_view toml_text, const std::string& name);
Scene load_scene(const std::string& path_or_built_in_name);

std::vector<std::string> built_in_scenes();

}  // namespace spillway
