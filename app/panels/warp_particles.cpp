#include "app/panels/warp_particles.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/panels/widgets.hpp"

namespace spillway::app {

void light_up_particles(const LiveWarp::Traced& traced, const ParticleCanvas& canvas,
                        std::uint32_t pointed) {
  if (!traced.walk) return;
  const WarpWalk& walk = *traced.walk;
  const gpu::StepSample& sample = *traced.sample;
  const float radius =
      std::clamp(0.45F * traced.spacing * canvas.pixels_per_metre, em(0.14F), em(0.5F));
  ImDrawList* list = ImGui::GetWindowDrawList();
  const auto disc = [&](std::size_t particle, float size, ImU32 colour) {
    if (sample.is_in_the_tank(particle))
      list->AddCircleFilled(canvas.pixel_of(sample.positions[particle]), size, colour, 10);
  };
  const auto ring = [&](std::size_t particle, float size, ImU32 colour) {
    if (sample.is_in_the_tank(particle))
      list->AddCircle(canvas.pixel_of(sample.positions[particle]), size, colour, 12, em(0.11F));
  };
  for (const auto& [particle, stop] : walk.first_reads()) {
    if (stop <= walk.at()) disc(particle, 0.55F * radius, kReadBefore);
  }
  for (const std::size_t particle : walk.particles_just_read()) disc(particle, radius, kJustRead);
  for (const std::size_t particle : sample.own_particles)
    ring(particle, radius + em(0.07F), kOwnParticle);
  for (const std::size_t particle : walk.particles_just_read(pointed))
    ring(particle, radius + em(0.25F), IM_COL32_WHITE);
}

std::optional<std::size_t> particle_near(const LiveWarp::Traced& traced,
                                         const ParticleCanvas& canvas, ImVec2 pixel) {
  std::optional<std::size_t> nearest;
  float least = std::max(em(1), traced.spacing * canvas.pixels_per_metre);
  // In 3D, walls lie in front of the water, so a wall particle counts only where there is no water.
  for (std::size_t k = 0; k < traced.sample->positions.size(); ++k) {
    if (std::cmp_equal(k, traced.size.copied) && nearest) break;
    if (!traced.sample->is_in_the_tank(k)) continue;
    const ImVec2 at = canvas.pixel_of(traced.sample->positions[k]);
    if (const float away = std::hypot(at.x - pixel.x, at.y - pixel.y); away < least) {
      least = away;
      nearest = k;
    }
  }
  return nearest;
}

}  // namespace spillway::app
