// A surface is cut into pieces, one for each lattice cell that it crosses. From each piece a ray
// goes inward, and measures the thickness there.
#include "sim/scene/thin_parts.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numbers>

#include "sim/scene/mesh_solid.hpp"

namespace spillway {
namespace {

// In spacings. A face that lies on the boundary of two cells is moved into the solid's one.
constexpr double kCutTolerance = 1e-4;
constexpr double kInwardShift = 3e-4;

// Faces that meet at more than 30 degrees are a corner of a thick part.
constexpr double kOppositeCosine = 0.87;

using Polygon = std::vector<glm::dvec3>;  // convex, in units of the pitch

// The part where sign * (coordinate - plane) is not negative (Sutherland and Hodgman 1974).
Polygon clipped(const Polygon& polygon, int axis, double plane, double sign) {
  Polygon part;
  for (std::size_t k = 0; k < polygon.size(); ++k) {
    const glm::dvec3 from = polygon[k];
    const glm::dvec3 to = polygon[(k + 1) % polygon.size()];
    const double before = sign * (from[axis] - plane);
    const double after = sign * (to[axis] - plane);
    if (before >= 0) part.push_back(from);
    if (before * after < 0) part.push_back(glm::mix(from, to, before / (before - after)));
  }
  return part;
}

// Calls visit(cell, piece) for each cell of `room` that the polygon crosses.
template <class Visit>
void cut_into_cells(Polygon whole, const Sites& room, Visit visit) {
  // One more layer of cells stands for everything outside the room.
  std::vector<std::pair<Polygon, Sites>> waiting;
  waiting.emplace_back(std::move(whole), Sites{room.min - 1, room.max + 1});
  while (!waiting.empty()) {
    auto [polygon, cells] = std::move(waiting.back());
    waiting.pop_back();
    if (polygon.size() < 3) continue;
    glm::dvec3 low(HUGE_VAL);
    glm::dvec3 high(-HUGE_VAL);
    for (const glm::dvec3 corner : polygon) {
      low = glm::min(low, glm::floor(corner + kCutTolerance));
      high = glm::max(high, glm::ceil(corner - kCutTolerance));
    }
    cells.min = glm::clamp(low, glm::dvec3(cells.min), glm::dvec3(cells.max - 1));
    cells.max = glm::clamp(high, glm::dvec3(cells.min + 1), glm::dvec3(cells.max));
    if (Sites{glm::max(cells.min, room.min), glm::min(cells.max, room.max)}.empty()) continue;

    const glm::ivec3 size = cells.max - cells.min;
    int axis = size.x > size.y ? 0 : 1;
    if (size.z > size[axis]) axis = 2;
    if (size[axis] == 1) {
      visit(cells.min, polygon);
      continue;
    }
    Sites below = cells;
    Sites above = cells;
    const int plane = below.max[axis] = above.min[axis] = cells.min[axis] + size[axis] / 2;
    waiting.emplace_back(clipped(polygon, axis, plane, -1), below);
    waiting.emplace_back(clipped(polygon, axis, plane, 1), above);
  }
}

// A prism of 24 sides. Two of them face along the plane of a 2D scene.
MeshSolid prism_of(const Region& cylinder) {
  constexpr int kSides = 24;
  constexpr double kHalfAngle = std::numbers::pi / kSides;
  const glm::dvec3 axis = glm::normalize(cylinder.axis);
  const glm::dvec3 u = glm::normalize(
      glm::cross(axis, std::abs(axis.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0)));
  const auto rim = [&](int k) {
    const double angle = (2 * (k % kSides) + 1) * kHalfAngle;
    return cylinder.radius / std::cos(kHalfAngle) *
           (std::cos(angle) * u + std::sin(angle) * glm::cross(axis, u));
  };
  const glm::dvec3 start{};
  const glm::dvec3 end = cylinder.axis;
  std::vector<Triangle> triangles;
  for (int k = 0; k < kSides; ++k) {
    triangles.push_back({rim(k), rim(k + 1), end + rim(k + 1)});
    triangles.push_back({rim(k), end + rim(k + 1), end + rim(k)});
    triangles.push_back({start, rim(k + 1), rim(k)});
    triangles.push_back({end, end + rim(k), end + rim(k + 1)});
  }
  return {TriangleTree(std::move(triangles))};
}

// With fewer layers of wall particles than this, water feels what is on the other side.
double thickness_needed(const Model& model) {
  return (model.wall_layers().x - 0.5) * model.pitch.x;
}

// Whether a wall of the tank is behind this point of a fixed shape, along one axis.
bool is_against_wall(const Model& model, const Region& region, glm::dvec3 point, int axis) {
  if (region.motion || model.period[axis] > 0) return false;
  const double margin = 0.01 * model.pitch[axis];
  const double at = point[axis] - model.centre[axis];
  return at < model.tank.min[axis] + margin ||
         (at > model.tank.max[axis] - margin && !(axis == 2 && model.open_top));
}

class ThicknessSurvey {
 public:
  ThicknessSurvey(const Region& region, const Voxels& voxels, const Model& model)
      : region_(region),
        voxels_(voxels),
        model_(model),
        in_plane_(1, model.dimension == 3 ? 1 : 0, 1),
        pitch_(model.pitch),
        corner_(model.centre + model.tank.min - region.origin),
        room_(model.room(voxels.bounds().max.z + 1)) {
    if (model.dimension == 3) return;
    // A 2D scene's cells are a thin slice, just beside the plane y = 0.
    pitch_.y = 1e-5 * pitch_.x;
    corner_.y = 1.2e-5 * pitch_.x;
  }

