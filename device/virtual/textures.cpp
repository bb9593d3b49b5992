#include "device/virtual/textures.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "device/virtual/findings.hpp"

namespace spillway::vgpu {
namespace {

constexpr const char* kTextureName = "a texture object";
constexpr std::int64_t kOnBorder = -1;

using Texel = std::array<std::uint32_t, 4>;  // the bits of an int or a float, for each channel

// The two neighbouring texels along one axis, and the weight of each.
struct Taps {
  std::array<std::int64_t, 2> indices = {0, 0};
  std::array<double, 2> weights = {1, 0};
};

std::int64_t texel_index(std::int64_t index, std::int64_t size, AddressMode mode) {
  if (index >= 0 && index < size) return index;
  if (mode == AddressMode::kBorder) return kOnBorder;
  if (mode == AddressMode::kClamp) return index < 0 ? 0 : size - 1;
  const std::int64_t period = mode == AddressMode::kWrap ? size : 2 * size;
  const std::int64_t phase = ((index % period) + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

Taps taps_at(const Texture& texture, unsigned axis, float coordinate) {
  const auto size = static_cast<std::int64_t>(texture.size.at(axis));
  AddressMode mode = texture.modes.at(axis);
  // Only normalised coordinates can wrap or be mirrored.
  if (!texture.has_normalised_coordinates && mode != AddressMode::kBorder)
    mode = AddressMode::kClamp;
  double x = std::isnan(coordinate) ? 0 : std::clamp(coordinate, -1e9F, 1e9F);
  if (texture.has_normalised_coordinates) x *= static_cast<double>(size);
  // A texel's centre is at 0.5, and a card keeps 8 bits of the distance from it.
  x = texture.interpolates ? std::floor(((x - 0.5) * 256) + 0.5) / 256 : std::floor(x);
  const auto first = static_cast<std::int64_t>(std::floor(x));
  const double fraction = x - static_cast<double>(first);
  return {{texel_index(first, size, mode), texel_index(first + 1, size, mode)},
          {1 - fraction, fraction}};
}

std::uint32_t channel_at(const Texture& texture, const std::byte* bytes) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, bytes, texture.channel_bytes);
  const unsigned unused = 32 - (8 * texture.channel_bytes);
  if (texture.is_signed) bits = static_cast<std::int32_t>(bits << unused) >> unused;
  if (!texture.scales_integers) return bits;
  const auto largest = static_cast<float>(~0U >> (unused + (texture.is_signed ? 1 : 0)));
  return std::bit_cast<std::uint32_t>(
      std::max(static_cast<float>(static_cast<std::int32_t>(bits)) / largest, -1.0F));
}

// Reads one texture object, for any lane of one instruction.
class TextureReader {
 public:
  TextureReader(const Instruction& instruction, Context& context, Address object)
      : instruction_(instruction), context_(context) {
    const AddressSpace& memory = context.grid.memory;
    if (const Region* description = region_of_texture(memory, object)) {
      std::memcpy(&texture_, description->data, sizeof texture_);
      region_ = memory.find(texture_.texels);
    }
    if (region_ != nullptr && region_->holds(texture_.texels, 1)) return;
    report(context, FindingKind::kOutOfBounds, instruction.line,
           "This reads a texture object that does not exist, or whose memory has been freed. Make "
           "it with cudaCreateTextureObject(), from a CUDA array or from pitched memory, and check "
           "the result.");
    throw Stop{Ending::kIllegalAddress};
  }

  [[nodiscard]] Texel sample(int lane) const {
    std::array<Taps, 3> taps;
    for (unsigned axis = 0; axis <= instruction_.detail; ++axis) {
      const std::uint32_t bits = context_.read(instruction_.inputs.at(1 + axis), lane);
      taps.at(axis) = taps_at(texture_, axis, std::bit_cast<float>(bits));
    }
    const auto& [x, y, z] = taps;
    if (!texture_.interpolates) return texel(lane, x.indices[0], y.indices[0], z.indices[0]);
    std::array<double, 4> sums = {};
    for (unsigned corner = 0; corner < 2U << instruction_.detail; ++corner) {
      const unsigned i = corner % 2;
      const unsigned j = corner / 2 % 2;
      const unsigned k = corner / 4;
      const double weight = x.weights.at(i) * y.weights.at(j) * z.weights.at(k);
      if (weight == 0) continue;
      const Texel near = texel(lane, x.indices.at(i), y.indices.at(j), z.indices.at(k));
      for (unsigned channel = 0; channel < texture_.channels; ++channel)
        sums.at(channel) += weight * std::bit_cast<float>(near.at(channel));
    }
    Texel result;
    std::ranges::transform(sums, result.begin(), [](double sum) {
      return std::bit_cast<std::uint32_t>(static_cast<float>(sum));
    });
    return result;
  }

 private:
  [[nodiscard]] Texel texel(int lane, std::int64_t x, std::int64_t y, std::int64_t z) const {
    Texel result = {};
    if (x == kOnBorder || y == kOnBorder || z == kOnBorder) return result;
    const unsigned bytes = texture_.channels * texture_.channel_bytes;
    const Address address =
        texture_.texels + (((z * texture_.size[1]) + y) * texture_.pitch) + (x * bytes);
    const std::byte* next = region_->data + (address - region_->begin);
    if (context_.grid.launch.options.checks && !region_->is_initialised.empty() &&
        region_->is_initialised[address - region_->begin] == 0)
      report_uninitialised(context_, instruction_, *region_,
                           {lane, address, bytes, AccessKind::kRead});
    for (unsigned k = 0; k < texture_.channels; ++k, next += texture_.channel_bytes)
      result.at(k) = channel_at(texture_, next);
    return result;
  }

  const Instruction& instruction_;
  Context& context_;
  Texture texture_;
  const Region* region_ = nullptr;
};

}  // namespace

Address add_texture(AddressSpace& memory, const Texture& texture) {
  const Region& region = memory.allocate(Space::kConstant, sizeof texture, kTextureName);
  std::memcpy(region.data, &texture, sizeof texture);
  return region.begin;
}

Region* region_of_texture(const AddressSpace& memory, Address object) {
  Region* region = memory.find(object);
  const bool is_texture = region != nullptr && region->begin == object && !region->is_freed &&
                          region->name == kTextureName;
  return is_texture ? region : nullptr;
}

void run_texture_sample(const Instruction& instruction, Context& context) {
  for (Mask left = context.lanes; left != 0;) {
    const Address object = context.read(instruction.inputs[0], std::countr_zero(left));
    const TextureReader reader(instruction, context, object);
    for_lanes(left, [&](int lane) {
      if (context.read(instruction.inputs[0], lane) != object) return;
      left &= ~(1U << lane);
      const Texel texel = reader.sample(lane);
      for (unsigned k = 0; k < texel.size(); ++k)
        context.write(instruction.outputs.at(k), lane, texel.at(k));
    });
  }
}

}  // namespace spillway::vgpu
