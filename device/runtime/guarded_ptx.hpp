// Rewrites PTX so that each access to global or shared memory is checked before it is made. A
// thread whose access is out of bounds notes it and exits, so the GPU never faults.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace spillway::gpu {

// In device memory, where the check reads and writes it.
struct GuardTable {
  std::uint64_t site = 0;  // of the first bad access, counted from 1
  std::uint64_t address = 0;
  struct Range {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };
  std::array<Range, 63> arrays = {};  // ended by one of zeros
};

struct Access {
  std::string place;  // "pair.cuh, line 74"
  int bytes = 0;
  bool writes = false;
  bool shared = false;
};

struct GuardedPtx {
  std::string text;
  std::vector<Access> sites;
};

GuardedPtx guarded_ptx(std::string_view ptx, std::uint64_t table_address);

}  // namespace spillway::gpu