  ThinParts of(const MeshSolid& solid) && {
    for (const Triangle& triangle : solid.surface.triangles()) measure(triangle, &solid.surface);
    for (const Triangle& triangle : solid.sheets) measure(triangle, nullptr);

    const bool has_gaps = !parts_.missing_sites.empty();
    std::vector<Piece>& pieces = has_gaps ? under_a_spacing_ : under_the_support_;
    double area = 0;
    for (const Piece& piece : pieces) area += piece.area;
    // The tip of a wedge is too small to mention.
    if (!has_gaps && area < std::pow(8, model_.dimension - 1)) return {};
    std::ranges::sort(pieces, {}, &Piece::thickness);
    double area_so_far = 0;
    for (const Piece& piece : pieces) {  // the median
      parts_.thickness = piece.thickness;
      parts_.place = region_.origin + piece.place;
      area_so_far += piece.area;
      if (area_so_far >= area / 2) break;
    }
    return std::move(parts_);
  }

 private:
  struct Piece {
    double thickness;
    double area;  // in cells
    glm::dvec3 place;
  };

  // The first place where a ray from just outside the surface is out of every solid again.
  [[nodiscard]] std::optional<RayHit> far_side(const TriangleTree& surface, glm::dvec3 place,
                                               glm::dvec3 normal) const {
    const double tolerance = 1e-5 * pitch_.x;
    const std::vector<RayHit> hits =
        surface.hits(place + tolerance * normal, -normal, thickness_needed(model_));
    int depth = 0;
    for (std::size_t k = 0; k < hits.size(); ++k) {
      depth += glm::dot(hits[k].normal, normal) > 0 ? 1 : -1;
      const bool coincides =
          k + 1 < hits.size() && hits[k + 1].distance - hits[k].distance < tolerance;
      if (depth > 0 || coincides) continue;
      if (hits[k].distance < 3 * tolerance) break;  // the face lies against another solid
      return RayHit{hits[k].distance - tolerance, glm::normalize(in_plane_ * hits[k].normal)};
    }
    return std::nullopt;
  }

  // Unset where the part is thick enough.
  [[nodiscard]] std::optional<double> thickness_at(const TriangleTree& surface, glm::dvec3 place,
                                                   glm::dvec3 normal) const {
    const std::optional<RayHit> hit = far_side(surface, place, normal);
    if (!hit || !(-glm::dot(hit->normal, normal) > kOppositeCosine)) return std::nullopt;
    // A slope that runs into the floor needs no more sites. A mat that lies on the floor does.
    const bool is_mat = -glm::dot(hit->normal, normal) > 0.9999 && hit->distance < 0.5 * pitch_.x;
    const glm::dvec3 behind = region_.origin + place - hit->distance * normal;
    for (int axis = 0; axis < 3 && !is_mat; axis += model_.dimension == 3 ? 1 : 2) {
      if (is_against_wall(model_, region_, behind, axis) ||
          is_against_wall(model_, region_, region_.origin + place, axis))
        return std::nullopt;
    }
    const bool is_in_another_solid = surface.winding_number(place + 1e-5 * pitch_.x * normal) > 0.5;
    return is_in_another_solid ? std::nullopt : std::optional(hit->distance);
  }

