#include "sim/gpu/plan.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "device/inspect/occupancy.hpp"
#include "kernels/world.h"
#include "sim/gpu/sizes.hpp"

namespace spillway::gpu {
namespace {

constexpr int kDefaultBlockSize = 128;
constexpr int kLargestDefaultSingleBlock = 512;
constexpr std::int64_t kMostForAllPairs = 8192;  // walls included
constexpr std::int64_t kBytesPerTileEntry = 2 * sizeof(float4);

bool fits_one_block(const Model& model, int block_size) {
  const std::int64_t bytes = model.total_count() * kBytesPerTileEntry;
  return model.is_plain() && model.fluid_count <= block_size &&
         bytes + 2 * std::int64_t{sizeof(kernels::Clock)} <= kSharedBytesWithoutOptIn;
}

Neighbors choose_neighbors(const Model& model, const Settings& settings, double available_bytes) {
  if (settings.neighbors != Neighbors::kAuto) return settings.neighbors;
  // So few are one block's work. They stay with all pairs under any other block size or memory too,
  // so that changing one switch changes one thing.
  if (model.fluid_count <= kLargestDefaultSingleBlock && model.total_count() <= kMostForAllPairs)
    return Neighbors::kAllPairs;
  // Lists grow as the water folds over itself, so they need some room to spare.
  const bool lists_fit =
      lists_are_addressable(model) &&
      1.2 * device_bytes_needed(model, Neighbors::kList, settings.memory) <= available_bytes;
  const bool lists_can_run = settings.memory != Memory::kShared &&
                             settings.block_size.value_or(kDefaultBlockSize) >= kernels::kTeamLanes;
  return lists_fit && lists_can_run ? Neighbors::kList : Neighbors::kGrid;
}

[[noreturn]] void refuse_lists(const Settings& asked, const std::string& reason) {
  Settings grid = asked;
  grid.neighbors = Neighbors::kGrid;
  throw Error({.cause = Cause::kBadInput,
               .message = reason,
               .fixes = {{"use the grid", "--neighbors grid", grid}}});
}

void require_lists_can_run(const Model& model, const Plan& plan) {
  if (plan.chosen.memory == Memory::kShared) {
    refuse_lists(plan.asked,
                 "Lists cannot use shared memory: their entries point anywhere in the particle "
                 "arrays, so there is no tile for a block to stage.");
  }
  if (plan.block_size > 0 && plan.block_size < kernels::kTeamLanes) {
    refuse_lists(plan.asked,
                 fmt::format("{} threads share each list, so a block of {} has too few.",
                             kernels::kTeamLanes, plan.block_size));
  }
  if (!lists_are_addressable(model)) {
    refuse_lists(plan.asked, fmt::format("The lists of {} particles would not fit in the 64 GiB of "
                                         "memory that they can address.",
                                         model.fluid_count));
  }
}

Rung choose_rung(const Model& model, const Plan& plan) {
  const bool shared = plan.chosen.memory == Memory::kShared;
  if (plan.chosen.neighbors == Neighbors::kList) return Rung::kList;
  if (plan.chosen.neighbors == Neighbors::kGrid) return shared ? Rung::kGridTiles : Rung::kGrid;
  if (!shared) return Rung::kAllPairs;
  return fits_one_block(model, plan.block_size) ? Rung::kSingleBlock : Rung::kTiles;
}

void lay_out_launches(const Model& model, Plan& plan) {
  const Rung rung = plan.variant.rung;
  const int threads = plan.block_size;
  // A tank that is periodic all round has no walls, but its launches keep a block. A block of no
  // threads is still launched, so that CUDA gets to refuse it.
  plan.particles_per_block = std::max(
      rung == Rung::kList ? threads / kernels::kTeamLanes * kernels::kTeamSize : threads, 1);
  if (rung == Rung::kSingleBlock) {
    plan.step = {{"single_block", 1, threads,
                  model.total_count() * kBytesPerTileEntry + plan.asked.extra_shared_bytes}};
    return;
  }

  std::int64_t tile = 0;
  if (rung == Rung::kTiles) tile = threads;
  if (rung == Rung::kGridTiles) tile = std::int64_t{threads} + kernels::kTileOverhang;
  const auto pair_launch = [&](std::string_view sum, std::int64_t particles) {
    return Launch{fmt::format("{}_{}", sum, name(rung)),
                  std::max<std::int64_t>(divide_up(particles, plan.particles_per_block), 1),
                  threads, tile * kBytesPerTileEntry};
  };
  const auto per_particle = [&](const char* kernel) {
    return Launch{kernel, divide_up(model.fluid_count, std::max(threads, 1)), threads};
  };

  if (sorts(rung)) {
    plan.search = {per_particle("count_cells"), per_particle("fill_cells"),
                   per_particle("order_cells")};
  }
  if (rung == Rung::kList) {
    plan.search.push_back({"build_lists",
                           initial_list_sizes(model).shelves() / kernels::kShelvesPerBlock,
                           kernels::kShelvesPerBlock * kWarpSize});
  }
  plan.step = {pair_launch("wall_pressure", model.wall_count),
               pair_launch("forces", model.fluid_count),
               per_particle("integrate"),
               {"tick"}};
  plan.step[1].shared_bytes += plan.asked.extra_shared_bytes;
  if (!model.motions.empty())
    plan.step.push_back({"move_walls", divide_up(model.wall_count, std::max(threads, 1)), threads});
}

}  // namespace

std::vector<Launch> Plan::launches() const {
  std::vector<Launch> all = search;
  all.insert(all.end(), step.begin(), step.end());
  return all;
}

const Launch& Plan::force_launch() const { return step.at(step.size() == 1 ? 0 : 1); }

int Plan::threads_per_particle() const {
  return variant.rung == Rung::kList ? kernels::kTeamLanes / kernels::kTeamSize : 1;
}

int Plan::warps_per_block() const { return static_cast<int>(divide_up(block_size, kWarpSize)); }

std::int64_t Plan::warp_of(std::int64_t place) const {
  return place / particles_per_block * warps_per_block() +
         place % particles_per_block * threads_per_particle() / kWarpSize;
}

Variant Plan::variant_with_timers() const {
  Variant timed = variant;
  timed.timeline = true;
  return timed;
}

Plan make_plan(const Model& model, const Settings& settings, const Card& card,
               double available_bytes) {
  if (settings.block_size.value_or(0) < 0 || settings.max_registers.value_or(1) < 1 ||
      settings.neighbor_batch < 1 || settings.neighbor_batch > kLargestNeighborBatch ||
      settings.extra_shared_bytes < 0) {
    throw bad_input("These settings are out of range: {}.", flags(settings));
  }
  Plan plan;
  plan.asked = plan.chosen = settings;
  Settings& chosen = plan.chosen;
  chosen.neighbors = choose_neighbors(model, settings, available_bytes);

  const bool all_pairs = chosen.neighbors == Neighbors::kAllPairs;
  const bool one_block = all_pairs && model.fluid_count <= kLargestDefaultSingleBlock;
  plan.block_size = settings.block_size.value_or(one_block ? model.fluid_count : kDefaultBlockSize);
  chosen.block_size = plan.block_size;
  if (chosen.memory == Memory::kAuto) chosen.memory = all_pairs ? Memory::kShared : Memory::kGlobal;
  if (chosen.neighbors == Neighbors::kList) require_lists_can_run(model, plan);

  const Cap cap = cap_for(settings, plan.block_size, card);
  plan.variant = {.arch = card.arch,
                  .dimension = model.dimension,
                  .rung = choose_rung(model, plan),
                  .texture = chosen.memory == Memory::kTexture,
                  .neighbor_batch = settings.neighbor_batch,
                  .max_registers = cap.flag,
                  .tilted_gravity = model.has_tilted_gravity(),
                  .attribute = cap.attribute,
                  .debug = settings.debug,
                  .kernels = settings.kernels,
                  .features = {model.kinematic_viscosity > 0, model.shifting > 0,
                               model.is_periodic(), model.walls_have_velocity(),
                               !model.bodies.empty(), model.tank_motion.has_value()}};
  lay_out_launches(model, plan);
  return plan;
}

}  // namespace spillway::gpu
