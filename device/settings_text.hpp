// Settings as text: their names, and the flags that ask for them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.hpp"
#include "base/text.hpp"
#include "device/compile/kernel_files.hpp"

namespace spillway {

std::string_view name(Backend backend);
std::string_view name(Neighbors neighbors);
std::string_view name(Memory memory);
std::string_view name(CapMethod method);

// These throw Error, listing what is allowed.
Backend parse_backend(std::string_view text);
Neighbors parse_neighbors(std::string_view text);
Memory parse_memory(std::string_view text);
std::optional<int> parse_block_size(std::string_view text);     // a number, or "auto"
std::optional<int> parse_max_registers(std::string_view text);  // a number, or "none"
int parse_neighbor_batch(std::string_view text);
CapMethod parse_cap_method(std::string_view text);
int parse_extra_shared_bytes(std::string_view text);
std::string parse_rung(std::string_view text);  // the name is checked when a plan is made

// `settings`, changed by flags such as "--max-registers 32 --debug". Throws Error.
Settings with_flags(Settings settings, std::string_view flags);

// The number as text, or the word that stands for its absence: "auto", "none".
std::string number_or(const std::optional<int>& number, std::string_view otherwise);

// The command-line flags that ask for these settings.
std::vector<std::string> flag_words(const Settings& settings);
std::string flags(const Settings& settings);

}  // namespace spillway
