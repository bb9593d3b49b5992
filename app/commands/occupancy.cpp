#include "app/commands/commands.hpp"
#include "app/report.hpp"
#include "sim/gpu/device.hpp"

namespace spillway::app {

void occupancy_command(const Options& options, Report& report) {
  const gpu::Card& card = gpu::chosen_card(options.arch);
  const std::optional<int> threads = parse_block_size(options.block_size);
  if (!threads) throw bad_input("occupancy needs a number for --block-size.");
  if (options.registers < 0 || options.shared_bytes < 0) {
    throw bad_input("--registers and --shared-bytes cannot be negative.");
  }
  const gpu::Demand demand{*threads, options.registers, options.shared_bytes};
  const gpu::Occupancy occupancy = gpu::calculate_occupancy(card, demand);

  report["settings"] = {{"block_size", demand.threads},
                        {"registers", demand.registers},
                        {"shared_bytes", demand.shared_bytes}};
  report["arch"] = card.arch_name();
  report["blocks_per_sm"] = occupancy.blocks_per_sm;
  report["warps_per_sm"] = occupancy.warps_per_sm;
  report["occupancy"] = occupancy.fraction;
  report["limiter"] = name(occupancy.limiter);

  report.say("{} ({}): {} threads, {} registers each, {} bytes of shared memory", card.arch_name(),
             card.name, demand.threads, demand.registers, demand.shared_bytes);
  if (occupancy.blocks_per_sm == 0) {
    const std::string reason = gpu::why_it_cannot_launch(card, demand, occupancy.limiter);
    report["reason"] = reason;
    report.say("Cannot launch (calculated). {}", reason);
    return;
  }
  report.say("{} blocks an SM, {} of {} warps: occupancy {:.1f}%, limited by {} (calculated)",
             occupancy.blocks_per_sm, occupancy.warps_per_sm, card.threads_per_sm / gpu::kWarpSize,
             100 * occupancy.fraction, name(occupancy.limiter));
  if (demand.shared_bytes > gpu::kSharedBytesWithoutOptIn) {
    report.say("Past 48 KiB of shared memory, the program must opt in with cudaFuncSetAttribute.");
  }
}

}  // namespace spillway::app