  [[nodiscard]] bool holds(glm::dvec3 point) const {
    return voxels_.holds(in_plane_ * glm::floor((point - corner_) / pitch_));
  }

  // With no `surface`, the triangle is a sheet, and has no thickness.
  void measure(const Triangle& triangle, const TriangleTree* surface) {
    const glm::dvec3 area = in_plane_ * area_vector(triangle);
    if (!(glm::length(area) > 1e-6 * glm::length(area_vector(triangle)))) return;
    const glm::dvec3 normal = glm::normalize(area);
    // A plate needs a cell's width along its normal, or water can pass it diagonally.
    const double width = glm::dot(glm::abs(normal), pitch_);
    const bool is_aligned = glm::dot(glm::abs(normal), glm::dvec3(1)) < 1 + 1e-6;
    const glm::dvec3 first = corner_ + kInwardShift * pitch_.x * normal;

    Polygon whole;
    for (const glm::dvec3 corner : triangle) whole.push_back((corner - first) / pitch_);
    cut_into_cells(std::move(whole), room_, [&](glm::ivec3 cell, const Polygon& polygon) {
      glm::dvec3 middle{};
      double size = 0;
      for (std::size_t k = 0; k < polygon.size(); ++k) {
        middle += polygon[k] / static_cast<double>(polygon.size());
        if (k >= 2) size += glm::length(area_vector({polygon[0], polygon[k - 1], polygon[k]}));
      }
      const glm::dvec3 place = first + middle * pitch_;
      const std::optional<double> thickness =
          surface != nullptr ? thickness_at(*surface, place, normal) : 0.0;
      if (!thickness) return;
      under_the_support_.push_back({*thickness, size, place});
      if (*thickness > (1 - 1e-3) * width) return;
      under_a_spacing_.push_back(under_the_support_.back());
      // A plate along the lattice that holds a layer of sites has no gaps.
      if (!voxels_.holds(cell) && !(is_aligned && holds(place - 0.5 * *thickness * normal)))
        parts_.missing_sites.push_back(cell);
    });
  }

