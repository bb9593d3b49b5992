#include "app/cli/view_options.hpp"

#include <algorithm>
#include <cmath>

#include "app/view/staging.hpp"
#include "base/text.hpp"

namespace spillway::app {
namespace {

// Empty unless all are small enough for a float to hold.
std::vector<double> numbers_in(std::string_view flag, std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view item : items_of(flag, text)) {
    if (std::abs(numbers.emplace_back(number_of(flag, item))) >= 1e9) return {};
  }
  return numbers;
}

Cut parse_cut(std::string_view text) {
  const std::size_t axis = std::string_view("xyz").find(text.substr(0, 1));
  const bool has_place = text.find('=') == 1;
  const double at = has_place ? number_of("--cut", text.substr(2)) : 0.5;
  if (axis > 2 || (!has_place && text.size() != 1) || at < 0 || at > 1)
    throw bad_input("--cut takes an axis and a place from 0 to 1, such as y=0.5, not '{}'.", text);
  return {static_cast<int>(axis), static_cast<float>(at)};
}

}  // namespace

void add_tuning_flags(CLI::App& app, TuningOptions& options, const char* group) {
  app.add_option("--tilt", options.tilt, "Tilt the tank along x, and along y")
      ->type_name("DEG[,DEG]")
      ->group(group);
  add_number<double>(app, "--viscosity", options.viscosity, "NU",
                     "In place of the scene's kinematic_viscosity")
      ->group(group);
}

void add_view_flags(CLI::App& app, ViewOptions& options) {
  const auto add = [&](const char* flag, auto& value, const char* type, const std::string& help) {
    return app.add_option(flag, value, help)->type_name(type)->group(kPictureGroup);
  };
  add("--view", options.name, "NAME",
      "water, or particles by speed, pressure, density, block, warp, sm, memory or neighbours");
  add("--cut", options.cut, "AXIS=AT", "Cut 3D water open: y=0.5");
  add("--camera", options.camera, "Y,P,Z", "Yaw and pitch in degrees, and zoom [26,26,1]");
  add_tuning_flags(app, options.tuning, kPictureGroup);
  add_number<double>(app, "--speed", options.speed, "X", "Against real time [1]", 1e-6, 1e3)
      ->group(kPictureGroup);
}

void add_graphics_flags(CLI::App& app, GraphicsOptions& options, std::string_view usual_size) {
  app.add_option("--size", options.size, fmt::format("In pixels [{}]", usual_size))
      ->type_name("WxH")
      ->group(kPictureGroup);
  app.add_flag("--software-gl", options.software_gl,
               "Draw on the CPU, with Mesa; the water stays on the GPU")
      ->group(kPictureGroup);
  app.add_flag("--no-interop", options.no_interop, "Bring GPU data to OpenGL through the host")
      ->group(kPictureGroup);
}

glm::ivec2 parse_size(std::string_view text, glm::ivec2 smallest) {
  constexpr int kLargest = 8192;
  const std::string expected =
      fmt::format("--size takes WIDTHxHEIGHT in whole pixels, from {0}x{1} to {2}x{2}", smallest.x,
                  smallest.y, kLargest);
  const std::vector<std::string_view> sides = split(text, 'x');
  if (sides.size() != 2) throw bad_input("{}, not '{}'.", expected, text);
  return {parse_int(sides[0], smallest.x, kLargest, expected),
          parse_int(sides[1], smallest.y, kLargest, expected)};
}

Look look_from(const ViewOptions& options, Backend backend) {
  Look look = look_named(options.name.value_or("water"), backend);
  if (options.cut) look.cut = parse_cut(*options.cut);
  return look;
}

render::Camera camera_from(const ViewOptions& options, const Model& model) {
  render::Camera camera(tank_of(model));
  if (!options.camera) return camera;
  const std::vector<double> pose = numbers_in("--camera", *options.camera);
  if (pose.size() != 3 || pose[2] <= 0)
    throw bad_input(
        "--camera takes yaw and pitch in degrees and a zoom, such as 26,26,1, not '{}'.",
        *options.camera);
  camera.set_pose({pose[0], pose[1], pose[2]});
  return camera;
}

Tuning tuning_from(const TuningOptions& options, const Scene& scene) {
  Tuning tuning{{}, options.viscosity};
  if (options.viscosity && !(*options.viscosity >= 0 && *options.viscosity <= 1e3))
    throw bad_input("--viscosity takes 0 to 1000 m^2/s, not {}.", *options.viscosity);
  if (!options.tilt) return tuning;
  const std::vector<double> degrees = numbers_in("--tilt", *options.tilt);
  if (degrees.empty() || std::ssize(degrees) >= scene.dimension ||
      std::ranges::any_of(degrees, [](double d) { return std::abs(d) > kSteepestTilt; })) {
    throw bad_input(
        "--tilt takes up to {} degrees either way, and in 3D a second angle after a comma, not "
        "'{}'.",
        kSteepestTilt, *options.tilt);
  }
  if (!can_tilt(scene)) throw bad_input("--tilt needs a scene with gravity and no periodic axis.");
  tuning.tilt = {degrees[0], degrees.size() == 2 ? degrees[1] : 0};
  return tuning;
}

}  // namespace spillway::app
