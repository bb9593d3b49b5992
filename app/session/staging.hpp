// A scene in the terms of render/.
#pragma once

#include "render/stage.hpp"
#include "sim/scene/model.hpp"

namespace spillway::app {

render::Bounds tank_of(const Model& model);

// Its bodies are the scene's obstacles, in their order.
render::Stage stage_of(const Scene& scene, const Model& model);

// A tank whose gravity has been tilted is shown turned, so that gravity still points down.
render::Posture posture_of(const Model& model, double time, glm::dvec2 tilt);

}  // namespace spillway::app
