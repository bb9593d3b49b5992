// A scene's rigid bodies, inlets, outlets and absorbing zones on the GPU.
#pragma once

#include "kernels/parts.h"
#include "sim/cells.hpp"
#include "sim/gpu/device_arrays.hpp"
#include "sim/state.hpp"

namespace spillway::gpu {

// All of these throw Error.
class PartStore {
 public:
  // The world has the table of `walls`, and gets the parts.
  PartStore(const Model& model, const SortedWalls& walls, kernels::World& world,
            cudaStream_t stream);

  // The state at the start of that step. The model gives the bodies that are not free.
  void write_bodies(const Model& model, const Progress& progress, std::span<const BodyState> free,
                    cudaStream_t stream) const;
  [[nodiscard]] std::vector<BodyState> read_free_bodies(std::int64_t step,
                                                        cudaStream_t stream) const;
  // The free bodies when the lists were built. recall_build() also puts them back there.
  [[nodiscard]] std::vector<kernels::BodyState> bodies_at_build(cudaStream_t stream) const;
  void recall_build(std::span<const kernels::BodyState> free, cudaStream_t stream) const;
  // One for each mover and each motion sample.
  void write_turns(const std::vector<float2>& turns, cudaStream_t stream) const;

  [[nodiscard]] float4* reactions() const { return parts_.reactions; }
  [[nodiscard]] std::size_t device_bytes() const { return arrays_.bytes(); }

 private:
  void add_bodies(const Model& model, const SortedWalls& walls, int* table, cudaStream_t stream);
  void add_open_boundaries(const Model& model, const SortedWalls& walls, cudaStream_t stream);

  DeviceArrays arrays_;
  kernels::Parts parts_{};
  float2* turns_ = nullptr;
};

}  // namespace spillway::gpu
