// The particle arrays that the kernels work on, in device memory or in mapped host memory.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "device/runtime/handles.hpp"
#include "kernels/world.h"
#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway::gpu {

class ParticleStore {
 public:
  ParticleStore(const Model& model, Place place);

  [[nodiscard]] Place place() const { return state_[kPosition].place(); }
  [[nodiscard]] std::size_t device_bytes() const;

  // Fills in the world's arrays, and its textures if they are wanted.
  void describe(kernels::World& world, bool with_textures);

  void upload_walls(std::span<const glm::vec3> positions, cudaStream_t stream) const;
  // Leaves the pressures to the kernel derive_pressure. Any further places become empty.
  void upload(std::span<const Particle> particles, cudaStream_t stream) const;
  [[nodiscard]] std::vector<Particle> download(cudaStream_t stream) const;
  // The same into the places that the particles have now, so that lists stay true.
  void upload_in_place(std::span<const Particle> particles, cudaStream_t stream) const;
  // The id of the particle in each place.
  [[nodiscard]] std::vector<int> ids(cudaStream_t stream) const;
  // The first `count` of the spare arrays, in the order of their ids and without rates.
  [[nodiscard]] std::vector<Particle> download_spare(std::size_t count, cudaStream_t stream) const;
  void copy_from(const ParticleStore& other, cudaStream_t stream) const;

 private:
  enum Array : std::uint8_t { kPosition, kVelocity, kRates, kId };
  using Arrays = std::array<Buffer, 4>;

  void copy_walls_to_midstep(cudaStream_t stream) const;

  ParticleRanges ranges_;
  std::size_t fluid_count_;
  Arrays state_;
  Arrays spare_;
  std::optional<Texture> position_texture_;
  std::optional<Texture> velocity_texture_;
  std::optional<Texture> midstep_texture_;
};

}  // namespace spillway::gpu
