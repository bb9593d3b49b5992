// Reading PTX, the portable code that the compiler makes on its way to the card's own.
#pragma once

#include <string_view>
#include <vector>

#include "device/compile/ptxas_log.hpp"

namespace spillway::gpu {

// One kernel or function, from its heading to its closing brace; empty if it is not there.
std::string_view ptx_function(std::string_view ptx, std::string_view symbol);

// The symbol, and then each function that it calls by name, directly or through another; each once.
std::vector<std::string_view> call_tree(std::string_view ptx, std::string_view symbol);

// The instructions in a function's body or in one line of it, each without its label, its predicate
// and its semicolon. Inline assembly can put several on a line, and braces around them.
std::vector<std::string_view> ptx_instructions(std::string_view code);

// These take what ptx_function() returns.
std::string_view ptx_body(std::string_view function);
CapAttribute cap_attribute_in(std::string_view function);
// The bytes of arrays and structs that were given an address, before any register had to spill.
int local_array_bytes(std::string_view function);
// Whether anything outside the block could tell that the function ran.
bool has_any_effect(std::string_view function);

}  // namespace spillway::gpu
