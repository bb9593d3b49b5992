#include "sim/gpu/timeline.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>

#include "device/virtual/launch.hpp"

namespace spillway::gpu {
namespace {

// Numbers the waves of one SM's blocks, and returns for how long it had any.
double follow_sm(std::vector<BlockRun*>& blocks, int blocks_per_sm) {
  std::ranges::stable_sort(blocks, {}, &BlockRun::start);
  double busy = 0;
  double busy_until = 0;
  int order = 0;
  for (BlockRun* block : blocks) {
    block->wave = order++ / blocks_per_sm;
    busy += std::max(0.0, block->end - std::max(block->start, busy_until));
    busy_until = std::max(busy_until, block->end);
  }
  return busy;
}

double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace

Timeline make_timeline(const Card& card, const KernelResources& kernel,
                       std::span<const kernels::WarpRecord> warps) {
  if (std::ranges::any_of(warps, [](const auto& w) { return w.start == 0 || w.end < w.start; })) {
    throw bad_input("{} left no record. Its first line must be: const WarpTimer timer(world);",
                    kernel.launch.kernel);
  }
  const auto zero = std::ranges::min(warps, {}, &kernels::WarpRecord::start).start;
  const auto microseconds = [&](unsigned long long ns) {
    return 1e-3 * static_cast<double>(ns - zero);
  };

  Timeline timeline{kernel, {}, card.sm_count};
  const std::size_t warps_per_block = divide_up(kernel.launch.threads, kWarpSize);
  double warp_time = 0;
  for (std::size_t k = 0; k < warps.size(); ++k) {
    const BlockRun warp{static_cast<int>(warps[k].sm), 0, microseconds(warps[k].start),
                        microseconds(warps[k].end)};
    if (k % warps_per_block == 0) timeline.blocks.push_back(warp);
    BlockRun& block = timeline.blocks.back();
    block.start = std::min(block.start, warp.start);
    block.end = std::max(block.end, warp.end);
    warp_time += warp.end - warp.start;
  }

  std::map<int, std::vector<BlockRun*>> by_sm;
  for (BlockRun& block : timeline.blocks) by_sm[block.sm].push_back(&block);
  double busy_time = 0;
  for (auto& [sm, blocks] : by_sm) {
    busy_time += follow_sm(blocks, std::max(kernel.occupancy.blocks_per_sm, 1));
    timeline.waves = std::max(timeline.waves, blocks.back()->wave + 1);
    timeline.sm_count = std::max(timeline.sm_count, sm + 1);  // CUDA allows gaps in the numbers
  }
  timeline.sms_used = static_cast<int>(by_sm.size());
  timeline.duration = std::ranges::max(timeline.blocks, {}, &BlockRun::end).end;
  timeline.tail = timeline.duration - std::ranges::max(timeline.blocks, {}, &BlockRun::start).start;

  const double slots = static_cast<double>(card.threads_per_sm) / kWarpSize;
  timeline.achieved_occupancy = share(warp_time, slots * busy_time);
  timeline.card_occupancy = share(warp_time, slots * timeline.duration * card.sm_count);
  return timeline;
}

Timeline make_virtual_timeline(const Card& card, const KernelResources& kernel,
                               std::span<const kernels::WarpRecord> warps) {
  // When each place for a block becomes free. Place p is on SM p % sm_count.
  using FreePlace = std::pair<unsigned long long, int>;
  std::priority_queue<FreePlace, std::vector<FreePlace>, std::greater<>> places;
  for (int place = 0; place < card.sm_count * std::max(kernel.occupancy.blocks_per_sm, 1); ++place)
    places.emplace(1, place);  // make_timeline() takes a start of zero for a missing record

  const std::size_t warps_per_block = divide_up(kernel.launch.threads, kWarpSize);
  std::vector<kernels::WarpRecord> scheduled;
  for (std::size_t first = 0; first < warps.size(); first += warps_per_block) {
    // The block's clock has counted the instructions of all its warps.
    const unsigned long long cycles =
        std::ranges::max(warps.subspan(first, warps_per_block), {}, &kernels::WarpRecord::end).end;
    const auto [start, place] = places.top();
    const unsigned long long end =
        start + (1000 * cycles / vgpu::kCyclesPerInstruction / warps_per_block);
    places.pop();
    places.emplace(end, place);
    const kernels::WarpRecord record{start, end, static_cast<unsigned>(place % card.sm_count)};
    scheduled.insert(scheduled.end(), warps_per_block, cycles > 0 ? record : kernels::WarpRecord{});
  }
  Timeline timeline = make_timeline(card, kernel, scheduled);
  timeline.is_virtual = true;
  return timeline;
}

bool Timeline::is_coarse() const {
  constexpr double kFewestTicks = 5;
  double block_time = 0;
  for (const BlockRun& block : blocks) block_time += block.end - block.start;
  return block_time < kFewestTicks * timer_tick * static_cast<double>(blocks.size());
}

std::vector<double> Timeline::blocks_running(int bins) const {
  std::vector<double> running(bins);
  for (const BlockRun& block : blocks) {
    const double from = share(block.start, duration) * bins;
    const double to = share(block.end, duration) * bins;
    for (int bin = static_cast<int>(from); bin < bins && bin < to; ++bin) {
      running[bin] += std::min(to, bin + 1.0) - std::max<double>(from, bin);
    }
  }
  return running;
}

}  // namespace spillway::gpu
