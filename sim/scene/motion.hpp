// How an obstacle or the tank moves: by formulas of time, or by a table.
#pragma once

#include <filesystem>
#include <glm/vec4.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/formula.hpp"

namespace spillway {

// A monotone cubic through a table's rows: between two rows it stays between their values, and
// outside the rows it holds still. Walls feel the acceleration. With straight lines between the
// rows, the acceleration would be infinite at each row and zero elsewhere.
class MotionTable {
 public:
  MotionTable() = default;
  // At least two rows, with rising times. Each is x, y, z and the angle in degrees.
  MotionTable(std::vector<double> times, std::vector<glm::dvec4> rows, std::string warning = {});

  [[nodiscard]] bool empty() const { return times_.empty(); }
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] const std::vector<glm::dvec4>& rows() const { return rows_; }
  [[nodiscard]] glm::dvec4 at(double time) const;
  // What the reader had to assume about the file; usually empty.
  [[nodiscard]] const std::string& warning() const { return warning_; }

 private:
  std::vector<double> times_;
  std::vector<glm::dvec4> rows_;
  std::vector<glm::dvec4> slopes_;  // at each row, per second
  std::string warning_;
};

// docs/scenes.md has the format. Throws Error, naming the file, the line and the cause.
MotionTable read_motion_table(const std::filesystem::path& path, int dimension);

// w is the angle, in radians.
struct Pose {
  glm::dvec4 offset{};
  glm::dvec4 velocity{};
  glm::dvec4 acceleration{};
};

// A move toward an aim, as on a spring that is damped just enough never to swing past it.
struct Glide {
  double start = 0;       // s
  double rate = 1;        // 1/s
  glm::dvec3 offset{};    // at the start
  glm::dvec3 velocity{};  // the same
  glm::dvec3 aim{};

  [[nodiscard]] glm::dvec3 offset_at(double time) const;
  [[nodiscard]] glm::dvec3 velocity_at(double time) const;
  // The aim that would stop it soonest without turning it back.
  [[nodiscard]] glm::dvec3 resting_place(double time) const {
    return offset_at(time) + velocity_at(time) / rate;
  }
};

struct Motion {
  VectorFormula offset;        // metres, of t
  Formula angle;               // degrees
  MotionTable table;           // in place of both
  glm::dvec3 pivot{};          // in the scene's coordinates
  glm::dvec3 axis{0, -1, 0};   // a unit vector; this one is anticlockwise in a 2D picture
  std::optional<Glide> glide;  // once a user has taken hold of it, in place of all that

  // The offset is counted from where it is at time zero. Rates are differences over `step` seconds.
  // Throws Error if the result is not finite.
  [[nodiscard]] Pose at(double time, double step) const;
  // Columns 0 to 2 are the offset's, and 3 is the angle.
  [[nodiscard]] bool moves_along(int column) const;
};

}  // namespace spillway
