#include "sim/io/parts_record.hpp"

#include <glm/gtc/quaternion.hpp>

#include "base/bytes.hpp"
#include "base/failure.hpp"
#include "sim/scene/open_boundaries.hpp"
#include "sim/scene/warnings.hpp"

namespace spillway {
namespace {

// These two are part of the checkpoint's format. One BodyRecord follows for each body.
struct PartsHeader {
  std::int64_t entered;
  std::int64_t left;
  std::int64_t next_id;
  std::uint64_t bodies;
};

struct BodyRecord {
  Box bounds;  // of its particles, around its centre of mass
  glm::vec3 position;
  glm::vec4 orientation;  // x, y, z, and then the real part
  glm::vec3 velocity;
  glm::vec3 angular_velocity;
  glm::vec3 acceleration;
  glm::vec3 angular_acceleration;
  std::uint32_t particles;
};

static_assert(sizeof(PartsHeader) == 32 && sizeof(BodyRecord) == 128);

bool is_possible(const BodyRecord& body) {
  return std::abs(glm::length(body.orientation) - 1) < 1e-3 &&
         std::isfinite(glm::length(body.position) + glm::length(body.velocity) +
                       glm::length(body.angular_velocity) + glm::length(body.acceleration) +
                       glm::length(body.angular_acceleration));
}

}  // namespace

std::string parts_record(const Model& model, const State& state) {
  const Progress& at = state.progress;
  std::string bytes;
  put(bytes, PartsHeader{at.entered, at.left, at.next_id, state.bodies.size()});
  for (std::size_t k = 0; k < state.bodies.size(); ++k) {
    const BodyShape& shape = *model.rigid_bodies.at(k).shape;
    const BodyState& body = state.bodies[k];
    const glm::quat q = body.orientation;
    put(bytes, BodyRecord{shape.bounds,
                          body.position,
                          {q.x, q.y, q.z, q.w},
                          body.velocity,
                          body.angular_velocity,
                          body.acceleration,
                          body.angular_acceleration,
                          static_cast<std::uint32_t>(shape.particles.size())});
  }
  return bytes;
}

void take_parts_record(std::string_view& bytes, const Model& model, const std::string& name,
                       State& state) {
  const auto require_sound = [&](bool is_sound) {
    if (!is_sound) throw bad_input("The checkpoint '{}' is damaged in its bodies or inlets.", name);
  };
  const auto misfit = [&](const std::string& cause) {
    return bad_input(
        "The water in '{}' does not fit the scene '{}': {}. Undo that change, or start a new run.",
        name, model.name, cause);
  };
  require_sound(bytes.size() >= sizeof(PartsHeader));
  const auto header = take<PartsHeader>(bytes);
  require_sound(header.bodies <= bytes.size() / sizeof(BodyRecord) && header.next_id >= 0 &&
                header.next_id < model.fluid_count && header.left >= 0 && header.left < 1LL << 62);
  if (header.bodies != model.free_bodies().size())
    throw misfit(
        fmt::format("it has {} bodies, not {}", model.free_bodies().size(), header.bodies));
  if (std::isfinite(state.progress.time) &&
      static_cast<double>(header.entered) != particles_entered(model, state.progress.time))
    throw misfit("an [[inlet]] has another size or flow");
  state.progress.entered = header.entered;
  state.progress.left = header.left;
  state.progress.next_id = header.next_id;

  for (const RigidBody& body : model.free_bodies()) {
    const auto saved = take<BodyRecord>(bytes);
    require_sound(is_possible(saved));
    const Box& bounds = body.shape->bounds;
    if (saved.particles != body.shape->particles.size() ||
        !(glm::distance(saved.bounds.min, bounds.min) +
              glm::distance(saved.bounds.max, bounds.max) <
          0.01 * model.spacing)) {
      throw misfit(label_of("body", body.source, model.scene.bodies[body.source].region.name) +
                   " has another shape or centre of mass");
    }
    const glm::vec4 q = saved.orientation;
    state.bodies.push_back({saved.position,
                            {q.w, q.x, q.y, q.z},
                            saved.velocity,
                            saved.angular_velocity,
                            saved.acceleration,
                            saved.angular_acceleration});
  }
}

}  // namespace spillway
