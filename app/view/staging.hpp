// A scene in the terms of render/.
#pragma once

#include "render/stage.hpp"
#include "sim/solver.hpp"

namespace spillway::app {

render::Bounds tank_of(const Model& model);

// Its bodies are the scene's obstacles and then its free bodies, in their order.
render::Stage stage_of(const Model& model);

// A tank whose gravity has been tilted is shown turned, so that gravity still points down.
render::Posture posture_of(const Solver& solver, glm::dvec2 tilt);

}  // namespace spillway::app
