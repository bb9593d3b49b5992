// The particles of a traced warp, lit up: over the water, or in a close-up.
#pragma once

#include <imgui.h>

#include <functional>
#include <optional>

#include "app/panels/lens.hpp"
#include "app/session/live_warp.hpp"

namespace spillway::app {

// They differ in shape too: a ring, a large disc and a small disc.
constexpr ImU32 kOwnParticle = IM_COL32(255, 70, 160, 255);
constexpr ImU32 kJustRead = IM_COL32(255, 235, 60, 255);
constexpr ImU32 kReadBefore = IM_COL32(120, 200, 255, 255);

struct ParticleCanvas {
  std::function<ImVec2(glm::vec3)> pixel_of;
  float pixels_per_metre = 0;
};

inline ParticleCanvas canvas_of(const Lens& lens) {
  return {[lens](glm::vec3 point) { return lens.pixel_of(point); }, lens.pixels_per_metre({})};
}

// What the `pointed` lanes have just read gets a white ring.
void light_up_particles(const LiveWarp::Traced& traced, const ParticleCanvas& canvas,
                        std::uint32_t pointed);

// The particle that is drawn nearest to that pixel, if any is near.
std::optional<std::size_t> particle_near(const LiveWarp::Traced& traced,
                                         const ParticleCanvas& canvas, ImVec2 pixel);

}  // namespace spillway::app
