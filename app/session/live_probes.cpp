#include "app/session/live_probes.hpp"

namespace spillway::app {

void LiveProbes::update(Session& session) {
  if (std::exchange(scene_, session.scenes_opened()) != session.scenes_opened()) {
    probes_.reset();
    times_.clear();
    values_.clear();
  }
  // A force probe knows which of its obstacle's particles move.
  if (std::exchange(movers_, session.model().motions.size()) != session.model().motions.size())
    probes_.reset();
  if (session.model().probes.empty() ||
      (!times_.empty() && times_.back() == session.progress().time && session.idle()))
    return;
  session.post([this, known = probes_](Solver& solver) {
    const auto probes = known ? known : std::make_shared<const Probes>(solver.model());
    return [this, probes, time = solver.progress().time, values = probes->read(solver)] {
      probes_ = probes;
      add(time, values);
    };
  });
}

void LiveProbes::add(double time, const std::vector<double>& values) {
  constexpr std::size_t kMostKept = 4000;
  values_.resize(values.size());
  // Time goes back when the water is reset. Otherwise the older half goes when the room is used up.
  const bool was_reset = !times_.empty() && time < times_.back();
  const auto dropped = static_cast<std::ptrdiff_t>(
      was_reset ? times_.size() : times_.size() / kMostKept * kMostKept / 2);
  const auto push = [&](std::vector<double>& series, double value) {
    series.erase(series.begin(), series.begin() + dropped);
    series.push_back(value);
  };
  push(times_, time);
  for (std::size_t k = 0; k < values.size(); ++k) push(values_[k], values[k]);
}

}  // namespace spillway::app
