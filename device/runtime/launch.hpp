// One launch of a kernel: kernel<<<blocks, threads, shared_bytes>>>.
#pragma once

#include <cstdint>
#include <string>

namespace spillway::gpu {

struct Launch {
  std::string kernel;
  std::int64_t blocks = 1;
  int threads = 1;
  std::int64_t shared_bytes = 0;  // dynamic
};

}  // namespace spillway::gpu
