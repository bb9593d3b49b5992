// The flags that say how the water is shown and tuned. The functions that read them throw Error.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/cli/flags.hpp"
#include "app/panels/window/window_options.hpp"
#include "app/view/look.hpp"
#include "render/camera.hpp"
#include "sim/touch.hpp"

namespace spillway::app {

// The heading of these flags in --help.
constexpr const char* kPictureGroup = "The picture";

struct TuningOptions {
  std::optional<std::string> tilt;
  std::optional<double> viscosity;  // m^2/s
};

struct ViewOptions {
  std::optional<std::string> name;
  std::optional<std::string> cut;
  std::optional<std::string> camera;
  TuningOptions tuning;
  double speed = 1;  // simulated seconds in a second of the picture
};

void add_tuning_flags(CLI::App& app, TuningOptions& options, const char* group);
void add_view_flags(CLI::App& app, ViewOptions& options);
void add_graphics_flags(CLI::App& app, GraphicsOptions& options, std::string_view usual_size);

// WIDTHxHEIGHT, from `smallest` up.
glm::ivec2 parse_size(std::string_view text, glm::ivec2 smallest);

Look look_from(const ViewOptions& options, Backend backend);
render::Camera camera_from(const ViewOptions& options, const Model& model);
Tuning tuning_from(const TuningOptions& options, const Scene& scene);

}  // namespace spillway::app
