#include "app/session/live_sweep.hpp"

#include <algorithm>

#include "device/runtime/device.hpp"

namespace spillway::app {

void LiveSweep::measure(const std::vector<Settings>& points) {
  waiting_.assign(points.begin(), points.end());
}

void LiveSweep::clear(Session& session) {
  if (bench_) {
    session.post([bench = std::move(bench_)](Solver&) mutable {
      bench.reset();
      return Worker::Finish();
    });
  }
  virtual_.clear();
  waiting_.clear();
  rows_.clear();
  ++round_;
}

const SweepRow* LiveSweep::find(const Settings& settings) const {
  const auto row = std::ranges::find(rows_, settings, &SweepRow::settings);
  return row == rows_.end() ? nullptr : &*row;
}

std::optional<double> LiveSweep::snapshot_time() const {
  return bench_ ? std::optional(bench_->time) : virtual_.snapshot_time();
}

void LiveSweep::keep(SweepRow row) {
  std::erase_if(rows_, [&](const SweepRow& old) { return old.settings == row.settings; });
  rows_.push_back(std::move(row));
}

// Up to two points compile in advance, so that the worker never waits for the compiler.
bool LiveSweep::next_is_compiled(const Session& session) const {
  std::vector<gpu::Variant> compiling;
  bool next_is_ready = true;
  for (std::size_t k = 0; k < std::min<std::size_t>(waiting_.size(), 24) && compiling.size() < 2;
       ++k) {
    try {
      const gpu::Variant variant =
          gpu::make_plan(session.model(), waiting_[k], session.card()).variant;
      if (gpu::is_ready(gpu::request_program(variant))) continue;
      if (std::ranges::find(compiling, variant) == compiling.end()) compiling.push_back(variant);
      if (k == 0) next_is_ready = false;
    } catch (const Error&) {
      continue;  // its row will have the error
    }
  }
  return next_is_ready;
}

void LiveSweep::take_snapshot(Session& session) {
  job_ = session.post([this, round = round_](Solver& water) -> Worker::Finish {
    try {
      std::unique_ptr<Solver> solver = make_solver(water.model(), Backend::kGpu, {});
      solver->load(water.state());
      require(set_in_motion(*solver));
      const double time = solver->progress().time;
      Sweep sweep(gpu::control_of(*solver), {.seconds = 0.01});
      const auto bench = std::make_shared<Bench>(std::move(solver), std::move(sweep), time);
      return [=, this] {
        if (round == round_) bench_ = bench;
      };
    } catch (const Error& error) {
      return [this, failure = error.failure()] {
        stop();
        throw Error(failure);
      };
    }
  });
}

void LiveSweep::count_next(Session& session) {
  if (std::optional<SweepRow> row = virtual_.take_row()) keep(std::move(*row));
  if (waiting_.empty() || session.compiling() || !next_is_compiled(session)) return;
  const bool has_not_failed = session.attempt([&] {
    if (virtual_.start_point(session, waiting_.front())) waiting_.pop_front();
  });
  if (!has_not_failed) stop();
}

void LiveSweep::update(Session& session) {
  const int scene = std::exchange(scene_, session.scenes_opened());
  const int arch = std::exchange(arch_, session.card().arch);
  if (scene != 0 && (scene != scene_ || arch != arch_)) clear(session);
  if (!session.on_gpu()) {
    count_next(session);
    return;
  }
  if (waiting_.empty() || session.compiling()) return;

  if (!bench_) {
    take_snapshot(session);
  } else if (next_is_compiled(session)) {
    job_ = session.post([this, bench = bench_, point = waiting_.front(), round = round_](Solver&) {
      return [this, round, row = bench->sweep.measure_point(point)] {
        if (round == round_) keep(row);
        // Edited kernels were tried with other settings than these.
        if (row.failure && gpu::context_is_lost()) throw Error(*row.failure);
      };
    });
    waiting_.pop_front();
  }
}

}  // namespace spillway::app
