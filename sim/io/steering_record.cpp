#include "sim/io/steering_record.hpp"

#include <glm/geometric.hpp>

#include "base/bytes.hpp"
#include "base/failure.hpp"

namespace spillway {

static_assert(sizeof(SteeredObstacle) == 96, "It is part of the checkpoint's format.");

std::string steering_record(const Model& model) {
  std::string list;
  for (const Body& body : model.bodies) {
    if (body.mover == kFixed) continue;
    if (const std::optional<Glide>& glide = model.motions[body.mover].glide)
      put(list, SteeredObstacle{body.obstacle, *glide});
  }
  std::string count;
  put(count, std::uint64_t{list.size() / sizeof(SteeredObstacle)});
  return count + list;
}

std::vector<SteeredObstacle> take_steering_record(std::string_view& bytes,
                                                  const std::string& name) {
  const auto require_sound = [&](bool is_sound) {
    if (!is_sound)
      throw bad_input("The checkpoint '{}' is damaged or cut short in its obstacles.", name);
  };
  require_sound(bytes.size() >= sizeof(std::uint64_t));
  const auto count = take<std::uint64_t>(bytes);
  require_sound(count <= kMostMovers && count * sizeof(SteeredObstacle) <= bytes.size());
  std::vector<SteeredObstacle> all(count);
  for (SteeredObstacle& steered : all) {
    steered = take<SteeredObstacle>(bytes);
    const Glide& glide = steered.glide;
    require_sound(glide.rate > 0 &&
                  std::isfinite(glide.start + glide.rate + glm::length(glide.offset) +
                                glm::length(glide.velocity) + glm::length(glide.aim)));
  }
  return all;
}

}  // namespace spillway