  const Region& region_;
  const Voxels& voxels_;
  const Model& model_;
  glm::dvec3 in_plane_;
  glm::dvec3 pitch_;
  glm::dvec3 corner_;  // of cell (0, 0, 0), from the region's origin
  Sites room_;
  std::vector<Piece> under_the_support_;
  std::vector<Piece> under_a_spacing_;
  ThinParts parts_;
};

ThinParts thin_parts_of_box(const Region& box, const Sites& sites, const Model& model) {
  ThinParts parts{{}, {}, 0.5 * (box.min + box.max)};
  for (int axis = 0; axis < 3; axis += model.dimension == 3 ? 1 : 2) {
    const double size = box.max[axis] - box.min[axis];
    const bool is_backed =
        is_against_wall(model, box, box.min, axis) || is_against_wall(model, box, box.max, axis);
    if (is_backed ? size < 0.5 * model.pitch[axis]
                  : sites.max[axis] - sites.min[axis] < model.wall_layers()[axis])
      parts.thickness = std::min(size, parts.thickness.value_or(size));
  }
  return parts;
}

ThinParts thin_parts_of_sphere(const Region& sphere, const Voxels& voxels, const Model& model) {
  if (2 * sphere.radius >= thickness_needed(model)) return {};
  ThinParts parts{{}, 2 * sphere.radius, sphere.origin};
  // Under that size, one particle would have hundreds of times its volume. It is refused instead.
  if (voxels.empty() && sphere.radius >= 0.1 * model.spacing) {
    const Sites room = model.room(kMostSitesAlongAxis);
    parts.missing_sites = {
        glm::clamp(model.site_of(sphere.origin - model.centre), room.min, room.max - 1)};
  }
  return parts;
}

// The sites around the rim of a box that is one site thick along `thin`.
std::vector<glm::ivec3> rim_of(const Sites& box, int thin) {
  std::vector<glm::ivec3> rim;
  for (const int along : {(thin + 1) % 3, (thin + 2) % 3}) {
    for (glm::ivec3 site : {box.min, box.max - 1}) {
      for (site[along] = box.min[along]; site[along] < box.max[along]; ++site[along])
        rim.push_back(site);
    }
  }
  return rim;
}

// The pairs of empty sites that lie between one of `sites` and a solid that is diagonal to it.
template <class IsSolid>
std::vector<std::array<glm::ivec3, 2>> diagonal_gaps(std::span<const glm::ivec3> sites,
                                                     IsSolid is_solid) {
  const auto step = [](int k) {
    glm::ivec3 offset{};
    offset[k / 2] = k % 2 == 0 ? 1 : -1;
    return offset;
  };
  std::vector<std::array<glm::ivec3, 2>> gaps;
  for (const glm::ivec3 site : sites) {
    for (int a = 0; a < 4; ++a) {
      if (is_solid(site + step(a))) continue;
      for (int b = 2 * (a / 2 + 1); b < 6; ++b) {
        if (is_solid(site + step(a) + step(b)) && !is_solid(site + step(b)))
          gaps.push_back({site + step(a), site + step(b)});
      }
    }
  }
  return gaps;
}

}  // namespace

ThinParts thin_parts_of(const Region& region, const Voxels& voxels, const Model& model) {
  if (region.shape == Shape::kBox) return thin_parts_of_box(region, voxels.bounds(), model);
  if (region.shape == Shape::kSphere) return thin_parts_of_sphere(region, voxels, model);
  if (region.shape == Shape::kMesh)
    return ThicknessSurvey(region, voxels, model).of(*solid_of(region));
  if (std::min(2 * region.radius, glm::length(region.axis)) >= thickness_needed(model)) return {};
  return ThicknessSurvey(region, voxels, model).of(prism_of(region));
}

void join_at_edges(const Scene& scene, std::size_t obstacle, const ThinParts& parts, Model& model) {
  const Region& own = scene.obstacles[obstacle];
  Voxels& voxels = model.obstacle_regions[obstacle];
  // Shapes that do not touch in the scene have a real gap between them.
  std::vector<const Voxels*> touching = {&voxels};
  for (std::size_t k = 0; k < scene.obstacles.size() && !own.motion; ++k) {
    const Region& other = scene.obstacles[k];
    const glm::dvec3 gap = glm::max(own.min - other.max, other.min - own.max);
    if (k != obstacle && !other.motion && std::max({gap.x, gap.y, gap.z}) < 1e-3 * model.spacing)
      touching.push_back(&model.obstacle_regions[k]);
  }
  const auto is_solid = [&](glm::ivec3 site) {
    return std::ranges::any_of(touching, [&](const Voxels* solid) { return solid->holds(site); });
  };
  if (!voxels.is_box()) {
    // Either of two sites closes a gap. One that takes no water away is better.
    const auto is_wet = [&](glm::ivec3 site) {
      return std::ranges::any_of(model.fluid_regions,
                                 [&](const Voxels& water) { return water.holds(site); });
    };
    std::vector<glm::ivec3> added;
    for (const auto& [one, other] : diagonal_gaps(parts.missing_sites, is_solid))
      added.push_back(is_wet(one) ? other : one);
    voxels = voxels.with(std::move(added));
    return;
  }
  Sites box = voxels.bounds();
  for (const int thin : scene.axes()) {
    if (own.max[thin] - own.min[thin] > (1 - 1e-3) * model.pitch[thin]) continue;
    for (const auto& [one, other] : diagonal_gaps(rim_of(voxels.bounds(), thin), is_solid)) {
      if ((one[thin] == box.min[thin]) == (other[thin] == box.min[thin])) continue;
      const glm::ivec3 in_plane = one[thin] == box.min[thin] ? one : other;
      box = {glm::min(box.min, in_plane), glm::max(box.max, in_plane + 1)};
    }
  }
  voxels = Voxels(box);
}

}  // namespace spillway
