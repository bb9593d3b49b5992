// The cases in which water enters and leaves.
#include "sim/measure/probes.hpp"
#include "sim/measure/verify/series.hpp"
#include "sim/scene/wall_law.hpp"

namespace spillway {
namespace {

// The probes' series, followed by the volumes that have entered and left.
std::vector<Series> record_flow(const VerifyOptions& options, Solver& solver,
                                const Recording& when) {
  const Probes probes(solver.model());
  const double volume = solver.model().mass / solver.model().density;
  return record(options, solver, when, [&] {
    std::vector<double> values = probes.read(solver);
    values.push_back(volume * static_cast<double>(solver.progress().entered));
    values.push_back(volume * static_cast<double>(solver.progress().left));
    return values;
  });
}

// The mean flow from `from` on. A volume that grows in steps is first averaged over two seconds.
double mean_flow(const Series& volume, double from) {
  const double to = volume.back().x;
  return (mean_between(volume, to - 2, to) - mean_between(volume, from, from + 2)) /
         (to - 2 - from);
}

Check balance_of(const std::vector<Series>& series, double from) {
  return {"outflow, against inflow",
          relative_error(mean_flow(series.back(), from), mean_flow(series.end()[-2], from)), 0.01};
}

// discharge_at(level) is the published flow when the water upstream is that far above the crest.
CaseResult verify_weir(const VerifyOptions& options, const std::string& name, std::string source,
                       const std::function<double(double level)>& discharge_at) {
  constexpr double kSteady = 8;  // s
  constexpr double kEnd = 14;
  const auto solver = options.solver(options.scene(name));
  const std::vector<Series> series = record_flow(options, *solver, {name, 0, kEnd, 0.05});
  const double level = mean_between(series[0], kSteady, kEnd);
  const double discharge = mean_flow(series.back(), kSteady);
  Comparison rating{""};
  for (int k = 5; k <= 12; ++k) rating.reference.emplace_back(0.02 * k, discharge_at(0.02 * k));
  rating.ours = {{level, rating.reference.front().y}, {level, discharge}, {0.1, discharge}};
  return {solver->model().fluid_count,
          {{"discharge at the level found", relative_error(discharge, discharge_at(level)), 0.05},
           balance_of(series, kSteady)},
          {{"level above the crest, m", level},
           {"discharge, over the published", discharge / discharge_at(level)}},
          {{"Level above the crest", "Time, s", "m", {{"", series[0]}}},
           {"Discharge against level: the corner is our result", "Level, m", "m^2/s", {rating}}},
          std::move(source)};
}

}  // namespace

CaseResult verify_sharp_weir(const VerifyOptions& options) {
  return verify_weir(options, "sharp-weir", "Rehbock (1929)", [](double level) {
    constexpr double kCrest = 0.4;
    return 2.0 / 3 * std::sqrt(2 * 9.81) * (0.602 + 0.0832 * level / kCrest) *
           std::pow(level + 0.00125, 1.5);
  });
}

// The coefficient is that of the design head, and the head includes the speed of approach.
CaseResult verify_ogee(const VerifyOptions& options) {
  return verify_weir(
      options, "ogee", "the US Bureau of Reclamation's coefficient, 2.17", [](double level) {
        constexpr double kCrest = 0.5;
        double discharge = 0;
        for (int round = 0; round < 10; ++round)
          discharge =
              2.17 * std::pow(level + std::pow(discharge / (kCrest + level), 2) / (2 * 9.81), 1.5);
        return discharge;
      });
}

CaseResult verify_rough_channel(const VerifyOptions& options) {
  constexpr double kSteady = 16;  // s
  constexpr double kEnd = 22;
  constexpr int kGauges = 15;  // one for each metre
  Scene scene = options.scene("rough-channel");
  for (int x = 1; x <= kGauges; ++x) scene.probes.push_back({"", Quantity::kHeight, {x, 0, 0}});
  const auto solver = options.solver(scene);
  const std::vector<Series> series =
      record_flow(options, *solver, {"rough-channel", kSteady, kEnd, 0.05});

  // Keulegan's law for a wide channel: U / u* = ln(11 depth / roughness) / kappa.
  double normal = 0.1;
  for (int round = 0; round < 20; ++round) {
    const double factor =
        std::log(11 * normal / scene.roughness) / kKarman * std::sqrt(scene.gravity.x);
    normal = std::pow(scene.inlets[0].discharge.value_or(NAN) / factor, 2.0 / 3);
  }
  Comparison profile{""};
  for (int k = 0; k < kGauges; ++k) {
    profile.ours.emplace_back(k + 1, mean_between(series[k], kSteady, kEnd));
    profile.reference.emplace_back(k + 1, normal);
  }
  const double depth = mean_between(profile.ours, 11, 15);
  return {solver->model().fluid_count,
          {{"depth from 11 m to 15 m", relative_error(depth, normal), 0.1},
           balance_of(series, kSteady)},
          {{"depth, over the normal depth", depth / normal}},
          {{"Depth along the channel", "x, m", "m", {profile}}},
          "the normal depth by Keulegan (1938)"};
}

// The diameter, the speed and the density are 1. Williamson (1989) measured the Strouhal number,
// and Park, Kwon and Choi (1998) computed the drag and the lift.
CaseResult verify_cylinder(const VerifyOptions& options) {
  constexpr double kSteady = 60;
  constexpr double kEnd = 100;
  const auto solver = options.solver(options.scene("cylinder"));
  const Probes probes(solver->model());
  std::vector<Series> force = record(options, *solver, {"cylinder", 0, kEnd, 0.2}, [&] {
    const std::vector<double> values = probes.read(*solver);
    return std::vector{2 * values[0], 2 * values[1]};
  });
  // The sudden start gives a peak that would hide the rest of the plot.
  for (Series& series : force) std::erase_if(series, [](glm::dvec2 p) { return p.x < 5; });
  std::vector<double> crossings = crossings_of(force[1], 0, 0.15);
  std::erase_if(crossings, [&](double time) { return time < kSteady; });
  const double strouhal = 1 / period_of(crossings);
  const double drag = mean_between(force[0], kSteady, kEnd);
  return {
      solver->model().fluid_count,
      {{"Strouhal number", relative_error(strouhal, 0.1643), 0.05},
       {"mean drag", relative_error(drag, 1.33), 0.1}},
      {{"Strouhal number", strouhal},
       {"drag coefficient", drag},
       {"amplitude of the lift, over 0.332",
        mean_between(ranges_of(force[1], crossings), 0, kEnd) / 2 / 0.332}},
      {{"Drag", "t U / D", "Coefficient", {{"", force[0], {{kSteady, 1.33}, {kEnd, 1.33}}}}},
       {"Lift", "t U / D", "Coefficient", {{"", force[1], {{kSteady, -0.332}, {kSteady, 0.332}}}}}},
      "Park, Kwon and Choi (1998)"};
}

}  // namespace spillway
