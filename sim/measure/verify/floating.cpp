// The cases with floating bodies.
#include <algorithm>

#include "sim/measure/body_motion.hpp"
#include "sim/measure/probes.hpp"
#include "sim/measure/verify/series.hpp"

namespace spillway {

// Kramer et al. (2021), Energies 14, 269: the drop of 90 mm.
CaseResult verify_kramer_sphere(const VerifyOptions& options) {
  constexpr double kDrop = 0.09;
  constexpr double kPeriod = 0.8093;
  constexpr double kTrough = -0.850;  // over the drop
  Scene scene = options.scene("kramer-sphere");
  // The scene's millions of particles would take the CPU hours.
  if (options.backend != Backend::kGpu && !options.particles && !options.spacing)
    scene.spacing = 0.025;
  const auto solver = options.solver(scene);
  const double at_rest = solver->bodies()[0].position.z - kDrop;
  const Series heave = record(options, *solver, {"kramer-sphere", 0, 0.9, 0.005}, [&] {
    return std::vector{(solver->bodies()[0].position.z - at_rest) / kDrop};
  })[0];

  std::vector<double> crossings = crossings_of(heave, 0, 0.02);
  crossings.resize(2, NAN);
  const double trough = std::ranges::min(heave, {}, [](glm::dvec2 p) { return p.y; }).y;
  return {solver->model().fluid_count,
          {{"first period", relative_error(2 * (crossings[1] - crossings[0]), kPeriod), 0.03},
           {"first trough", relative_error(trough, kTrough), 0.05}},
          {{"first period, s", 2 * (crossings[1] - crossings[0])},
           {"first trough, over the drop", trough}},
          {{"Heave", "Time, s", "Height / drop", {{"", heave, {{0, 1}, {kPeriod / 2, kTrough}}}}}},
          "Kramer et al. (2021)"};
}

// Ren et al. (2015), Appl. Ocean Res. 50: the ranges over about three developed waves.
CaseResult verify_ren_box(const VerifyOptions& options) {
  constexpr glm::dvec2 kHeave = {-0.049, 0.054};
  constexpr glm::dvec2 kPitch = {-6.9, 18.4};
  constexpr double kFrom = 10.4;  // s; three full waves have passed the box by then
  constexpr double kTo = 14.4;
  const auto solver = options.solver(options.scene("ren-box"));
  const BodyMotion start = motion_of(solver->model(), solver->bodies()[0]);
  const std::vector<Series> motion = record(options, *solver, {"ren-box", 0, kTo, 0.02}, [&] {
    const BodyMotion now = motion_of(solver->model(), solver->bodies()[0]);
    return std::vector{now.position[1] - start.position[1], -now.rotation[0],
                       now.position[0] - start.position[0]};
  });

  CaseResult result{.particles = solver->model().fluid_count, .source = "Ren et al. (2015)"};
  const auto add = [&](const char* name, const char* unit, const Series& series,
                       glm::dvec2 measured) {
    const double range = ranges_of(series, {kFrom, 0, kTo})[0].y;
    result.checks.push_back(
        {fmt::format("range of {}", name), relative_error(range, measured.y - measured.x), 0.15});
    result.findings.push_back({fmt::format("range of {}, {}", name, unit), range});
    result.plots.push_back(
        {fmt::format("The box's {}", name),
         "Time, s",
         unit,
         {{"",
           series,
           {{kFrom, measured.x}, {kFrom, measured.y}, {kTo, measured.x}, {kTo, measured.y}}}}});
  };
  add("heave", "m", motion[0], kHeave);
  add("pitch", "degrees", motion[1], kPitch);
  // The box meets a wave every 1.29 s, so a mean over that time leaves only the drift.
  const double drift =
      (mean_between(motion[2], kTo - 1.29, kTo) - mean_between(motion[2], kFrom, kFrom + 1.29)) /
      (kTo - 1.29 - kFrom);
  result.findings.push_back({"drift, over the measured 0.102 m/s", drift / 0.102});
  return result;
}

CaseResult verify_draught(const VerifyOptions& options) {
  Scene scene = options.scene("draught");
  for (const double x : {0.15, 1.85}) scene.probes.push_back({"", Quantity::kElevation, {x, 0, 0}});
  const auto solver = options.solver(scene);
  const Model& model = solver->model();
  const Probes probes(model);
  const auto height_of = [&](std::size_t k) {
    return scene.bodies[k].region.max.z - scene.bodies[k].region.min.z;
  };
  const std::vector<Series> draughts = record(options, *solver, {"draught", 0, 6, 0.02}, [&] {
    const std::vector<double> levels = probes.read(*solver);
    std::vector<double> depths;
    for (const BodyState& body : solver->bodies()) {
      const double bottom = motion_of(model, body).position[1] - height_of(depths.size()) / 2;
      depths.push_back((levels[0] + levels[1]) / 2 - bottom);
    }
    return depths;
  });

  CaseResult result{.particles = model.fluid_count, .source = "Archimedes' principle"};
  Plot& plot = result.plots.emplace_back("Draught", "Time, s", "m");
  for (std::size_t k = 0; k < draughts.size(); ++k) {
    const double ratio = scene.bodies[k].density / scene.density;
    const double right = ratio * height_of(k);
    const std::string label = fmt::format("density ratio {:g}", ratio);
    result.checks.push_back({label + ": draught, in spacings",
                             std::abs(mean_between(draughts[k], 4, 6) - right) / model.spacing,
                             0.5});
    plot.curves.push_back({label, draughts[k], {{4, right}, {5, right}, {6, right}}});
  }
  return result;
}

}  // namespace spillway
