// The memory of one neighbour search: nothing, a cell table, or a table and lists. It holds nothing
// that a sort cannot make again, so changing the search loses no state.
#pragma once

#include "device/runtime/handles.hpp"
#include "kernels/world.h"
#include "sim/cells.hpp"
#include "sim/gpu/compiler.hpp"
#include "sim/gpu/sizes.hpp"

namespace spillway::gpu {

// How far the search of a rung looks: the support, plus a skin if the particles move before the
// search is used.
double reach_of(const Model& model, Rung rung);
kernels::Cells describe_cells(const CellLayout& layout, int* table);

class SearchStore {
 public:
  SearchStore(const Model& model, Rung rung);

  [[nodiscard]] Rung rung() const { return rung_; }
  [[nodiscard]] std::size_t device_bytes() const;
  void describe(kernels::World& world) const;

  // These only queue work.
  cudaError_t clear_table(cudaStream_t stream) const;
  cudaError_t scan_table(cudaStream_t stream) const;

  // Gives each segment at least this many int4s, or packed lists `fluid_capacity` chunks. The lists
  // must then be built again. Returns false if they no longer fit, after which the store is of no
  // use.
  [[nodiscard]] bool grow_lists(std::int64_t fluid_capacity, std::int64_t wall_capacity);

 private:
  [[nodiscard]] std::int64_t table_size() const { return layout_.size() + 1; }
  [[nodiscard]] std::size_t list_bytes() const { return list_entry_bytes(rung_, sizes_); }

  Rung rung_;
  double support_;
  double reach_;
  CellLayout layout_;
  Buffer table_;
  Buffer scan_workspace_;
  ListSizes sizes_;
  Buffer entries_;
  Buffer spans_;
  Buffer positions_at_build_;
};

}  // namespace spillway::gpu
