// Converts between the tank's coordinates and the pixels of the view, the current ImGui window.
#pragma once

#include <imgui.h>

#include <glm/matrix.hpp>
#include <optional>

#include "render/stage.hpp"

namespace spillway::app {

class Lens {
 public:
  Lens(const render::Camera& camera, const render::Posture& posture)
      : corner_(ImGui::GetWindowPos().x, ImGui::GetWindowPos().y),
        size_(ImGui::GetWindowSize().x, ImGui::GetWindowSize().y),
        view_(camera.view(size_.x / size_.y) * posture.tank),
        focal_(render::Camera::focal_length() * size_.y) {}

  // A direction as it looks: x to the right, y down, z toward the eye.
  [[nodiscard]] glm::vec3 seen(glm::vec3 direction) const {
    return glm::mat3(view_) * direction * glm::vec3(1, -1, 1);
  }

  // Zero or less behind the eye.
  [[nodiscard]] float pixels_per_metre(glm::vec3 point) const {
    return focal_ / -(view_ * glm::vec4(point, 1)).z;
  }

  [[nodiscard]] ImVec2 pixel_of(glm::vec3 point) const {
    const glm::vec2 across = glm::vec2(view_ * glm::vec4(point, 1)) * glm::vec2(1, -1);
    const glm::vec2 pixel = corner_ + 0.5F * size_ + across * pixels_per_metre(point);
    return {pixel.x, pixel.y};
  }

  [[nodiscard]] render::Ray ray_at(ImVec2 pixel) const {
    const glm::vec2 across = (glm::vec2(pixel.x, pixel.y) - corner_ - 0.5F * size_) / focal_;
    return {glm::inverse(view_)[3],
            glm::normalize(glm::vec3(across.x, -across.y, -1) * glm::mat3(view_))};
  }

 private:
  glm::vec2 corner_;
  glm::vec2 size_;
  glm::mat4 view_;
  float focal_;
};

}  // namespace spillway::app
