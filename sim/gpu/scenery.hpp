// All that a scene has on the GPU besides its water: constants, walls, solids and their motion.
#pragma once

#include "sim/gpu/part_store.hpp"
#include "sim/gpu/particle_store.hpp"

namespace spillway::gpu {

class Scenery {
 public:
  // Also puts the wall particles in `particles`. Throws Error.
  Scenery(const Model& model, const ParticleStore& particles, kernels::World& world,
          cudaStream_t stream);

  // For when the model's gravity, viscosity or motion has changed.
  void describe_physics(const Model& model, kernels::World& world);
  void forget_motion_samples() { first_sample_.reset(); }

  // Makes the table of motion samples cover at least 256 steps from `time`. Throws Error.
  void sample_motion_from(const Model& model, double time, cudaStream_t stream);

  [[nodiscard]] const PartStore& parts() const { return *parts_; }
  [[nodiscard]] std::size_t device_bytes() const;

 private:
  void place_bodies(const Model& model, kernels::Tank& tank, cudaStream_t stream);
  void place_walls(const Model& model, const ParticleStore& particles, kernels::World& world,
                   cudaStream_t stream);

  DeviceArrays arrays_;
  std::unique_ptr<PartStore> parts_;
  kernels::SampledMotion::Table* motion_table_ = nullptr;
  std::optional<double> first_sample_;
};

inline float3 to_float3(glm::vec3 v) { return {v.x, v.y, v.z}; }
kernels::Box to_box(const Box& box);

}  // namespace spillway::gpu
