// How the lanes of a warp divide into Paths, and come together again at Joins.
#pragma once

#include "device/virtual/state.hpp"

namespace spillway::vgpu {

// Makes the path's lanes wait for each other at `pc`, unless they already will.
void expect_at(Warp& warp, Path& path, std::uint32_t pc);
// Moves some lanes to a new path at `pc`, which runs after the rest.
void split_off(Warp& warp, Path& path, Mask lanes, std::uint32_t pc);
// Returns a path that has run to the warp, or adds it to the join at which it has arrived.
void put_back(Warp& warp, Path&& path);
// Paths that have come to the same place become one.
void merge_paths(Warp& warp);
// Lets the lanes at one join go on without those that they wait for. Returns false if none wait.
bool release_any_join(Warp& warp);
void end_lanes(Warp& warp, Mask lanes);

}  // namespace spillway::vgpu
