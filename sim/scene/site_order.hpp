// The order in which sites become particles: box by box, and in a box with x running fastest and z
// slowest. A fluid particle's id is its place in this order.
#pragma once

#include <algorithm>

#include "sim/scene/lattice.hpp"
#include "sim/scene/particle_ranges.hpp"

namespace spillway {

// Calls visit(place, site) for the sites whose places are in the range, from several threads.
template <class Visit>
void for_each_site(const SiteSet& set, IndexRange places, Visit visit) {
  std::int64_t first = 0;
  for (const Sites& box : set.boxes()) {
    const glm::ivec3 size = box.max - box.min;
    const std::int64_t begin = std::max<std::int64_t>(places.begin - first, 0);
    const std::int64_t end = std::min(places.end - first, box.count());
    if (begin < end) {
#pragma omp parallel for if (end - begin > 100000)
      for (std::int64_t row = begin / size.x; row <= (end - 1) / size.x; ++row) {
        const std::int64_t start = row * size.x;
        for (std::int64_t k = std::max(begin, start); k < std::min(end, start + size.x); ++k)
          visit(first + k, box.min + glm::ivec3(k - start, row % size.y, row / size.y));
      }
    }
    first += box.count();
  }
}

}  // namespace spillway
