#include "sim/scene/lattice.hpp"

#include <glm/common.hpp>

namespace spillway {
namespace {

// Slices off what lies beside the hole, axis by axis: at most six pieces.
void append_difference(Sites box, const Sites& hole, std::vector<Sites>& pieces) {
  if (Sites{glm::max(box.min, hole.min), glm::min(box.max, hole.max)}.empty()) {
    pieces.push_back(box);
    return;
  }
  for (int axis = 2; axis >= 0; --axis) {
    if (box.min[axis] < hole.min[axis]) {
      pieces.push_back(box);
      pieces.back().max[axis] = box.min[axis] = hole.min[axis];
    }
    if (box.max[axis] > hole.max[axis]) {
      pieces.push_back(box);
      pieces.back().min[axis] = box.max[axis] = hole.max[axis];
    }
  }
}

void subtract(std::vector<Sites>& pieces, std::span<const Sites> holes) {
  std::vector<Sites> rest;
  for (const Sites& hole : holes) {
    rest.clear();
    for (const Sites& piece : pieces) append_difference(piece, hole, rest);
    pieces.swap(rest);
  }
}

}  // namespace

void SiteSet::add(const Sites& box, std::span<const Sites> holes) {
  if (box.empty()) return;
  std::vector<Sites> pieces = {box};
  subtract(pieces, holes);
  subtract(pieces, boxes_);
  boxes_.insert(boxes_.end(), pieces.begin(), pieces.end());
}

double SiteSet::count() const {
  double total = 0;
  for (const Sites& box : boxes_) {
    const glm::dvec3 size(box.max - box.min);
    total += size.x * size.y * size.z;
  }
  return total;
}

}  // namespace spillway
