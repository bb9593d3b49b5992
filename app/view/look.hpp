// How the water is shown. Flags and panels both edit it.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/settings.hpp"
#include "sim/paint.hpp"

namespace spillway::app {

// The surface, and then particles in the order of Paint.
constexpr std::array<std::string_view, 9> kViewNames = {
    "water", "speed", "pressure", "density", "block", "warp", "sm", "memory", "neighbours"};

// Leaves out the water on the side of a plane that faces the camera at first.
struct Cut {
  int axis = 1;
  float at = 0.5F;  // 0 to 1, across the tank
};

struct Look {
  bool surface = true;
  Paint paint = Paint::kSpeed;  // of particles, when they are shown
  std::optional<Cut> cut;       // only in 3D
  bool cells = false;

  [[nodiscard]] std::size_t view() const {
    return surface ? 0 : 1 + static_cast<std::size_t>(paint);
  }
  void show(std::size_t view);
  [[nodiscard]] glm::vec4 plane(const Model& model) const;  // for render::Posture
};

// Takes one of kViewNames. Throws Error.
Look look_named(std::string_view view, Backend backend);

}  // namespace spillway::app
