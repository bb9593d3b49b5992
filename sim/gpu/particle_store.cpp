#include "sim/gpu/particle_store.hpp"

#include <algorithm>
#include <numeric>

#include "base/assert.hpp"

namespace spillway::gpu {
namespace {

// Transfers go in pieces of this many particles, so that they need little memory of their own.
constexpr std::size_t kPiece = 1 << 22;

constexpr float4 kPaddingPosition = {kernels::kFarAway, 0, 0, 0};

float4 pack(glm::vec3 v, float w) { return {v.x, v.y, v.z, w}; }
glm::vec3 xyz(float4 v) { return {v.x, v.y, v.z}; }

// Sets `count` elements from `first` on to make(0), make(1), ...
template <class Make>
void fill(const Buffer& buffer, std::size_t first, std::size_t count, cudaStream_t stream,
          Make make) {
  using Element = decltype(make(0));
  std::vector<Element> piece(std::min(count, kPiece));
  for (std::size_t done = 0; done < count; done += kPiece) {
    const std::size_t size = std::min(kPiece, count - done);
#pragma omp parallel for if (size > 100000)
    for (std::size_t k = 0; k < size; ++k) piece[k] = make(done + k);
    copy(buffer.as<Element>() + first + done, piece.data(), size * sizeof(Element), stream);
  }
}

template <class Element>
void read(std::vector<Element>& piece, const Buffer& buffer, std::size_t first, std::size_t count,
          cudaStream_t stream) {
  piece.resize(count);
  copy(piece.data(), buffer.as<Element>() + first, count * sizeof(Element), stream);
}

}  // namespace

ParticleStore::ParticleStore(const Model& model, Place place)
    : ranges_(model.ranges()), fluid_count_(ranges_.fluid.size()) {
  const auto arrays = [&](std::size_t positions, std::size_t velocities) {
    return Arrays{
        Buffer(positions * sizeof(float4), place), Buffer(velocities * sizeof(float4), place),
        Buffer(fluid_count_ * sizeof(float4), place), Buffer(fluid_count_ * sizeof(int), place)};
  };
  const std::size_t all = ranges_.all().size() + 1;  // the last is the padding particle
  state_ = arrays(all, all);
  spare_ = arrays(all, fluid_count_);  // the walls have a midstep too
}

std::size_t ParticleStore::device_bytes() const {
  std::size_t bytes = 0;
  for (std::size_t k = 0; k < state_.size(); ++k) {
    bytes += state_[k].device_bytes() + spare_[k].device_bytes();
  }
  return bytes;
}

void ParticleStore::describe(kernels::World& world, bool with_textures) {
  const auto pointers = [](const Arrays& arrays) {
    return kernels::Particles{arrays[kPosition].as<float4>(), arrays[kVelocity].as<float4>(),
                              arrays[kRates].as<float4>(), arrays[kId].as<int>()};
  };
  world.particles = pointers(state_);
  world.spare = pointers(spare_);
  if (!with_textures) return;
  const auto texture_of = [](const Buffer& buffer, std::optional<Texture>& texture) {
    return (texture ? *texture : texture.emplace(buffer)).get();
  };
  world.position_texture = texture_of(state_[kPosition], position_texture_);
  world.velocity_texture = texture_of(state_[kVelocity], velocity_texture_);
  world.midstep_texture = texture_of(spare_[kPosition], midstep_texture_);
}

void ParticleStore::upload_walls(std::span<const glm::vec3> positions, cudaStream_t stream) const {
  SPILLWAY_ASSERT(std::ssize(positions) == ranges_.walls().size());
  const std::size_t first = ranges_.walls().begin;
  const std::size_t with_padding = positions.size() + 1;
  fill(state_[kPosition], first, with_padding, stream, [&](std::size_t w) {
    return w < positions.size() ? pack(positions[w], 0) : kPaddingPosition;
  });
  fill(state_[kVelocity], first, with_padding, stream, [](std::size_t) { return float4{}; });
  copy_walls_to_midstep(stream);
}

// No kernel writes the padding particle, nor a wall that is far from the water.
void ParticleStore::copy_walls_to_midstep(cudaStream_t stream) const {
  const std::size_t first = ranges_.walls().begin;
  copy(spare_[kPosition].as<float4>() + first, state_[kPosition].as<float4>() + first,
       (ranges_.walls().size() + 1) * sizeof(float4), stream);
}

void ParticleStore::upload(std::span<const Particle> particles, cudaStream_t stream) const {
  SPILLWAY_ASSERT(particles.size() <= fluid_count_);
  const auto send = [&](Array array, float4 if_removed, auto field) {
    fill(state_[array], 0, fluid_count_, stream, [&](std::size_t i) {
      return i >= particles.size() || particles[i].removed ? if_removed : field(particles[i]);
    });
  };
  send(kPosition, kPaddingPosition,
       [](const Particle& p) { return pack(p.position, p.density_offset); });
  send(kVelocity, {}, [](const Particle& p) { return pack(p.velocity, 0); });
  send(kRates, {}, [](const Particle& p) { return pack(p.acceleration, p.density_rate); });
  fill(state_[kId], 0, fluid_count_, stream, [](std::size_t i) { return static_cast<int>(i); });
}

std::vector<Particle> ParticleStore::download(cudaStream_t stream) const {
  // Should a kernel ever lose a particle, it shows as removed without having escaped.
  std::vector<Particle> particles(fluid_count_, {.removed = true});
  std::vector<float4> position;
  std::vector<float4> velocity;
  std::vector<float4> rates;
  std::vector<unsigned> id;
  for (std::size_t first = 0; first < fluid_count_; first += kPiece) {
    const std::size_t size = std::min(kPiece, fluid_count_ - first);
    read(position, state_[kPosition], first, size, stream);
    read(velocity, state_[kVelocity], first, size, stream);
    read(rates, state_[kRates], first, size, stream);
    read(id, state_[kId], first, size, stream);
#pragma omp parallel for if (size > 100000)
    for (std::size_t k = 0; k < size; ++k) {
      if (position[k].x >= kernels::kFarAway || id[k] >= fluid_count_) continue;
      particles[id[k]] = {xyz(position[k]), position[k].w, xyz(velocity[k]), false,
                          xyz(rates[k]),    rates[k].w};
    }
  }
  return particles;
}

std::vector<int> ParticleStore::ids(cudaStream_t stream) const {
  std::vector<int> ids;
  read(ids, state_[kId], 0, fluid_count_, stream);
  return ids;
}

void ParticleStore::upload_in_place(std::span<const Particle> particles,
                                    cudaStream_t stream) const {
  const std::vector<int> order = ids(stream);
  std::vector<Particle> placed(fluid_count_);
  std::ranges::transform(order, placed.begin(), [&](int id) { return particles[id]; });
  upload(placed, stream);
  fill(state_[kId], 0, fluid_count_, stream, [&](std::size_t i) { return order[i]; });
}

std::vector<Particle> ParticleStore::download_spare(std::size_t count, cudaStream_t stream) const {
  SPILLWAY_ASSERT(count <= fluid_count_);
  std::vector<float4> position;
  std::vector<float4> velocity;
  std::vector<int> id;
  read(position, spare_[kPosition], 0, count, stream);
  read(velocity, spare_[kVelocity], 0, count, stream);
  read(id, spare_[kId], 0, count, stream);
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t k) { return id[k]; });
  std::vector<Particle> particles(count);
  std::ranges::transform(order, particles.begin(), [&](std::size_t k) {
    return Particle{xyz(position[k]), position[k].w, xyz(velocity[k])};
  });
  return particles;
}

void ParticleStore::copy_from(const ParticleStore& other, cudaStream_t stream) const {
  for (std::size_t k = 0; k < state_.size(); ++k) {
    copy(state_[k].as<void>(), other.state_[k].as<void>(), state_[k].bytes(), stream);
  }
  copy_walls_to_midstep(stream);
}

}  // namespace spillway::gpu
