// Line plots as SVG, which any browser opens.
#pragma once

#include <glm/vec2.hpp>
#include <string>
#include <vector>

namespace spillway {

// Spillway's result is drawn as a line, and the reference as dots of the same colour.
struct Comparison {
  std::string label;
  std::vector<glm::dvec2> ours = {};
  std::vector<glm::dvec2> reference = {};
};

struct Plot {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Comparison> curves = {};
};

// The plots in two columns, with a caption under them.
std::string svg_of(const std::vector<Plot>& plots, const std::string& caption);

}  // namespace spillway
