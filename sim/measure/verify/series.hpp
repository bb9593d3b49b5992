// Quantities against time: recording them, and the figures that the cases take from them.
#pragma once

#include <functional>
#include <glm/vec2.hpp>
#include <vector>

#include "sim/measure/verify/verify.hpp"

namespace spillway {

using Series = std::vector<glm::dvec2>;  // the times rise

struct Recording {
  std::string_view task;  // for the observer
  double from = 0;        // s
  double to = 0;
  double interval = 0;
};

// One series for each of the values that read() returns. Throws Error if a step fails.
std::vector<Series> record(const VerifyOptions& options, Solver& solver, const Recording& when,
                           const std::function<std::vector<double>()>& read);

// These give NaN if the series has too little to measure, so that the check fails.

double mean_between(const Series& series, double from, double to);
// The times at which the series passes through the level, in either direction. A crossing counts
// only when the series goes on to more than `noise` from the level.
std::vector<double> crossings_of(const Series& series, double level, double noise);
// Twice the mean time between crossings.
double period_of(const std::vector<double>& crossings);
// For each whole period between the crossings: its start, and its highest value less its lowest.
Series ranges_of(const Series& series, const std::vector<double>& crossings);
// b, in the least-squares fit of a exp(-b t).
double decay_rate_of(const Series& series);

inline double relative_error(double value, double right) { return std::abs(value / right - 1); }

}  // namespace spillway
