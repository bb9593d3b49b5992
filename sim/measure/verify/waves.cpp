// The cases with waves, against linear theory.
#include <algorithm>
#include <complex>
#include <numbers>

#include "sim/measure/gauges.hpp"
#include "sim/measure/probes.hpp"
#include "sim/measure/verify/series.hpp"
#include "sim/scene/wave_theory.hpp"

namespace spillway {
namespace {

// Both standing waves are 2 m long, in 1 m of water.
constexpr double kStandingWavenumber = std::numbers::pi;

struct StandingWave {
  Series amplitude;  // of the velocity, over its first value
  double period;
  double decay_rate;  // of the amplitude
  double theory_period;
};

// The velocities are projected on the first ones, so noise and other modes do not count.
StandingWave run_standing_wave(const VerifyOptions& options, const Scene& scene, int periods) {
  const auto solver = options.solver(scene);
  const Model& model = solver->model();
  const double k = kStandingWavenumber;
  const double period = 2 * std::numbers::pi / std::sqrt(-model.gravity.z * k * std::tanh(k));
  const auto projection = [&] {
    glm::dvec2 sums{};
    for (const Particle& particle : solver->state().particles) {
      const glm::dvec3 mode =
          evaluate(scene.fluid[0].velocity, model.centre + glm::dvec3(particle.position));
      sums += glm::dvec2(glm::dot(mode, glm::dvec3(particle.velocity)), glm::dot(mode, mode));
    }
    return std::vector{sums.x / sums.y};
  };
  const Series amplitude = record(
      options, *solver, {scene.name, 0, (periods + 0.4) * period, period / 40}, projection)[0];
  const std::vector<double> crossings = crossings_of(amplitude, 0, 0.02);
  return {amplitude, period_of(crossings), decay_rate_of(ranges_of(amplitude, crossings)), period};
}

Plot plot_of(const StandingWave& wave, std::string title, double decay_rate) {
  Comparison curve{"", wave.amplitude};
  for (int k = 0; k * wave.theory_period / 2 <= wave.amplitude.back().x; ++k) {
    const double time = k * wave.theory_period / 2;
    curve.reference.emplace_back(time, (k % 2 == 0 ? 1 : -1) * std::exp(-decay_rate * time));
  }
  return {std::move(title), "Time, s", "Velocity / its first value", {curve}};
}

// The complex amplitude at the frequency omega. The series covers whole periods.
std::complex<double> harmonic_of(const Series& series, double omega) {
  const double mean = mean_between(series, 0, HUGE_VAL);
  std::complex<double> sum;
  for (const glm::dvec2 point : series) sum += (point.y - mean) * std::polar(1.0, omega * point.x);
  return 2.0 * sum / static_cast<double>(series.size());
}

}  // namespace

CaseResult verify_standing_wave(const VerifyOptions& options) {
  Scene scene = options.scene("standing-wave");
  CaseResult result{.particles = make_model(scene).fluid_count, .source = "linear theory"};
  std::vector<double> losses;
  std::vector<double> period_errors;
  for (int round = 0; round < 2; ++round, scene.spacing /= 2) {
    const StandingWave wave = run_standing_wave(options, scene, 8);
    const std::string deep = fmt::format("{:.0f} particles deep", 1 / scene.spacing);
    losses.push_back(std::abs(1 - std::exp(-wave.decay_rate * wave.period)));
    period_errors.push_back(relative_error(wave.period, wave.theory_period));
    result.checks.push_back({deep + ": period", period_errors.back(), 0.007});
    result.checks.push_back({deep + ": loss in a period", losses.back(), 0.015});
    result.plots.push_back(plot_of(wave, deep, 0));
  }
  result.checks.push_back(
      {"period's error, refined over coarse", period_errors[1] / period_errors[0], 1});
  result.checks.push_back({"loss, refined over coarse", losses[1] / losses[0], 1});
  return result;
}

CaseResult verify_viscous_wave(const VerifyOptions& options) {
  const Scene scene = options.scene("viscous-wave");
  const StandingWave wave = run_standing_wave(options, scene, 4);
  // Lamb's rate, with the correction for the boundary layer at the free surface.
  const double k = kStandingWavenumber;
  const double nu = scene.kinematic_viscosity;
  const double omega = 2 * std::numbers::pi / wave.theory_period;
  const double rate = 2 * nu * k * k * (1 - k * std::sqrt(nu / (2 * omega)));
  return {make_model(scene).fluid_count,
          {{"decay rate", relative_error(wave.decay_rate, rate), 0.1}},
          {},
          {plot_of(wave, "Re 250", rate)},
          "Lamb's decay, as corrected by Antuono and Colagrossi (2013)"};
}

CaseResult verify_flume(const VerifyOptions& options) {
  constexpr Wave kWave{0.08, 1.2, 0.4, 9.81};  // as in the scene
  constexpr int kInAWavelength = 8;
  constexpr int kGauges = 3 * kInAWavelength + 1;
  Scene scene = options.scene("flume");
  // The first gauge is two depths from the piston, where its own local waves have died away.
  const auto place = [&](int k) { return 2 * kWave.depth + k * kWave.length() / kInAWavelength; };
  for (int k = 0; k < kGauges; ++k)
    scene.probes.push_back({"", Quantity::kElevation, {place(k), 0, kWave.depth}});
  const auto solver = options.solver(scene);
  const Probes probes(solver->model());
  // By then, a reflection from the far end has had time to come back to the last gauges.
  const double interval = kWave.period / 40;
  const std::vector<Series> gauges = record(
      options, *solver,
      {"flume", 14 * kWave.period + interval / 2, 18 * kWave.period + interval / 2, interval},
      [&] { return probes.read(*solver); });

  Comparison heights{""};
  double error = 0;
  std::complex<double> incident;
  std::complex<double> reflected;
  for (int k = 0; k < kGauges; ++k) {
    const Series ranges = ranges_of(gauges[k], crossings_of(gauges[k], 0, 0.1 * kWave.height));
    heights.ours.emplace_back(place(k), mean_between(ranges, 0, HUGE_VAL));
    heights.reference.emplace_back(place(k), kWave.height);
    error = worse(error, relative_error(heights.ours.back().y, kWave.height));
    // Over the last wavelength, the waves of the two directions are orthogonal.
    if (k < kGauges - kInAWavelength) continue;
    const std::complex<double> amplitude =
        harmonic_of(gauges[k], 2 * std::numbers::pi / kWave.period);
    incident += amplitude * std::polar(1.0, -kWave.wavenumber() * place(k));
    reflected += amplitude * std::polar(1.0, kWave.wavenumber() * place(k));
  }
  const auto from_its_start = [](Series series) {
    const double start = series.front().x;
    for (glm::dvec2& point : series) point.x -= start;
    return series;
  };
  return {solver->model().fluid_count,
          {{"height, at the worst of 25 gauges", error, 0.05},
           {"reflection", std::abs(reflected / incident), 0.05}},
          {},
          {{"Wave height along the flume", "x, m", "m", {heights}},
           {"The surface",
            "Time after 14 periods, s",
            "m",
            {{"first gauge", from_its_start(gauges.front())},
             {"last gauge", from_its_start(gauges.back())}}}},
          "the height that was asked for"};
}

}  // namespace spillway
