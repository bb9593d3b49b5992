#include "sim/scene/wave_theory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace spillway {
namespace {

constexpr double kFullTurn = 2 * std::numbers::pi;

// Rayleigh's solitary wave, with the piston's path of Guizien and Barthelemy (2002). A flap pushes
// the same volume if it moves twice as far at the surface.
PaddleMotion solitary_motion(const Wave& wave, bool is_flap) {
  const double depth = wave.depth;
  const double kappa = std::sqrt(0.75 * wave.height / (depth * depth * (depth + wave.height)));
  const double celerity = std::sqrt(wave.gravity * (depth + wave.height));
  const std::string phase = fmt::format("tanh({} * t - 4)", kappa * celerity);
  return {fmt::format("{0} * {1} / ({2} + {3} * (1 - {1}^2))",
                      (is_flap ? 2 : 1) * wave.height / kappa, phase, depth, wave.height)};
}

}  // namespace

double Wave::wavenumber() const {
  const double deep = std::pow(kFullTurn / period, 2) / gravity;
  double k = deep;
  // The geometric mean of the old and the new value converges at every depth.
  for (int round = 0; round < 60; ++round) k = std::sqrt(k * deep / std::tanh(k * depth));
  return k;
}

double Wave::length() const { return kFullTurn / wavenumber(); }

double Wave::breaking_height() const {
  const double by_depth = 0.78 * depth;
  return period > 0 ? std::min(by_depth, 0.142 * length() * std::tanh(wavenumber() * depth))
                    : by_depth;
}

PaddleMotion paddle_motion(const Wave& wave, bool is_flap, double ramp) {
  if (wave.period == 0) return solitary_motion(wave, is_flap);
  // The wave's height over the stroke (Biesel and Suquet 1951), in a form that cannot overflow.
  const double kd = wave.wavenumber() * wave.depth;
  const double of_piston = 2 * std::tanh(kd) / (1 + 2 * kd / std::sinh(2 * kd));
  const double ratio = is_flap ? of_piston * (1 - std::tanh(kd / 2) / kd) : of_piston;
  const double first = 0.5 * wave.height / ratio;

  // This term cancels the free second harmonic of a piston (Madsen 1971). That theory holds only
  // for long waves of a small Ursell number.
  const double ursell = wave.height * std::pow(wave.length(), 2) / std::pow(wave.depth, 3);
  const double factor = 3 / (std::tanh(kd) * std::pow(std::sinh(kd), 2)) - 2 / of_piston;
  const bool applies = !is_flap && factor > 0 && ursell < 8 * std::pow(std::numbers::pi, 2) / 3;
  const double second = applies ? wave.height * wave.height / (32 * wave.depth) * factor : 0;

  return {
      fmt::format("({0} * sin({2} * t) + {1} * sin(2 * {2} * t)) * sin(pi / 2 * min(t / {3}, 1))^2",
                  first, second, kFullTurn / wave.period, ramp),
      first + second};
}

}  // namespace spillway
