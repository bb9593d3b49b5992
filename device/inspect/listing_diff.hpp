// What changed in a kernel's SASS between two settings.
#pragma once

#include "device/inspect/listing.hpp"

namespace spillway::gpu {

struct ListingDiff {
  // Indices into the two listings' SASS. With only one, the instruction was removed or added.
  struct Row {
    std::optional<std::size_t> a;
    std::optional<std::size_t> b;
  };
  struct OpcodeCount {
    std::string opcode;
    int a = 0;
    int b = 0;
  };

  std::vector<Row> rows;
  std::vector<OpcodeCount> opcodes;  // those whose count changed; the largest change first
};

// Any change renumbers the registers throughout, so instructions match if their opcodes and source
// lines do. Runs diff(1). Throws Error.
ListingDiff compare_listings(const Listing& a, const Listing& b);

}  // namespace spillway::gpu
