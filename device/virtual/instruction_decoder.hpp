// Turns one statement of PTX into an Instruction.
#pragma once

#include "device/virtual/symbols.hpp"

namespace spillway::vgpu {

// The places in one function that a branch can name.
struct Labels {
  std::map<std::string, std::uint32_t> instructions;
  std::map<std::string, std::uint32_t> tables;  // indices into Code::branch_tables
  std::uint32_t way_out = 0;                    // the instruction that ends the function
};

// An instruction that the virtual GPU lacks gets a handler that refuses it.
Instruction decode_instruction(const syntax::Statement& statement, const Labels& labels,
                               Symbols& symbols, Code& code);

}  // namespace spillway::vgpu
