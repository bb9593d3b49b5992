// Water waves in theory, and the motion of a paddle that makes them.
#pragma once

#include <string>

namespace spillway {

struct Wave {
  double height = 0;  // from trough to crest; of a solitary wave, above the still water
  double period = 0;  // zero for a solitary wave
  double depth = 0;
  double gravity = 0;

  // These two follow from the linear dispersion relation, omega^2 = g k tanh(k depth).
  [[nodiscard]] double wavenumber() const;
  [[nodiscard]] double length() const;
  // Any higher wave breaks (Miche 1944; McCowan 1894).
  [[nodiscard]] double breaking_height() const;
};

// Where the paddle is at the still water's level.
struct PaddleMotion {
  std::string formula;   // metres, of t
  double amplitude = 0;  // the furthest that it moves back
};

// A flap is hinged at the floor. A regular wave grows during the first `ramp` seconds.
PaddleMotion paddle_motion(const Wave& wave, bool is_flap, double ramp);

}  // namespace spillway
