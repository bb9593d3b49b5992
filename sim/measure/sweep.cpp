#include "sim/measure/sweep.hpp"

#include <algorithm>
#include <cmath>

#include "sim/measure/bench.hpp"

namespace spillway {
namespace {

// Each of `points`, with each of `values` in the given field.
template <class Value>
std::vector<Settings> varied(const std::vector<Settings>& points, Value Settings::* field,
                             const std::vector<Value>& values) {
  std::vector<Settings> result;
  for (Settings point : points) {
    for (const Value& value : values) {
      point.*field = value;
      result.push_back(point);
    }
  }
  return result;
}

// Enough steps that lists are rebuilt a fair number of times.
std::int64_t steps_lasting(double wanted_seconds, Solver& solver) {
  if (solver.backend() == Backend::kVirtual) return 1;
  constexpr std::int64_t kTrial = 10;
  drive(solver, {.step = solver.progress().step + 2});
  const double seconds = drive(solver, {.step = solver.progress().step + kTrial});
  return std::clamp<std::int64_t>(std::llround(wanted_seconds * kTrial / seconds), 20, 500);
}

}  // namespace

std::vector<Settings> SweepLists::points() const {
  Settings base;
  base.allow_long_kernels = allow_long_kernels;
  base.debug = debug;
  base.kernels = kernels;
  base.rung = rung;
  std::vector<Settings> all = varied({base}, &Settings::neighbors, neighbors);
  all = varied(all, &Settings::memory, memories);
  all = varied(all, &Settings::neighbor_batch, neighbor_batches);
  all = varied(all, &Settings::extra_shared_bytes, extra_shared_bytes);
  all = varied(all, &Settings::cap_method, cap_methods);
  all = varied(all, &Settings::max_registers, max_registers);
  return varied(all, &Settings::block_size, block_sizes);
}

std::string_view SweepRow::status() const {
  if (!failure) return timed() || counters ? "ok" : "not_run";
  if (failure->cause == Cause::kDiverged) return "diverged";
  return failure->cause == Cause::kCheckFailed ? "wrong" : "refused";
}

double SweepRow::median_ms() const { return median(ms_per_step); }

Sweep::Sweep(gpu::GpuControl& solver, SweepEffort effort)
    : solver_(solver),
      snapshot_(solver.state()),
      expected_(expect_step(solver.model(), snapshot_)),
      repeats_(effort.repeats),
      steps_(effort.steps ? *effort.steps : steps_lasting(effort.seconds, solver)) {}

void Sweep::start_compiling(const Settings& settings) const {
  try {
    (void)gpu::request_program(solver_.plan_for(settings).variant);
  } catch (const Error&) {
    return;  // measure_point() meets the same error, and keeps it
  }
}

SweepRow Sweep::measure_point(const Settings& settings) {
  SweepRow row{settings};
  try {
    solver_.configure(settings);
    const gpu::Launch launch = solver_.plan().force_launch();
    row.settings = solver_.plan().chosen;
    row.force_kernel =
        gpu::resources_of(solver_.card(), launch, solver_.module().program().kernel(launch.kernel));

    const std::int64_t first = snapshot_.progress.step;
    solver_.load(snapshot_);
    (void)solver_.take_counts();
    require(solver_.advance({.step = first + 1}));
    const std::vector<Check> checks = judge_step(model(), expected_, solver_.state()).checks;
    row.error = std::max(checks.at(0).error, checks.at(1).error);
    for (const Check& check : checks) {
      if (check.passed()) continue;
      throw Error({Cause::kCheckFailed, fmt::format("The error in {} is {:.2g}, over {:g}.",
                                                    check.name, check.error, check.tolerance)});
    }

    for (const vgpu::KernelCounts& counts : solver_.take_counts()) {
      if (counts.launch.kernel == launch.kernel) row.counters = counts.counters;
    }
    if (solver_.backend() == Backend::kVirtual) return row;

    warm_up(solver_, snapshot_);
    for (int repeat = 0; repeat < repeats_; ++repeat) {
      if (repeat > 0) solver_.load(snapshot_);
      const Stopwatch stopwatch;
      require(solver_.advance({.step = first + steps_}));
      row.ms_per_step.push_back(stopwatch.ms() / static_cast<double>(steps_));
    }
    std::ranges::sort(row.ms_per_step);
    row.readback_ms = readback_ms(solver_);
  } catch (const Error& error) {
    row.failure = error.failure();
    row.ms_per_step.clear();
  }
  return row;
}

std::vector<SweepRow> Sweep::measure(const std::vector<Settings>& points, std::string_view task,
                                     const Observer& observer) {
  constexpr std::size_t kCompileAhead = 3;
  std::vector<SweepRow> rows;
  for (std::size_t k = 0; k < points.size(); ++k) {
    for (std::size_t next = k; next < std::min(k + kCompileAhead, points.size()); ++next) {
      start_compiling(points[next]);
    }
    rows.push_back(measure_point(points[k]));
    if (observer) observer(task, static_cast<double>(k + 1) / static_cast<double>(points.size()));
  }
  return rows;
}

SweepRow predict_point(const Model& model, const Settings& settings, const gpu::Card& card) {
  SweepRow row{settings};
  try {
    const gpu::Plan plan = gpu::make_plan(model, settings, card);
    const auto program = gpu::request_program(plan.variant).get();
    row.settings = plan.chosen;
    row.force_kernel =
        gpu::resources_of(card, plan.force_launch(), program->kernel(plan.force_launch().kernel));
    row.failure = gpu::predict_refusal(card, plan, *program);
  } catch (const Error& error) {
    row.failure = error.failure();
  }
  return row;
}

std::vector<Settings> map_points(const Settings& base) {
  return varied(varied({base}, &Settings::max_registers, {kMapCaps.begin(), kMapCaps.end()}),
                &Settings::block_size, {kMapBlockSizes.begin(), kMapBlockSizes.end()});
}

std::string comparison(const SweepRow& a, const SweepRow& b) {
  if (a.counters && b.counters) {
    return fmt::format(
        "The force kernel runs {} instructions and loads {} sectors in A, and {} and {} in B "
        "(counted). Only a card can tell which is faster.",
        a.counters->warp_instructions, a.counters->global_load_sectors,
        b.counters->warp_instructions, b.counters->global_load_sectors);
  }
  if (!a.timed() || !b.timed()) {
    const bool a_ran = a.timed() || a.counters;
    const SweepRow& untimed = a_ran ? b : a;
    return fmt::format("{} was not timed: {}", a_ran ? "B" : "A",
                       untimed.failure ? untimed.failure->message : "that needs a GPU.");
  }
  const bool overlap = a.ms_per_step.front() <= b.ms_per_step.back() &&
                       b.ms_per_step.front() <= a.ms_per_step.back();
  return fmt::format("B takes {:.2f} times as long as A{}.", b.median_ms() / a.median_ms(),
                     overlap ? ", but their timings overlap: that may be chance" : "");
}

const SweepRow* fastest(const std::vector<SweepRow>& rows) {
  const SweepRow* best = nullptr;
  for (const SweepRow& row : rows) {
    if (row.timed() && (best == nullptr || row.median_ms() < best->median_ms())) best = &row;
  }
  return best;
}

std::vector<SweepRow> tune(Sweep& sweep, const Settings& start, const Observer& observer) {
  std::vector<SweepRow> rows;
  Settings best = start;
  const auto stage = [&](std::string_view task, std::vector<Settings> points) {
    std::erase_if(points, [&](const Settings& point) {
      return std::ranges::find(rows, point, &SweepRow::settings) != rows.end();
    });
    const std::vector<SweepRow> measured = sweep.measure(points, task, observer);
    rows.insert(rows.end(), measured.begin(), measured.end());
    if (const SweepRow* row = fastest(rows)) best = row->settings;
  };

  // Zero-copy is never the fastest place for the state, nor all pairs the fastest search for many
  // particles, and timing them would take most of the search.
  std::vector<Settings> schemes = {start};
  if (start.neighbors == Neighbors::kAuto && start.rung.empty()) {
    std::vector searches = {Neighbors::kList, Neighbors::kGrid};
    if (sweep.model().total_count() < 20000) searches.push_back(Neighbors::kAllPairs);
    schemes = varied(schemes, &Settings::neighbors, searches);
  }
  if (start.memory == Memory::kAuto && start.rung.empty()) {
    schemes =
        varied(schemes, &Settings::memory, {Memory::kGlobal, Memory::kShared, Memory::kTexture});
  }
  stage("trying searches and memories", schemes);

  if (!start.block_size) {
    stage("trying block sizes",
          varied({best}, &Settings::block_size, {32, 64, 96, 128, 192, 256, 384, 512, 1024}));
  }
  if (!start.max_registers) {
    stage("trying register caps",
          varied({best}, &Settings::max_registers, {32, 40, 48, 56, 64, 80, 128}));
  }
  if (start.neighbor_batch == 1) {
    stage("trying neighbour batches", varied({best}, &Settings::neighbor_batch, {2, 4, 8}));
  }
  return rows;
}

}  // namespace spillway
