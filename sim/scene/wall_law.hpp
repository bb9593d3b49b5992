// The constants of the wall friction and of the eddy viscosity; docs/method.md has the formulas.
#pragma once

#include "sim/scene/model.hpp"

namespace spillway {

constexpr double kKarman = 0.41;          // von Karman's constant
constexpr double kWaterViscosity = 1e-6;  // m^2/s, for a scene that gives no viscosity

// The shear stress on a wall is rho_0 max(rough U^2, smooth U^1.75), at a sliding speed U.
struct WallLaw {
  double rough = 0;
  double smooth = 0;
  // Makes the sum over all pairs of a fluid and a wall particle equal to the wall's area.
  double length = 0;
};

WallLaw wall_law_of(const Model& model);

// The eddy viscosity is limited to this, and the time step allows for that much.
double most_eddy_viscosity(const Model& model);

// The distance down to the nearest solid that does not move.
double height_above_bed(const Model& model, glm::dvec3 point);

}  // namespace spillway
