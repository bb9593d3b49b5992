#include "sim/gpu/search_store.hpp"

#include "device/inspect/occupancy.hpp"
#include "device/runtime/device.hpp"
#include "device/runtime/runtime.hpp"

namespace spillway::gpu {
namespace {

// The single block's search costs as much as several steps, so it affords a thick skin.
constexpr double kSingleBlockSkin = 0.25;

}  // namespace

double reach_of(const Model& model, Rung rung) {
  if (rung == Rung::kSingleBlock) return (1 + kSingleBlockSkin) * model.support();
  return rung == Rung::kList ? list_reach(model) : model.support();
}

kernels::Cells describe_cells(const CellLayout& layout, int* table) {
  return {.origin = {layout.origin.x, layout.origin.y, layout.origin.z},
          .inverse_width = 1 / layout.width,
          .side = layout.side,
          .inverse_side = 1 / layout.side,
          .count = {layout.count.x, layout.count.y, layout.count.z},
          .start = table};
}

SearchStore::SearchStore(const Model& model, Rung rung)
    : rung_(rung),
      support_(model.support()),
      reach_(reach_of(model, rung)),
      layout_(fluid_cell_layout(model, reach_)) {
  if (sorts(rung)) {
    table_ = Buffer(table_size() * sizeof(int), Place::kDevice);
    std::size_t bytes = 0;
    check(runtime().inclusive_scan(nullptr, bytes, table_.as<int>(), table_size(), nullptr),
          "size the scan");
    scan_workspace_ = Buffer(bytes, Place::kDevice);
  }
  if (rung == Rung::kList) {
    sizes_ = initial_list_sizes(model);
    entries_ = Buffer(sizes_.int4s() * sizeof(int4), Place::kDevice);
    spans_ = Buffer(sizes_.shelves() * kernels::kTeamsPerShelf * sizeof(uint2), Place::kDevice);
    anchors_ = Buffer(model.fluid_count * sizeof(float4), Place::kDevice);
  }
  if (rung == Rung::kSingleBlock) {
    const std::int64_t columns = model.total_count();
    entries_ = Buffer(columns * (columns + 1) * sizeof(unsigned short), Place::kDevice);
  }
}

std::size_t SearchStore::device_bytes() const {
  return table_.bytes() + scan_workspace_.bytes() + entries_.bytes() + spans_.bytes() +
         anchors_.bytes();
}

void SearchStore::describe(kernels::World& world) const {
  world.fluid_cells = describe_cells(layout_, table_.as<int>());
  const double skin = reach_ - support_;
  world.lists = {
      .entries = entries_.as<int4>(),
      .span = spans_.as<uint2>(),
      .anchor = anchors_.as<float4>(),
      .block_entries = entries_.as<unsigned short>(),
      .fluid_room = static_cast<unsigned>(sizes_.fluid_room),
      .wall_room = static_cast<unsigned>(sizes_.wall_room),
      .thinnest_skin = static_cast<float>(rung_ == Rung::kList ? kThinnestSkin * support_ : skin),
      .thickest_skin = static_cast<float>(skin)};
}

cudaError_t SearchStore::clear_table(cudaStream_t stream) const {
  return runtime().set_to_zero(table_.as<void>(), table_.bytes(), stream);
}

cudaError_t SearchStore::scan_table(cudaStream_t stream) const {
  std::size_t bytes = scan_workspace_.bytes();
  return runtime().inclusive_scan(scan_workspace_.as<void>(), bytes, table_.as<int>(), table_size(),
                                  stream);
}

bool SearchStore::grow_lists(std::int64_t fluid_room, std::int64_t wall_room) {
  const auto grow = [](std::int64_t& room, std::int64_t needed) {
    if (needed > room) room = round_up(needed + needed / 32, 8);
  };
  grow(sizes_.fluid_room, fluid_room);
  grow(sizes_.wall_room, wall_room);
  entries_ = {};  // first, so that the old lists and the new need not fit together
  if (!sizes_.addressable() || sizes_.int4s() * sizeof(int4) > free_device_bytes()) return false;
  try {
    entries_ = Buffer(sizes_.int4s() * sizeof(int4), Place::kDevice);
  } catch (const Error& error) {
    if (error.failure().cause != Cause::kBadInput) throw;
    return false;
  }
  return true;
}

}  // namespace spillway::gpu
