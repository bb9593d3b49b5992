#include "sim/measure/verify/series.hpp"

#include <algorithm>

namespace spillway {

std::vector<Series> record(const VerifyOptions& options, Solver& solver, const Recording& when,
                           const std::function<std::vector<double>()>& read) {
  std::vector<Series> all;
  for (int k = 0; k * when.interval <= when.to; ++k) {
    const double time = k * when.interval;
    require(solver.advance({.time = time}));
    if (options.observer) options.observer(when.task, time / when.to);
    if (time < when.from) continue;
    const std::vector<double> values = read();
    all.resize(values.size());
    for (std::size_t p = 0; p < values.size(); ++p)
      all[p].emplace_back(solver.progress().time, values[p]);
  }
  return all;
}

double mean_between(const Series& series, double from, double to) {
  glm::dvec2 sum{};
  for (const glm::dvec2 point : series) {
    if (point.x >= from && point.x <= to) sum += glm::dvec2(point.y, 1);
  }
  return sum.x / sum.y;
}

std::vector<double> crossings_of(const Series& series, double level, double noise) {
  std::vector<double> times;
  double latest = 0;
  int side = 0;
  for (std::size_t k = 1; k < series.size(); ++k) {
    const double before = series[k - 1].y - level;
    const double after = series[k].y - level;
    if ((before < 0) != (after < 0))
      latest = std::lerp(series[k - 1].x, series[k].x, before / (before - after));
    if (std::abs(after) <= noise) continue;
    if (side * after < 0) times.push_back(latest);
    side = after > 0 ? 1 : -1;
  }
  return times;
}

double period_of(const std::vector<double>& crossings) {
  if (crossings.size() < 3) return NAN;
  const std::size_t periods = (crossings.size() - 1) / 2;
  return (crossings[2 * periods] - crossings[0]) / static_cast<double>(periods);
}

Series ranges_of(const Series& series, const std::vector<double>& crossings) {
  Series ranges;
  for (std::size_t k = 0; k + 2 < crossings.size(); k += 2) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const glm::dvec2 point : series) {
      if (point.x < crossings[k] || point.x > crossings[k + 2]) continue;
      low = std::min(low, point.y);
      high = std::max(high, point.y);
    }
    ranges.emplace_back(crossings[k], high - low);
  }
  return ranges;
}

double decay_rate_of(const Series& series) {
  double mean_time = 0;
  for (const glm::dvec2 point : series) mean_time += point.x / static_cast<double>(series.size());
  double covariance = 0;
  double variance = 0;
  for (const glm::dvec2 point : series) {
    covariance += (point.x - mean_time) * std::log(point.y);
    variance += std::pow(point.x - mean_time, 2);
  }
  return -covariance / variance;
}

}  // namespace spillway
