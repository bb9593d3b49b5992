#include "sim/divergence.hpp"

#include <algorithm>
#include <cmath>

#include "sim/scene/walls.hpp"
#include "sim/scene/warnings.hpp"

namespace spillway {
namespace {

std::optional<std::string> recent_jump(const Model& model, double time) {
  std::vector<std::pair<std::string, const Motion*>> motions;
  if (model.tank_motion) motions.emplace_back("the tank", &*model.tank_motion);
  for (const Body& body : model.bodies) {
    if (body.mover != kFixed)
      motions.emplace_back(label_of("obstacle", body.obstacle, ""), &model.motions.at(body.mover));
  }
  const double step = model.longest_step();
  for (const auto& [label, motion] : motions) {
    if (const auto jump =
            first_jump(*motion, model, std::max(time - 500 * step, 0.0), time + 3 * step)) {
      return fmt::format(
          "The cause is a jump of {:.3g} m in the motion of {}, at t = {:.4g} s. Spread the move "
          "over some time.",
          jump->size, label, jump->time);
    }
  }
  return std::nullopt;
}

// Whether the solid is within one and a half spacings of the point.
bool is_beside(const Model& model, const Voxels& solid, glm::dvec3 point) {
  const glm::dvec3 reach = 0.75 * model.pitch * glm::dvec3(1, model.dimension == 3 ? 1 : 0, 1);
  for (int k = 0; k < 125; ++k) {
    const glm::dvec3 step = glm::ivec3(k % 5, k / 5 % 5, k / 25) - 2;
    if (solid.holds(model.site_of(point + reach * step))) return true;
  }
  return false;
}

// A slow flow compresses water very little, unless a moving obstacle leaves it no way out.
std::optional<std::string> squeeze(const Model& model, const State& state) {
  if (model.motions.empty() || model.top_speed > 0.3 * model.sound_speed) return std::nullopt;
  std::vector<Particle> compressed;
  std::ranges::copy_if(state.particles, std::back_inserter(compressed), [&](const Particle& p) {
    return !p.removed && p.density_offset > 0.2 * model.density;
  });
  std::ranges::sort(compressed, std::greater(), &Particle::density_offset);

  const MotionSample now = motion_at(model, state.progress.time);
  for (const Particle& particle : compressed) {
    const glm::dvec3 place = particle.position;
    std::string mover;
    std::string other = "the walls around it";
    for (std::size_t k = 0; k < model.obstacle_regions.size(); ++k) {
      const auto body = std::ranges::find(model.bodies, k, &Body::obstacle);
      const bool moves = body != model.bodies.end() && body->mover != kFixed;
      if (is_beside(model, model.obstacle_regions[k],
                    moves ? place - offset_of(*body, now) : place))
        (moves && mover.empty() ? mover : other) = label_of("obstacle", k, "");
    }
    if (mover.empty()) continue;
    return fmt::format(
        "Water is squeezed between {}, which moves, and {}, near {}. Leave a gap of a few "
        "spacings, "
        "so that the water can flow out.",
        mover, other, point_text(model.centre + place, model.dimension));
  }
  return std::nullopt;
}

}  // namespace

std::string cause_of_divergence(const Model& model, const State& state) {
  if (const auto cause = recent_jump(model, state.progress.time)) return *cause;
  if (const auto cause = squeeze(model, state)) return *cause;
  return "In the scene's [physics], raise sound_speed or leave it out, or lower courant.";
}

Failure divergence_in(const Model& model, const State& state) {
  return {Cause::kDiverged,
          fmt::format("The simulation diverged in step {} (t = {:.6g} s): a particle's density "
                      "left the rest density by half, or its speed passed {} times the sound "
                      "speed of {:.4g} m/s. {}",
                      state.progress.step + 1, state.progress.time, kSpeedLimit, model.sound_speed,
                      cause_of_divergence(model, state))};
}

}  // namespace spillway
