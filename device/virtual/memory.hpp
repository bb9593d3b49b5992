// The virtual GPU's address space. Every allocation and every variable is a Region, and regions lie
// 64 GiB apart. An index that is out of bounds therefore never reaches another array.
//
// All memory spaces share this one address space, so a generic address needs no conversion. A
// device address is not a valid address of the host, so host code that uses one crashes, as it does
// with a real card. Only memory that the host shares with the device has a host address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace spillway::vgpu {

using Address = std::uint64_t;

enum class Space : std::uint8_t { kGlobal, kConstant, kShared, kLocal, kParameter, kFunction };

constexpr bool is_read_only(Space space) {
  return space == Space::kConstant || space == Space::kParameter;
}

// Fresh memory is filled with this byte. As a float or a double it is NaN, and as an int it is -1.
constexpr auto kPoison = std::byte{0xff};

struct Region {
  Space space = Space::kGlobal;
  std::string name = {};  // for messages: "the shared array 'tile'"
  Address begin = 0;
  std::uint64_t bytes = 0;
  // Null for the spaces that each block, thread or launch has for itself.
  std::byte* data = nullptr;
  std::vector<std::byte> owned_data = {};
  std::vector<std::uint8_t> is_initialised = {};  // for each byte. Empty: all of them are
  bool is_on_host = false;                        // a kernel reaches it over the bus
  bool is_freed = false;
  // For each 4 bytes, the Launch::number that wrote them last. Empty unless the host watches them.
  std::vector<std::uint32_t> writers = {};
  std::uint32_t index = 0;  // of a shared variable among those of its module, or of a function

  [[nodiscard]] bool holds(Address address, std::uint64_t size) const {
    return !is_freed && size <= bytes && address - begin <= bytes - size;
  }
  void mark_initialised(Address address, std::uint64_t size);
};

class AddressSpace {
 public:
  static constexpr std::uint64_t kLargestRegion = std::uint64_t{1} << 34U;

  AddressSpace();

  // Global or constant memory that is poisoned and counts as uninitialised.
  Region& allocate(Space space, std::uint64_t bytes, std::string name);
  // Gives addresses to something that has no storage here.
  Region& reserve(Space space, std::uint64_t bytes, std::string name);
  // Lets kernels use host memory at `address`. They reach it through `data`, which may be a second
  // mapping of the same memory.
  Region& share(Address address, std::byte* data, std::uint64_t bytes, std::string name);
  // The addresses are not used again, so a use after free is found.
  void release(Region& region);

  // The region that `address` is in or near. Null if there is none.
  [[nodiscard]] Region* find(Address address) const {
    const Address number = (address - kDeviceBit) >> kOffsetBits;
    return number < regions_.size() ? regions_[number].get() : find_on_host(address);
  }
  [[nodiscard]] static bool is_device_address(Address address) { return address >> 62U == 1; }

  // A texture object over linear memory is the address of that memory. Zero bytes destroy it.
  void set_texture(Address texture, std::uint64_t bytes) { textures_[texture] = bytes; }
  // Zero if there is no such texture.
  [[nodiscard]] std::uint64_t texture_bytes(Address texture) const {
    return textures_.contains(texture) ? textures_.at(texture) : 0;
  }

  [[nodiscard]] Address local_base() const { return regions_[0]->begin; }
  [[nodiscard]] Address parameter_base() const { return regions_[1]->begin; }
  [[nodiscard]] Address dynamic_shared_base() const { return regions_[2]->begin; }
  static constexpr std::uint32_t kDynamicSharedIndex = 0;

 private:
  // A device address is this bit, the region's number, and 36 bits of offset. A region starts in
  // the middle of its offsets, so that a negative index is still near it.
  static constexpr Address kDeviceBit = Address{1} << 62U;
  static constexpr unsigned kOffsetBits = 36;
  static constexpr Address kMiddle = Address{1} << (kOffsetBits - 1);

  [[nodiscard]] Region* find_on_host(Address address) const;

  std::vector<std::unique_ptr<Region>> regions_;  // by the upper bits of their addresses
  std::map<Address, std::unique_ptr<Region>> host_regions_;
  std::map<Address, std::uint64_t> textures_;
};

}  // namespace spillway::vgpu
