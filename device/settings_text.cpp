#include "device/settings_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <span>

#include "base/failure.hpp"
#include "base/text.hpp"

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

std::string_view name(Backend backend) { return kAllBackendNames.at(static_cast<size_t>(backend)); }
std::string_view name(Memory memory) { return kMemoryNames.at(static_cast<size_t>(memory)); }
std::string_view name(Neighbors neighbors) {
  return kNeighborsNames.at(static_cast<size_t>(neighbors));
}

std::string_view name(CapMethod method) { return kCapMethodNames.at(static_cast<size_t>(method)); }

Backend parse_backend(std::string_view text) {
  return parse_name<Backend>(text, kAllBackendNames, "back end");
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

CapMethod parse_cap_method(std::string_view text) {
  return parse_name<CapMethod>(text, kCapMethodNames, "way to cap registers");
}

int parse_extra_shared_bytes(std::string_view text) {
  return parse_int(text, 0, 1 << 30, "--extra-shared takes a number of bytes, 0 or more");
}

std::string parse_rung(std::string_view text) {
  if (text.empty()) throw bad_input("--rung takes the name of a rung, or 'auto'.");
  return text == "auto" ? "" : std::string(text);
}

Settings with_flags(Settings settings, std::string_view flags) {
  const std::vector<std::string> words = split_words(flags);
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::size_t equals = word->find('=');
    const std::string flag = word->substr(0, equals);
    const auto value = [&] {
      if (equals != std::string::npos) return word->substr(equals + 1);
      if (++word == words.end()) throw bad_input("{} needs a value, in '{}'.", flag, flags);
      return *word;
    };
    if (flag == "--block-size") {
      settings.block_size = parse_block_size(value());
    } else if (flag == "--max-registers") {
      settings.max_registers = parse_max_registers(value());
    } else if (flag == "--memory") {
      settings.memory = parse_memory(value());
    } else if (flag == "--neighbors") {
      settings.neighbors = parse_neighbors(value());
    } else if (flag == "--neighbor-batch") {
      settings.neighbor_batch = parse_neighbor_batch(value());
    } else if (flag == "--cap-with") {
      settings.cap_method = parse_cap_method(value());
    } else if (flag == "--extra-shared") {
      settings.extra_shared_bytes = parse_extra_shared_bytes(value());
    } else if (flag == "--rung") {
      settings.rung = parse_rung(value());
    } else if (flag == "--kernels") {
      settings.kernels = read_kernel_files(value());
    } else if (*word == "--debug" || *word == "-G") {
      settings.debug = true;
    } else if (*word == "--allow-long-kernels") {
      settings.allow_long_kernels = true;
    } else {
      throw bad_input("'{}' is not a GPU setting. Write flags, as in \"--max-registers 32\".",
                      *word);
    }
  }
  return settings;
}

std::string number_or(const std::optional<int>& number, std::string_view otherwise) {
  return number ? std::to_string(*number) : std::string(otherwise);
}

std::vector<std::string> flag_words(const Settings& settings) {
  std::vector<std::string> words;
  const auto add = [&](const char* flag, const auto& value) {
    words.insert(words.end(), {flag, fmt::to_string(value)});
  };
  add("--neighbors", name(settings.neighbors));
  add("--memory", name(settings.memory));
  if (!settings.rung.empty()) add("--rung", settings.rung);
  if (settings.block_size) add("--block-size", *settings.block_size);
  if (settings.max_registers) add("--max-registers", *settings.max_registers);
  if (settings.cap_method != Settings{}.cap_method) add("--cap-with", name(settings.cap_method));
  if (settings.neighbor_batch != 1) add("--neighbor-batch", settings.neighbor_batch);
  if (settings.extra_shared_bytes != 0) add("--extra-shared", settings.extra_shared_bytes);
  if (settings.kernels) add("--kernels", settings.kernels->folder.string());
  if (settings.debug) words.emplace_back("--debug");
  if (settings.allow_long_kernels) words.emplace_back("--allow-long-kernels");
  return words;
}

std::string flags(const Settings& settings) { return shell_line(flag_words(settings)); }

}  // namespace spillway
