// A user's touch on a running simulation. However wild the mouse, the water must survive it, so a
// hand only asks: speeds are bounded, and an obstacle stops short of crushing anything.
#pragma once

#include <glm/mat3x3.hpp>

#include "sim/solver.hpp"

namespace spillway {

constexpr double kSteepestTilt = 45;  // degrees

// An obstacle that is being dragged, or a free body that is being held.
struct Grip {
  std::size_t obstacle = 0;  // the bodies are numbered after the obstacles
  glm::dvec3 offset{};       // where it is wanted, from its place in the scene
};

struct Touch {
  std::optional<Hand> hand;
  std::optional<Grip> grip;  // it does nothing until the model has made that obstacle a mover
};

// What a user has changed in the scene's physics.
struct Tuning {
  glm::dvec2 tilt{};  // for tilt_of()
  std::optional<double> viscosity;
};

// Solver::advance(), in stretches, with the touch applied before each.
[[nodiscard]] Status advance_with(const Touch& touch, Solver& solver, std::int64_t last_step,
                                  Timings* timings = nullptr);

// The scene in which that obstacle is a mover. Throws Error if it cannot be dragged.
Scene with_loose_obstacle(Scene scene, const Model& model, std::size_t obstacle);

inline bool is_free_body(const Model& model, std::size_t solid) {
  return solid >= model.obstacle_regions.size();
}

std::optional<std::size_t> mover_of(const Model& model, std::size_t obstacle);
// From its place in the scene.
glm::dvec3 obstacle_offset(const Model& model, std::size_t obstacle, double time);

bool can_tilt(const Scene& scene);
// How a tank sees gravity when it is turned by so many degrees: x lowers its +x end, y its +y end.
glm::dmat3 tilt_of(glm::dvec2 degrees);
// The viscosity that halves the time step.
double thickest_viscosity(const Model& model);

}  // namespace spillway
