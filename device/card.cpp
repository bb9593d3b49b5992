#include "device/card.hpp"

#include <fmt/ranges.h>

#include <vector>

#include "base/failure.hpp"

namespace spillway::gpu {

// An SM's limits are NVIDIA's: from its occupancy calculator up to sm_20, its programming guide up
// to sm_52, and libcu++'s arch_traits after that. The number of SMs is that of the named product.
std::span<const Card> known_cards() {
  constexpr int kKib = 1024;
  static const std::vector<Card> kCards = {
      {10, "GeForce 8800 GTX (G80)", 16, 768, 16 * kKib, 16 * kKib, 0, 8192, 512, 124},
      {13, "GeForce GTX 280 (GT200)", 30, 1024, 16 * kKib, 16 * kKib, 0, 16384, 512, 124},
      {20, "GeForce GTX 480 (Fermi)", 15, 1536, 48 * kKib, 48 * kKib, 0, 32768, 1024, 63},
      {30, "GeForce GTX 680 (Kepler)", 8, 2048, 48 * kKib, 48 * kKib, 0, 65536, 1024, 63},
      {35, "Tesla K40 (Kepler)", 15, 2048, 48 * kKib, 48 * kKib, 0},
      {50, "GeForce GTX 750 Ti (Maxwell)", 5, 2048, 64 * kKib, 48 * kKib, 0},
      {52, "GeForce GTX 980 (Maxwell)", 16, 2048, 96 * kKib, 48 * kKib, 0},
      {60, "P100 (Pascal)", 56, 2048, 64 * kKib, 48 * kKib, 0},
      {61, "GeForce GTX 1080 (Pascal)", 20, 2048, 96 * kKib, 48 * kKib, 0},
      {70, "V100 (Volta)", 80, 2048, 96 * kKib, 96 * kKib, 0},
      {75, "T4", 40, 1024, 64 * kKib, 64 * kKib, 0},
      {80, "A100", 108, 2048, 164 * kKib, 163 * kKib, kKib},
      {86, "GeForce RTX 3090", 82, 1536, 100 * kKib, 99 * kKib, kKib},
      {87, "Jetson AGX Orin", 16, 1536, 164 * kKib, 163 * kKib, kKib},
      {88, "Ampere, 12 SMs assumed", 12, 1536, 100 * kKib, 99 * kKib, kKib},
      {89, "GeForce RTX 4090", 128, 1536, 100 * kKib, 99 * kKib, kKib},
      {90, "H100 SXM", 132, 2048, 228 * kKib, 227 * kKib, kKib},
      {100, "B200", 148, 2048, 228 * kKib, 227 * kKib, kKib},
      {103, "B300", 148, 2048, 228 * kKib, 227 * kKib, kKib},
      {110, "Jetson AGX Thor", 20, 1536, 228 * kKib, 227 * kKib, kKib},
      {120, "GeForce RTX 5090", 170, 1536, 100 * kKib, 99 * kKib, kKib},
      {121, "DGX Spark (GB10)", 48, 1536, 100 * kKib, 99 * kKib, kKib},
  };
  return kCards;
}

const Card& card_named(std::string_view arch) {
  const std::string_view bare = arch.substr(arch.starts_with("sm_") ? 3 : 0);
  std::vector<std::string> names;
  for (const Card& card : known_cards()) {
    const std::string number = std::to_string(card.arch);
    const bool has_suffix =
        (card.arch >= 90 && bare == number + "a") || (card.arch >= 100 && bare == number + "f");
    if (bare == number || has_suffix) return card;
    names.push_back(card.arch_name());
  }
  throw bad_input("'{}' is not a known architecture. Choose from: {}.", arch,
                  fmt::join(names, ", "));
}

}  // namespace spillway::gpu
