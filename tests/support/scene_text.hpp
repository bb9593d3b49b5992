// Scenes that a test writes out itself.
#pragma once

#include "tests/support/support.hpp"

namespace spillway::test {

// The bodies start in contact with the floor, with each other and with the obstacles.
inline constexpr std::array kScenesWithParts = {
    R"toml(spacing = 0.03
physics = {roughness = 0.002, smoothing_ratio = 1.5, sound_speed = 15}
tank = {min = [0, 0], max = [0.9, 0.6]}
fluid = [{min = [0, 0], max = [0.9, 0.24], velocity = [1, 0]}]
inlet = [{min = [0, 0], max = [0, 0.21], velocity = 1.2}, {min = [0.1, 0.6], max = [0.2, 0.6], discharge = 0.1, ramp = 0.01}]
outlet = [{min = [0.9, 0], max = [0.9, 0.6], level = 0.24}]
absorbing_zone = [{start = [0.7, 0], end = [0.9, 0]}]
obstacle = [{min = [0.6, 0.09], max = [0.69, 0.39], motion.angle = "30 * sin(6*t)"}]
body = [{min = [0.42, 0.18], max = [0.6, 0.3], density = 400, velocity = [0.5, 0], angular_velocity = 90},
        {shape = "sphere", centre = [0.5, 0.38], radius = 0.08, density = 900, velocity = [0, -0.5]}])toml",
    R"toml(spacing = 0.05
physics = {smoothing_ratio = 1.3, kinematic_viscosity = 0.001}
tank = {min = [0, 0, 0], max = [0.7, 0.45, 0.4], periodic = ["x"], motion.offset = [0, "0.02 * sin(9*t)", 0]}
fluid = [{min = [0, 0, 0], max = [0.7, 0.45, 0.15], velocity = [0.5, 0, 0]}]
obstacle = [{min = [0.3, 0, 0], max = [0.4, 0.1, 0.2], motion.offset = [0, "0.2 * t", 0]}]
body = [{min = [0.55, 0.1, 0.12], max = [0.7, 0.28, 0.24], rotation = [10, 20, 30], density = 300, velocity = [0.5, 0, 0], angular_velocity = [100, 50, 200]},
        {shape = "cylinder", start = [0.3, 0.1, 0.07], end = [0.3, 0.3, 0.07], radius = 0.07, density = 3000, velocity = [0.2, 0, -0.3], lock = ["angle_z"]}])toml",
    R"toml(spacing = 0.03
physics.smoothing_ratio = 1.5
tank = {min = [0, 0], max = [0.6, 0.5], motion.angle = "10 * sin(8*t)"}
fluid = [{min = [0, 0], max = [0.6, 0.2]}]
outlet = [{min = [0.45, 0], max = [0.6, 0]}]
body = [{shape = "polygon", points = [[0.1, 0.15], [0.35, 0.12], [0.3, 0.3], [0.2, 0.24], [0.12, 0.3]], density = 100}])toml"};

inline Model model_of_text(const std::string& text) {
  return make_model(parse_scene(text, "test"));
}

// On the CPU, at that time.
inline std::unique_ptr<Solver> run_text(const std::string& text, double until) {
  std::unique_ptr<Solver> solver = make_solver(model_of_text(text), Backend::kCpu, {});
  require(solver->advance({.time = until}));
  return solver;
}

}  // namespace spillway::test
