// The scene's probes, read once for each picture.
#pragma once

#include "app/session/session.hpp"
#include "sim/measure/probes.hpp"

namespace spillway::app {

class LiveProbes {
 public:
  // After the frame's steps have been asked for.
  void update(Session& session);

  [[nodiscard]] std::span<const std::string> columns() const {
    return probes_ ? probes_->columns() : std::span<const std::string>();
  }
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] const std::vector<double>& values(std::size_t column) const {
    return values_.at(column);
  }

 private:
  void add(double time, const std::vector<double>& values);

  int scene_ = 0;
  std::size_t movers_ = 0;
  std::shared_ptr<const Probes> probes_;
  std::vector<double> times_;
  std::vector<std::vector<double>> values_;
};

}  // namespace spillway::app
