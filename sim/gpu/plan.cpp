#include "sim/gpu/plan.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "device/inspect/occupancy.hpp"
#include "kernels/parts.h"
#include "sim/gpu/rung_choice.hpp"
#include "sim/gpu/sizes.hpp"

namespace spillway::gpu {
namespace {

std::int64_t particles_in_a_tile(Tiling tiling, const Model& model, int threads) {
  switch (tiling) {
    case Tiling::kOnePerThread:
      return threads;
    case Tiling::kWithOverhang:
      return std::int64_t{threads} + kernels::kTileOverhang;
    case Tiling::kWholeScene:
      return model.total_count();
    case Tiling::kNone:
      break;
  }
  return 0;
}

Launch part_launch(const char* kernel, std::int64_t threads) {
  return {kernel, divide_up(threads, kernels::kPartThreads), kernels::kPartThreads};
}

void add_body_launches(const Model& model, std::vector<Launch>& step) {
  const auto bodies = static_cast<int>(model.rigid_bodies.size());
  if (const std::int64_t free = std::ssize(model.free_bodies()); free > 0) {
    step.push_back(part_launch("body_forces", model.free_body_particles() * kWarpSize));
    step.push_back({"body_contacts",
                    free * kernels::solids_to_touch(bodies, static_cast<int>(model.motions.size())),
                    kernels::kPartThreads});
  }
  if (bodies > 0) step.push_back({"move_bodies", bodies, kernels::kPartThreads});
}

// Kernels of release 0.1.0 have no leapfrog, and none of the terms that need it.
Features features_of(const Model& model, bool leapfrog) {
  return {.viscous = model.kinematic_viscosity > 0,
          .shifting = model.shifting > 0,
          .periodic = model.is_periodic(),
          .wall_velocity = model.walls_have_velocity(),
          .bodies = !model.bodies.empty() || !model.motions.empty(),
          .moving_tank = model.tank_motion.has_value(),
          .riemann = leapfrog && model.scene.riemann_dissipation > 0,
          .wall_law = leapfrog && model.scene.has_wall_law,
          .rough = model.scene.roughness > 0,
          .absorbing = !model.scene.absorbing_zones.empty(),
          .rigid_bodies = !model.rigid_bodies.empty(),
          .free_bodies = !model.free_bodies().empty(),
          .inlets = !model.inlets.empty(),
          .outlets = !model.outlets.empty(),
          .fluid_diffusion = leapfrog && model.scene.scheme == Scheme::kLowDissipation,
          .central_viscosity = leapfrog && model.has_central_viscosity(),
          .slab = model.window.has_value()};
}

void lay_out_launches(const Model& model, Plan& plan) {
  const RungRow& rung = plan.rung();
  const int threads = plan.block_size;
  // A block of no threads is still launched, so that it is CUDA that refuses it.
  plan.particles_per_block = std::max(threads / rung.cluster_lanes * rung.cluster_size, 1);
  const std::int64_t tile_bytes =
      particles_in_a_tile(rung.tiling, model, threads) * kBytesPerTileEntry;
  if (rung.is_one_block()) {
    plan.step = {{std::string(rung.name), 1, threads, tile_bytes + plan.asked.extra_shared_bytes}};
    return;
  }

  // A tank that is periodic on every axis has no walls, but its launch still has a block.
  const auto pair_launch = [&](std::string kernel, IndexRange particles) {
    return Launch{std::move(kernel),
                  std::max<std::int64_t>(divide_up(particles.size(), plan.particles_per_block), 1),
                  threads, tile_bytes};
  };
  const ParticleRanges ranges = model.ranges();
  const auto per_particle = [&](const char* kernel) {
    return Launch{kernel, divide_up(ranges.fluid.size(), std::max(threads, 1)), threads};
  };

  if (sorts(rung.rung)) {
    plan.search = {per_particle("count_cells"), per_particle("fill_cells"),
                   per_particle("order_cells")};
  }
  if (rung.rung == Rung::kPacked) {
    constexpr int kThreads = 128;
    plan.search.push_back(
        {"build_packed_lists", divide_up(packed_clusters(model), kThreads), kThreads});
  } else if (rung.has_lists()) {
    plan.search.push_back({"build_lists",
                           initial_list_sizes(model).segments() / kernels::kSegmentsPerBlock,
                           kernels::kSegmentsPerBlock * kWarpSize});
  }
  plan.step = {pair_launch(fmt::format("wall_pressure_{}", rung.wall_pressure_of), ranges.walls()),
               pair_launch(fmt::format("forces_{}", rung.name), ranges.fluid)};
  plan.step[1].shared_bytes += plan.asked.extra_shared_bytes;
  const Features& features = plan.variant.features;
  if (features.rough) plan.step.insert(plan.step.begin() + 1, per_particle("eddy_viscosity"));
  if (features.outlets) plan.step.push_back(part_launch("steer_buffers", ranges.fluid.size()));
  if (rung.is_standalone) plan.step.push_back(per_particle("half_step"));
  if (plan.variant.leapfrog) {
    plan.step.push_back(
        pair_launch(fmt::format("midstep_walls_{}", rung.wall_pressure_of), ranges.walls()));
    add_body_launches(model, plan.step);
    plan.step.push_back(pair_launch(fmt::format("pressure_force_{}", rung.name), ranges.fluid));
  }
  if (rung.is_standalone || !plan.variant.leapfrog) plan.step.push_back(per_particle("integrate"));
  if (features.inlets) {
    plan.step.push_back(part_launch("find_free_places", ranges.fluid.size()));
    plan.step.push_back(part_launch("add_layers", 1));
  }
  plan.step.push_back({"tick"});
  if (model.has_moving_walls())
    plan.step.push_back(
        {"move_walls", divide_up(ranges.walls().size(), std::max(threads, 1)), threads});
}

}  // namespace

std::vector<Launch> Plan::launches() const {
  std::vector<Launch> all = search;
  all.insert(all.end(), step.begin(), step.end());
  return all;
}

const Launch& Plan::force_launch() const {
  if (step.size() == 1) return step.front();
  return step.at(variant.features.rough ? 2 : 1);
}

int Plan::threads_per_particle() const { return rung().cluster_lanes / rung().cluster_size; }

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
  const RungChoice choice = choose_rung(model, settings, available_bytes);
  Plan plan;
  plan.asked = settings;
  plan.chosen = choice.settings;
  plan.block_size = plan.chosen.block_size.value_or(0);

  const bool leapfrog = runs_leapfrog(model, settings);
  const Cap cap = cap_for(settings, plan.block_size, card);
  plan.variant = {.arch = card.arch,
                  .dimension = model.dimension,
                  .rung = choice.rung,
                  .texture = plan.chosen.memory == Memory::kTexture,
                  .neighbor_batch = settings.neighbor_batch,
                  .max_registers = cap.flag,
                  .tilted_gravity = model.has_tilted_gravity(),
                  .attribute = cap.attribute,
                  .debug = settings.debug,
                  .kernels = settings.kernels,
                  .features = features_of(model, leapfrog),
                  .leapfrog = leapfrog};
  lay_out_launches(model, plan);
  return plan;
}

}  // namespace spillway::gpu
