// Where each kind of particle is in the arrays of a solver. Code that walks over one kind takes its
// range from here, so that it need not know what comes before it.
#pragma once

#include <cstdint>

namespace spillway {

// The indices from `begin` to `end` - 1.
struct IndexRange {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const { return end - begin; }
};

// Each range starts where the one before it ends.
struct ParticleRanges {
  IndexRange fluid;
  IndexRange fixed_walls;
  IndexRange moving_walls;

  [[nodiscard]] IndexRange walls() const { return {fixed_walls.begin, moving_walls.end}; }
  [[nodiscard]] IndexRange all() const { return {fluid.begin, moving_walls.end}; }
};

}  // namespace spillway
