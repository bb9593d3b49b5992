#include "app/cli/rank_report.hpp"

#include "base/memory.hpp"

namespace spillway::app {

void stamp_ranks(const ranks::Loads& loads, Report& report) {
  report["ranks"] = loads.ranks.size();
  report["cut_axis"] = std::string(1, static_cast<char>('x' + loads.axis));
  report["transport"] = loads.transport;
  report["imbalance"] = loads.imbalance;
  report["worst_imbalance"] = loads.worst_imbalance;
  report["rebalances"] = loads.rebalances;
  report["halos_chosen"] = loads.halos;
  Json all = Json::array();
  std::size_t device_bytes = 0;
  for (const ranks::RankLoad& load : loads.ranks) {
    all.push_back({{"host", load.host.data()},
                   {"card", load.card < 0 ? Json() : Json(load.card)},
                   {"threads", load.threads},
                   {"slab", {load.slab_start, load.slab_end}},
                   {"particles", load.particles},
                   {"ghosts", load.ghosts},
                   {"wall_particles", load.walls},
                   {"halo_bytes_per_step", load.halo_bytes_per_step},
                   {"migrants", load.migrants},
                   {"resizes", load.resizes},
                   {"waiting_seconds", load.waiting_seconds},
                   {"device_bytes", load.device_bytes},
                   {"peak_host_bytes", load.peak_host_bytes}});
    device_bytes += load.device_bytes;
  }
  report["rank_loads"] = std::move(all);
  report["device_bytes"] = device_bytes;
}

void say_loads(const Solver& solver, Report& report) {
  if (solver.rank_control() == nullptr) return;
  const ranks::Loads loads = solver.rank_control()->loads();
  stamp_ranks(loads, report);
  report.say("\n{:>4}{:>22}{:>12}{:>11}{:>14}{:>10}  {}", "Rank", "Slab (m)", "Particles", "Ghosts",
             "Halo a step", "Waited", "Where");
  int rank = 0;
  for (const ranks::RankLoad& load : loads.ranks) {
    report.say("{:>4}{:>22}{:>12}{:>11}{:>14}{:>8.2f} s  {}{}", rank++,
               fmt::format("{:.4g} to {:.4g}", load.slab_start, load.slab_end), load.particles,
               load.ghosts, format_bytes(load.halo_bytes_per_step), load.waiting_seconds,
               load.host.data(), load.card < 0 ? "" : fmt::format(", card {}", load.card));
  }
  report.say(
      "The fullest rank had {:.1f}% more particles than the mean at the end, and at most {:.1f}%. "
      "The cuts moved {} times.\n",
      100 * loads.imbalance, 100 * loads.worst_imbalance, loads.rebalances);
}

}  // namespace spillway::app
