// What a program may change between steps: the physics, the free bodies and the obstacles. Vectors
// and angles are as in a scene file.
#include <fmt/ranges.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "base/spelling.hpp"
#include "python/shared_solver.hpp"
#include "sim/measure/body_motion.hpp"
#include "sim/touch.hpp"

namespace spillway::python {
namespace {

using Numbers = std::vector<double>;

glm::dvec3 vector_along(const std::vector<int>& axes, const Numbers& numbers,
                        std::string_view what) {
  const auto is_usable = [](double number) { return std::abs(number) < 1e9; };
  if (numbers.size() != axes.size() || !std::ranges::all_of(numbers, is_usable))
    throw bad_input("In this scene, {} takes {} finite number{}, not {}.", what, axes.size(),
                    axes.size() == 1 ? "" : "s", numbers);
  glm::dvec3 vector{};
  for (std::size_t k = 0; k < axes.size(); ++k) vector[axes[k]] = numbers[k];
  return vector;
}

std::size_t index_of_name(const std::vector<std::string_view>& names, std::string_view name,
                          std::string_view kind) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end() && !name.empty()) return found - names.begin();
  throw bad_input("The scene has no {} with the name '{}'.{} The names are {}.", kind, name,
                  did_you_mean(name, names), names);
}

auto motions_of_bodies(const Solver& solver) {
  std::vector<std::tuple<std::string, Numbers, Numbers, Numbers, Numbers>> all;
  for (const BodyState& body : solver.bodies()) {
    const BodyMotion motion = motion_of(solver.model(), body);
    all.emplace_back(solver.model().scene.bodies[all.size()].region.name, motion.position,
                     motion.rotation, motion.velocity, motion.angular_velocity);
  }
  return all;
}

void push_body(Solver& solver, const std::string& name, const std::optional<Numbers>& velocity,
               const std::optional<Numbers>& spin) {
  const Scene& scene = solver.model().scene;
  std::vector<std::string_view> names;
  names.reserve(scene.bodies.size());
  for (const FreeBody& body : scene.bodies) names.push_back(body.region.name);
  const std::size_t index = index_of_name(names, name, "[[body]]");
  BodyState body = solver.bodies()[index];
  if (velocity) body.velocity = vector_along(scene.axes(), *velocity, "a velocity");
  // In 2D, an angle that is anticlockwise in the picture is about -y.
  if (spin) {
    body.angular_velocity = glm::radians(
        scene.dimension == 2 ? -vector_along({1}, *spin, "an angular velocity")
                             : vector_along(scene.axes(), *spin, "an angular velocity"));
  }
  solver.push(index, body.velocity, body.angular_velocity);
}

void steer_obstacle(Solver& solver, const std::string& name, const Numbers& offset,
                    double response_time) {
  const Model& model = solver.model();
  std::vector<std::string_view> names;
  names.reserve(model.scene.obstacles.size());
  for (const Region& obstacle : model.scene.obstacles) names.push_back(obstacle.name);
  const std::optional<std::size_t> mover =
      mover_of(model, index_of_name(names, name, "[[obstacle]]"));
  if (!mover) {
    throw bad_input(
        "To be steered, the obstacle '{}' needs a motion that does not turn it. An offset of "
        "zeros is enough.",
        name);
  }
  const glm::dvec3 aim = vector_along(model.scene.axes(), offset, "an offset");
  if (aim * model.period != glm::dvec3())
    throw bad_input("An obstacle cannot move along a periodic axis.");
  // The motion is sampled once in a step, so it must be smooth over a few steps.
  const double shortest = 4 * model.longest_step();
  if (!(response_time >= shortest && response_time < 1e9))
    throw bad_input(
        "The response time is {} s, but must be finite, and in this scene at least {:.3g} s.",
        response_time, 1.01 * shortest);
  const double time = solver.progress().time;
  const Motion& motion = model.motions[*mover];
  const Pose now = motion.at(time, model.longest_step());
  solver.steer(*mover, {time, 1 / response_time, now.offset, now.velocity, aim});
}

void change_physics(Solver& solver, const Numbers& gravity, double viscosity) {
  if (!(viscosity >= 0 && viscosity <= 1e3))
    throw bad_input("The kinematic viscosity is {}, but must be from 0 to 1000 m^2/s.", viscosity);
  solver.retune(vector_along(solver.model().scene.axes(), gravity, "gravity"), viscosity);
}

std::pair<Numbers, double> physics_of(const Solver& solver) {
  Numbers gravity;
  for (const int axis : solver.model().scene.axes())
    gravity.push_back(solver.model().gravity[axis]);
  return {gravity, solver.model().kinematic_viscosity};
}

// Makes a function of a Solver into a method that Python can call.
template <class Result, class AnySolver, class... Arguments>
auto as_method(Result (*function)(AnySolver&, Arguments...)) {
  return [function](SharedSolver& self, Arguments... arguments) {
    return self.use([&](Solver& solver) { return function(solver, arguments...); });
  };
}

}  // namespace

void bind_steering(SolverClass& solver) {
  using nanobind::arg;
  solver.def("bodies", as_method(motions_of_bodies));
  solver.def("push", as_method(push_body), arg("name"), arg("velocity").none(), arg("spin").none());
  solver.def("steer", as_method(steer_obstacle));
  solver.def("physics", as_method(physics_of));
  solver.def("change_physics", as_method(change_physics));
}

}  // namespace spillway::python
