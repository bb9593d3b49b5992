#include "app/session/virtual_sweep.hpp"

#include <utility>

#include "sim/gpu/step_sample.hpp"

namespace spillway::app {

VirtualSweep::Bench VirtualSweep::make_bench(const Settings& settings, const gpu::Card& card,
                                             const Model& model, const State& state,
                                             const std::stop_token& stop) {
  // Later points may use any search, and all pairs is the slowest.
  const SmallCopy copy = small_copy(model, state, Neighbors::kAllPairs, kWorkOfManySteps);
  // The CPU takes the first step, since a card may refuse these settings.
  const std::unique_ptr<Solver> on_cpu = make_solver(copy.model, Backend::kCpu, {});
  on_cpu->load(copy.state);
  require(set_in_motion(*on_cpu));

  std::stop_source ending;
  const std::stop_callback pass_on(stop, [&] { ending.request_stop(); });
  auto solver =
      gpu::make_background_solver(copy.model, on_cpu->state(), settings, ending.get_token());
  Sweep sweep(*solver, {});
  return {model, card, copy.size, state.progress.time, ending, std::move(solver), std::move(sweep)};
}

SweepRow VirtualSweep::count_point(Bench& bench, const Settings& point,
                                   const std::stop_token& stop) {
  SweepRow row = predict_point(bench.model, point, bench.card);
  if (!row.force_kernel) return row;  // it has no plan, or does not compile
  const std::stop_callback pass_on(stop, [&] { bench.ending.request_stop(); });
  const SweepRow counted = bench.sweep.measure_point(
      settings_for_copy(gpu::make_plan(bench.model, point, bench.card), bench.card, Checks::kOff));
  row.failure = counted.failure;
  row.error = counted.error;
  row.counters = counted.counters;
  return row;
}

bool VirtualSweep::start_point(Session& session, const Settings& point) {
  if (!std::exchange(has_asked_for_bench_, true)) {
    const Settings settings = settings_for_copy(session.plan(), session.card(), Checks::kOff);
    bench_.start(session, std::bind_front(make_bench, settings, session.card()));
  }
  if (bench_.running() || has_point_) return false;
  if (const Status failure = bench_.failure()) {
    clear();
    throw Error({failure->cause, failure->message});
  }
  has_point_ = true;
  row_.start([bench = bench_.value(), point](const std::stop_token& stop) {
    return count_point(*bench, point, stop);
  });
  return true;
}

std::optional<SweepRow> VirtualSweep::take_row() {
  if (!has_point_ || row_.running()) return std::nullopt;
  has_point_ = false;
  return row_.value();
}

void VirtualSweep::clear() {
  bench_.clear();
  row_.clear();
  has_asked_for_bench_ = has_point_ = false;
}

std::optional<double> VirtualSweep::snapshot_time() const {
  return bench_.value() ? std::optional(bench_.value()->time) : std::nullopt;
}

CopySize VirtualSweep::copy_size() const {
  return bench_.value() ? bench_.value()->size : CopySize{};
}

}  // namespace spillway::app
