#include "sim/scene/warnings.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "base/failure.hpp"
#include "sim/scene/mesh_solid.hpp"

namespace spillway {
namespace {

// To two digits, and never upward.
double rounded_down(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return unit * std::floor(value / unit + 1e-4);
}

double longest_side(const Box& box, const Scene& scene) {
  double side = 0;
  for (const int axis : scene.axes()) side = std::max(side, box.max[axis] - box.min[axis]);
  return side;
}

void warn_of_mesh(const std::string& label, const Region& region, const Scene& scene,
                  Model& model) {
  if (const std::string hint = unit_hint(region, scene); !hint.empty())
    model.warnings.push_back(fmt::format("{} is far larger than the tank.{}", label, hint));
  if (region.solid && region.solid->openness > 0.02) {
    model.warnings.push_back(fmt::format(
        "The mesh of {} has large holes. They are taken to be closed, so no water enters through "
        "them. If they are meant to be open, give the surface a thickness.",
        label));
  }
}

void warn_of_motion(const std::string& label, const Motion& motion, Model& model) {
  if (!motion.table.warning().empty()) model.warnings.push_back(motion.table.warning());
  if (const std::vector<double>& times = motion.table.times();
      !times.empty() && (times.front() > kMotionPreview || times.back() <= 0)) {
    model.warnings.push_back(fmt::format(
        "The motion table of {} runs from t = {} to {} s, and nothing moves outside that span. A "
        "run starts at t = 0. If these are clock times, subtract the first one from them all.",
        label, times.front(), times.back()));
  }
  if (const std::optional<Jump> jump = first_jump(motion, model, 0, kMotionPreview)) {
    model.warnings.push_back(
        fmt::format("The motion of {} jumps by {:.3g} m at t = {:.4g} s. Water cannot follow a "
                    "jump, and the run may diverge. Spread the move over some time.",
                    label, jump->size, jump->time));
  }
}

void warn_of_physics(Model& model) {
  if (model.shifting > 0 && model.has_free_surface) {
    model.warnings.push_back(fmt::format(
        "shifting = {:g} is meant for a tank that is full, but this water has a free surface. "
        "Shifting makes such water swell and gain energy{}. Set shifting = 0.",
        model.shifting, model.density_diffusion < 0.05 ? ", fast with so little diffusion" : ""));
  }
  if (const Vertical vertical = model.vertical(); model.open_top && vertical != Vertical{}) {
    model.warnings.push_back(fmt::format(
        "open_top opens the side of the tank where the last coordinate is highest. Gravity is "
        "{}, so that side is not the top, and water will pour out of it.",
        point_text(model.gravity, model.dimension)));
  }
}

}  // namespace

std::string label_of(std::string_view table, std::size_t index, const std::string& name) {
  return fmt::format("[[{}]] number {}{}", table, index + 1,
                     name.empty() ? "" : " ('" + name + "')");
}

std::string point_text(glm::dvec3 point, int dimension) {
  return dimension == 3 ? fmt::format("({:.4g}, {:.4g}, {:.4g})", point.x, point.y, point.z)
                        : fmt::format("({:.4g}, {:.4g})", point.x, point.z);
}

std::string thin_obstacle_warning(const std::string& label, const ThinParts& parts,
                                  const Model& model) {
  const double thickness = parts.thickness.value_or(0);
  const std::string place = point_text(parts.place, model.dimension);
  if (thickness == 0) {
    return fmt::format(
        "{} has a part with no thickness near {}. It gets a layer of wall particles, but pressure "
        "passes through it. No spacing would resolve it: give it a thickness.",
        label, place);
  }
  const int layers = model.wall_layers().x;
  return fmt::format(
      "{} is too thin for spacing {:.4g} m: it is {:.3g} m thick near {}. {}It holds water back, "
      "but pressure passes through a wall of fewer than {} layers of particles. A spacing of {:g} "
      "m would resolve it.",
      label, model.spacing, thickness, place,
      thickness < model.spacing ? "It is thickened to the lattice cells that it touches. " : "",
      layers, rounded_down(std::min(thickness / layers, 0.9 * model.spacing)));
}

std::string thin_fluid_warning(const std::string& label, const ThinParts& parts,
                               const Model& model) {
  const double thickness = parts.thickness.value_or(0);
  return fmt::format(
      "{} is too thin for spacing {:.4g} m: it is {:.3g} m thick near {}, and some of its water "
      "gets no particles.{}",
      label, model.spacing, thickness, point_text(parts.place, model.dimension),
      thickness > 0
          ? fmt::format(" A spacing of {:g} m would resolve it.", rounded_down(thickness / 2))
          : "");
}

std::string unit_hint(const Region& region, const Scene& scene) {
  if (!region.mesh || region.is_prism) return "";
  const double size = longest_side(bounds_of(*region.mesh), scene);
  const double tank = longest_side(scene.tank, scene);
  if (size < 10 * tank) return "";
  return fmt::format(
      " The mesh is {:.4g} m across, and the tank {:.4g} m. Is the mesh in millimetres? Then set "
      "scale = 0.001.",
      size, tank);
}

// Each interval is halved, again and again, toward the half that moves further. A smooth motion
// then hardly moves in what is left, and a jump moves as far as before.
std::optional<Jump> first_jump(const Motion& motion, const Model& model, double from, double to) {
  constexpr double kInterval = 0.01;  // s
  const double shortest = model.longest_step() / 16;
  const double arm = glm::length(model.tank.max - model.tank.min);
  const auto place = [&](double time) {
    return motion.at(time, shortest).offset * glm::dvec4(1, 1, 1, arm);
  };
  for (int k = 0; from + k * kInterval < to; ++k) {
    double start = from + k * kInterval;
    double end = std::min(from + (k + 1) * kInterval, to);
    glm::dvec4 before = place(start);
    glm::dvec4 after = place(end);
    std::optional<Jump> jump;
    while (glm::distance(before, after) > 0.1 * model.spacing) {
      if (!jump && end - start < shortest) jump = Jump{end, glm::distance(before, after)};
      // The search goes on a little, so that all the printed digits of the time are right.
      if (jump) jump->time = end;
      if (end - start < shortest / 1000) break;
      const double time = 0.5 * (start + end);
      const glm::dvec4 middle = place(time);
      const bool is_in_first_half = glm::distance(before, middle) > glm::distance(middle, after);
      (is_in_first_half ? end : start) = time;
      (is_in_first_half ? after : before) = middle;
    }
    if (jump) return jump;
  }
  return std::nullopt;
}

void add_warnings(const Scene& scene, Model& model) {
  for (std::size_t k = 0; k < scene.fluid.size(); ++k)
    warn_of_mesh(label_of("fluid", k, ""), scene.fluid[k], scene, model);
  for (std::size_t k = 0; k < scene.obstacles.size(); ++k) {
    const Region& obstacle = scene.obstacles[k];
    const std::string label = label_of("obstacle", k, obstacle.name);
    warn_of_mesh(label, obstacle, scene, model);
    if (obstacle.motion) warn_of_motion(label, *obstacle.motion, model);
  }
  if (scene.tank_motion) warn_of_motion("the tank", *scene.tank_motion, model);
  warn_of_physics(model);
}

}  // namespace spillway
