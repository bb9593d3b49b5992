#include "sim/scene/motion.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "base/failure.hpp"

namespace spillway {
namespace {

// The slopes that give a cubic spline a continuous second derivative, which is zero at both ends.
// They solve a tridiagonal system, by one sweep down and one back.
std::vector<glm::dvec4> natural_spline_slopes(const std::vector<double>& times,
                                              const std::vector<glm::dvec4>& secants) {
  const std::size_t last = secants.size();
  std::vector<glm::dvec4> slopes(last + 1);
  std::vector<double> upper(last + 1);
  upper[0] = 0.5;
  slopes[0] = 1.5 * secants[0];
  for (std::size_t k = 1; k <= last; ++k) {
    const double right = k < last ? (times[k] - times[k - 1]) / (times[k + 1] - times[k - 1]) : 0;
    const double left = 1 - right;
    const glm::dvec4 mean = left * secants[k - 1] + right * secants[std::min(k, last - 1)];
    const double pivot = 2 - left * upper[k - 1];
    upper[k] = right / pivot;
    slopes[k] = (3.0 * mean - left * slopes[k - 1]) / pivot;
  }
  for (std::size_t k = last; k > 0; --k) slopes[k - 1] -= upper[k - 1] * slopes[k];
  return slopes;
}

// A cubic is monotone if the slope at each end is from 0 to 3 times the secant's (Fritsch and
// Carlson, 1980). Limiting a spline's slopes to that range is Hyman's filter (1983). It changes
// nothing where the rows are smooth and do not turn back.
glm::dvec4 limited_slope(glm::dvec4 slope, glm::dvec4 secant) {
  return glm::clamp(slope, glm::min(3.0 * secant, 0.0), glm::max(3.0 * secant, 0.0));
}

}  // namespace

MotionTable::MotionTable(std::vector<double> times, std::vector<glm::dvec4> rows,
                         std::string warning)
    : times_(std::move(times)), rows_(std::move(rows)), warning_(std::move(warning)) {
  std::vector<glm::dvec4> secants(rows_.size() - 1);
  for (std::size_t k = 0; k < secants.size(); ++k)
    secants[k] = (rows_[k + 1] - rows_[k]) / (times_[k + 1] - times_[k]);
  slopes_ = natural_spline_slopes(times_, secants);
  for (std::size_t k = 0; k < secants.size(); ++k) {
    slopes_[k] = limited_slope(slopes_[k], secants[k]);
    slopes_[k + 1] = limited_slope(slopes_[k + 1], secants[k]);
  }
}

glm::dvec4 MotionTable::at(double time) const {
  // The run's first differences reach a little before zero, where the table must not seem to stop.
  if (time < times_.front() && times_.front() <= 0)
    return rows_.front() + (time - times_.front()) * slopes_.front();
  if (time >= times_.back()) return rows_.back();
  time = std::max(time, times_.front());
  const auto above = std::upper_bound(times_.begin() + 1, times_.end() - 1, time);
  const std::size_t k = above - times_.begin() - 1;
  const double span = times_[k + 1] - times_[k];
  const double b = (time - times_[k]) / span;
  const double a = 1 - b;
  const glm::dvec4 hermite = rows_[k] + b * b * (3 - 2 * b) * (rows_[k + 1] - rows_[k]) +
                             span * a * b * (a * slopes_[k] - b * slopes_[k + 1]);
  // Only rounding can take it out of this range.
  return glm::clamp(hermite, glm::min(rows_[k], rows_[k + 1]), glm::max(rows_[k], rows_[k + 1]));
}

glm::dvec3 Glide::offset_at(double time) const {
  const double t = time - start;
  return aim + (offset - aim + t * (velocity + rate * (offset - aim))) * std::exp(-rate * t);
}

glm::dvec3 Glide::velocity_at(double time) const {
  const double t = time - start;
  return (velocity - rate * t * (velocity + rate * (offset - aim))) * std::exp(-rate * t);
}

bool Motion::moves_along(int column) const {
  if (table.empty()) return !(column == 3 ? angle : offset.at(column)).is_zero();
  return std::ranges::any_of(table.rows(), [&](glm::dvec4 row) { return row[column] != 0; });
}

Pose Motion::at(double time, double step) const {
  if (glide) {
    // Before its start, the exponential would soon be out of all bounds.
    time = std::max(time, glide->start - 3 * step);
    const glm::dvec3 change = glide->velocity_at(time + step) - glide->velocity_at(time - step);
    return {{glide->offset_at(time), 0}, {glide->velocity_at(time), 0}, {change / (2 * step), 0}};
  }
  const auto place = [&](double t) {
    glm::dvec4 value =
        table.empty() ? glm::dvec4(evaluate(offset, {t, 0, 0}), angle({t, 0, 0})) : table.at(t);
    value.w = glm::radians(value.w);
    return value;
  };
  const glm::dvec4 before = place(time - step);
  const glm::dvec4 now = place(time);
  const glm::dvec4 after = place(time + step);
  const Pose pose{now - glm::dvec4(glm::dvec3(place(0)), 0), (after - before) / (2 * step),
                  (after - 2.0 * now + before) / (step * step)};
  if (!std::isfinite(glm::length(pose.offset) + glm::length(pose.acceleration))) {
    throw bad_input("A motion's formula gives no finite number around t = {:g} s.", time);
  }
  return pose;
}

}  // namespace spillway
