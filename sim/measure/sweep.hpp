// Many settings, each validated and then timed from the same snapshot of developed flow.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/gpu/gpu_control.hpp"
#include "sim/gpu/plan_resources.hpp"
#include "sim/measure/drive.hpp"
#include "sim/measure/step_check.hpp"

namespace spillway {

struct SweepLists {
  std::vector<Neighbors> neighbors = {Neighbors::kAuto};
  std::vector<Memory> memories = {Memory::kAuto};
  std::vector<int> neighbor_batches = {1};
  std::vector<std::optional<int>> max_registers = {std::nullopt};
  std::vector<std::optional<int>> block_sizes = {std::nullopt};
  bool allow_long_kernels = false;
  std::vector<CapMethod> cap_methods = {CapMethod::kMaxrregcount};
  std::vector<int> extra_shared_bytes = {0};
  bool debug = false;
  std::shared_ptr<const KernelFiles> kernels = {};
  std::string rung = {};

  // Every combination; the block size changes fastest.
  [[nodiscard]] std::vector<Settings> points() const;
};

struct SweepRow {
  Settings settings;  // with "auto" decided, if it got that far
  std::optional<gpu::KernelResources> force_kernel = {};
  Status failure = {};                   // refused, or wrong; then it was not timed
  std::optional<double> error = {};      // the larger of acceleration's and density rate's
  std::vector<double> ms_per_step = {};  // one for each repeat, sorted
  double readback_ms = 0;
  // Of the force kernel in one step. The virtual GPU gives these instead of times.
  std::optional<vgpu::Counters> counters = {};

  // "ok", "refused", "wrong" or "diverged"; "not_run" if it fits, but there was no GPU.
  [[nodiscard]] std::string_view status() const;
  [[nodiscard]] bool timed() const { return !ms_per_step.empty(); }
  [[nodiscard]] double median_ms() const;
  [[nodiscard]] double spread_ms() const { return ms_per_step.back() - ms_per_step.front(); }
};

struct SweepEffort {
  int repeats = 5;
  std::optional<std::int64_t> steps = {};  // in each repeat
  double seconds = 0.05;  // of the first settings in each repeat, if `steps` is unset
};

class Sweep {
 public:
  // Takes the solver's present state as the snapshot.
  Sweep(gpu::GpuControl& solver, SweepEffort effort);

  [[nodiscard]] std::int64_t steps() const { return steps_; }
  [[nodiscard]] const Model& model() const { return solver_.model(); }

  // Later points compile in the background while earlier ones run.
  std::vector<SweepRow> measure(const std::vector<Settings>& points, std::string_view task,
                                const Observer& observer = {});

  [[nodiscard]] SweepRow measure_point(const Settings& settings);

 private:
  void start_compiling(const Settings& settings) const;

  gpu::GpuControl& solver_;
  State snapshot_;
  Expectation expected_;
  int repeats_;
  std::int64_t steps_;
};

// All that a row can say without a launch: the compiler's report, occupancy, a predicted refusal.
SweepRow predict_point(const Model& model, const Settings& settings, const gpu::Card& card);

// The sweep map's columns and rows.
constexpr std::array kMapBlockSizes = {32, 64, 96, 128, 192, 256, 400, 512, 768, 1024};
constexpr std::array<std::optional<int>, 9> kMapCaps = {24, 32, 40,  48,          56,
                                                        64, 80, 128, std::nullopt};

// Its cells, row by row; all else is as in `base`.
std::vector<Settings> map_points(const Settings& base);

// What two timings show: "B takes 1.31 times as long as A."
std::string comparison(const SweepRow& a, const SweepRow& b);

// The fastest row that ran, or null.
const SweepRow* fastest(const std::vector<SweepRow>& rows);

// Searches one switch at a time, keeping the best so far. What `start` sets stays fixed. Returns
// every row measured.
std::vector<SweepRow> tune(Sweep& sweep, const Settings& start, const Observer& observer = {});

}  // namespace spillway
