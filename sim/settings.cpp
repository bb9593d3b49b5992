#include "sim/settings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <span>

#include "sim/failure.hpp"

namespace spillway {
namespace {

template <class Enum>
Enum parse_name(std::string_view text, std::span<const std::string_view> names,
                std::string_view what) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) {
    throw bad_input("'{}' is not a {}. Choose from: {}.", text, what, fmt::join(names, ", "));
  }
  return static_cast<Enum>(found - names.begin());
}

constexpr int kAnyInt = std::numeric_limits<int>::max();

}  // namespace

std::string_view name(Backend backend) { return kBackendNames.at(static_cast<size_t>(backend)); }
std::string_view name(Memory memory) { return kMemoryNames.at(static_cast<size_t>(memory)); }
std::string_view name(Neighbors neighbors) {
  return kNeighborsNames.at(static_cast<size_t>(neighbors));
}

int parse_int(std::string_view text, int low, int high, std::string_view expected) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || value < low || value > high) {
    throw bad_input("{}, not '{}'.", expected, text);
  }
  return value;
}

Backend parse_backend(std::string_view text) {
  return parse_name<Backend>(text, kBackendNames, "back end");
}

Neighbors parse_neighbors(std::string_view text) {
  return parse_name<Neighbors>(text, kNeighborsNames, "neighbour search");
}

Memory parse_memory(std::string_view text) {
  return parse_name<Memory>(text, kMemoryNames, "memory strategy");
}

std::optional<int> parse_block_size(std::string_view text) {
  if (text == "auto") return std::nullopt;
  return parse_int(text, 0, kAnyInt, "--block-size takes a number of threads or 'auto'");
}

std::optional<int> parse_max_registers(std::string_view text) {
  if (text == "none") return std::nullopt;
  return parse_int(text, 1, kAnyInt, "--max-registers takes a whole number from 1 up, or 'none'");
}

int parse_neighbor_batch(std::string_view text) {
  return parse_int(
      text, 1, kLargestNeighborBatch,
      fmt::format("--neighbor-batch takes a whole number from 1 to {}", kLargestNeighborBatch));
}

std::string number_or(const std::optional<int>& number, std::string_view otherwise) {
  return number ? std::to_string(*number) : std::string(otherwise);
}

std::string flags(const Settings& settings) {
  std::string text =
      fmt::format("--neighbors {} --memory {}", name(settings.neighbors), name(settings.memory));
  if (settings.block_size) text += fmt::format(" --block-size {}", *settings.block_size);
  if (settings.max_registers) text += fmt::format(" --max-registers {}", *settings.max_registers);
  if (settings.neighbor_batch != 1) {
    text += fmt::format(" --neighbor-batch {}", settings.neighbor_batch);
  }
  if (settings.allow_long_kernels) text += " --allow-long-kernels";
  return text;
}

}  // namespace spillway
