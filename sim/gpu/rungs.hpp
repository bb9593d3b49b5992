// The ladder: every version of the force kernel, and what the host must know to run it.
//
// A rung called NAME is the file kernels/NAME.cu, which has the four kernels that
// kernels/sums.cuh lists. To add one, write that file, and add an enumerator and a row here.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/settings.hpp"
#include "kernels/world.h"

namespace spillway::gpu {

enum class Rung : std::uint8_t {
  kAllPairs,
  kTiles,
  kSingleBlock,
  kGrid,
  kGridTiles,
  kList,
  kFirst,
  kPacked,
};

// The particles that a block holds in shared memory.
enum class Tiling : std::uint8_t {
  kNone,
  kOnePerThread,
  kWithOverhang,  // one for each thread, and kernels::kTileOverhang more
  kWholeScene,    // the rung is then one kernel, called NAME, which takes whole steps in one block
};

struct RungRow {
  Rung rung;
  std::string_view name;
  Neighbors neighbors;  // the search that the host prepares for it
  Tiling tiling = Tiling::kNone;
  int cluster_size = 1;                      // this many particles are computed together,
  int cluster_lanes = 1;                     // by this many threads
  std::string_view wall_pressure_of = name;  // it may use the wall kernels of another rung
  // Its own kernels take arrays and numbers instead of a World, and have no compile-time options.
  bool is_standalone = false;
  // Only --rung selects it. Otherwise --neighbors and --memory select the last row that suits them.
  bool only_by_name = false;

  [[nodiscard]] constexpr bool has_lists() const { return neighbors == Neighbors::kList; }
  [[nodiscard]] constexpr bool uses_shared_memory() const { return tiling != Tiling::kNone; }
  [[nodiscard]] constexpr bool is_one_block() const { return tiling == Tiling::kWholeScene; }
};

// In the order of the enumerators.
inline constexpr std::array kRungs = {
    RungRow{Rung::kAllPairs, "all_pairs", Neighbors::kAllPairs},
    RungRow{Rung::kTiles, "tiles", Neighbors::kAllPairs, Tiling::kOnePerThread},
    RungRow{Rung::kSingleBlock, "single_block", Neighbors::kAllPairs, Tiling::kWholeScene},
    RungRow{Rung::kGrid, "grid", Neighbors::kGrid},
    RungRow{Rung::kGridTiles, "grid_tiles", Neighbors::kGrid, Tiling::kWithOverhang},
    RungRow{.rung = Rung::kList,
            .name = "list",
            .neighbors = Neighbors::kList,
            .cluster_size = kernels::kClusterSize,
            .cluster_lanes = kernels::kClusterLanes},
    RungRow{.rung = Rung::kFirst,
            .name = "first",
            .neighbors = Neighbors::kAllPairs,
            .wall_pressure_of = "all_pairs",
            .is_standalone = true,
            .only_by_name = true},
    RungRow{.rung = Rung::kPacked,
            .name = "packed",
            .neighbors = Neighbors::kList,
            .cluster_size = kernels::kPackedClusterSize,
            .cluster_lanes = kernels::kPackedClusterLanes},
};

constexpr const RungRow& row_of(Rung rung) { return kRungs.at(static_cast<std::size_t>(rung)); }

// Whether the particles are sorted by cell for it.
constexpr bool sorts(Rung rung) { return row_of(rung).neighbors != Neighbors::kAllPairs; }

std::string_view name(Rung rung);

// Throws Error, listing the names.
const RungRow& rung_named(std::string_view name);

}  // namespace spillway::gpu
