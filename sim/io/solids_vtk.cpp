#include "sim/io/solids_vtk.hpp"

#include <algorithm>
#include <numbers>

#include "base/bytes.hpp"
#include "base/files.hpp"
#include "sim/io/vtk_format.hpp"
#include "sim/scene/prisms.hpp"
#include "sim/scene/solid_places.hpp"

namespace spillway {
namespace {

// The surface that an outline of (radius, height) sweeps around the z axis.
std::vector<Triangle> revolved(const std::vector<glm::dvec2>& outline, glm::dquat turn) {
  constexpr int kSides = 48;
  const auto at = [&](std::size_t corner, int side) {
    const double angle = 2 * std::numbers::pi * side / kSides;
    const glm::dvec2 p = outline[corner];
    return turn * glm::dvec3(p.x * std::cos(angle), p.x * std::sin(angle), p.y);
  };
  std::vector<Triangle> mesh;
  for (std::size_t k = 0; k + 1 < outline.size(); ++k) {
    for (int side = 0; side < kSides; ++side) {
      if (outline[k].x > 0) mesh.push_back({at(k, side), at(k, side + 1), at(k + 1, side + 1)});
      if (outline[k + 1].x > 0) mesh.push_back({at(k, side), at(k + 1, side + 1), at(k + 1, side)});
    }
  }
  return mesh;
}

std::vector<Triangle> round_surface(const Region& region) {
  const double radius = region.radius;
  if (region.shape == Shape::kCylinder) {
    const double length = glm::length(region.axis);
    return revolved({{0, 0}, {radius, 0}, {radius, length}, {0, length}},
                    glm::dquat(glm::dvec3(0, 0, 1), region.axis / length));
  }
  std::vector<glm::dvec2> outline = {{0, -radius}};
  for (int k = 1; k < 24; ++k) {
    const double angle = std::numbers::pi * k / 24;
    outline.emplace_back(radius * std::sin(angle), -radius * std::cos(angle));
  }
  outline.emplace_back(0, radius);
  return revolved(outline, {1, 0, 0, 0});
}

// A shape that the tank cuts off, and the section of a mesh, are given as the solver has them.
std::vector<Triangle> surface_of(const Model& model, const Region& region, const Voxels& voxels,
                                 bool is_free) {
  std::vector<Triangle> surface;
  const auto add = [&](const std::vector<Triangle>& mesh, glm::dvec3 origin) {
    for (const auto& [a, b, c] : mesh) surface.push_back({origin + a, origin + b, origin + c});
  };
  const auto add_box = [&](const Box& box) {
    add(box_mesh({0.5 * (box.max - box.min) + glm::dvec3(0, model.dimension == 2 ? 1 : 0, 0)}),
        0.5 * (box.min + box.max));
  };
  const Box given{region.min - model.centre, region.max - model.centre};
  const Box room{model.bounds.min - model.spacing, model.bounds.max + model.spacing};
  const bool is_whole = is_free || (room.holds(given.min) && room.holds(given.max));
  const bool is_section = region.mesh && model.dimension == 2 && !region.is_prism;
  if (region.shape == Shape::kBox && is_free) {
    add_box(given);
  } else if (region.shape != Shape::kBox && is_whole && !is_section) {
    add(region.mesh ? *region.mesh : round_surface(region), region.origin - model.centre);
  } else {
    for (const Sites& sites : voxels.boxes()) add_box(model.box_of(sites));
  }
  // A 2D solid is seen along y, so its front is all of it.
  if (model.dimension == 2)
    std::erase_if(surface,
                  [](const Triangle& t) { return glm::cross(t[1] - t[0], t[2] - t[0]).y >= 0; });
  return surface;
}

}  // namespace

SolidsWriter::SolidsWriter(const Model& model) {
  const Scene& scene = model.scene;
  for (std::size_t k = 0; k < scene.obstacles.size(); ++k)
    surfaces_.push_back(surface_of(model, scene.obstacles[k], model.obstacle_regions[k], false));
  for (std::size_t k = 0; k < scene.bodies.size(); ++k)
    surfaces_.push_back(surface_of(model, scene.bodies[k].region, model.body_regions[k], true));
}

void SolidsWriter::write(const std::filesystem::path& path, const Model& model, double time,
                         std::span<const BodyState> bodies) const {
  const Placement placement(model, time);
  const std::vector<SolidPlace> places = solid_places(model, time, bodies);
  std::array<std::string, 4> arrays;
  auto& [positions, solids, connectivity, offsets] = arrays;
  std::int32_t points = 0;
  for (std::size_t k = 0; k < surfaces_.size(); ++k) {
    for (const Triangle& triangle : surfaces_[k]) {
      for (const glm::dvec3 corner : triangle) {
        put(positions, as_in_vtk(model, placement.position(places[k](corner))));
        put(connectivity, points++);
      }
      put(solids, static_cast<std::int32_t>(k + 1));
      put(offsets, points);
    }
  }
  std::string data;
  std::vector<std::string> tags;
  for (const char* name : {"position", "solid", "connectivity", "offsets"}) {
    const std::string& array = arrays.at(tags.size());
    tags.push_back(tags.empty() ? array_tag(name, "Float64", 3, 0)
                                : array_tag(name, "Int32", 1, data.size()));
    put(data, std::uint64_t{array.size()});
    data += array;
  }
  FileDraft file(path);
  file.write(fmt::format(R"({}{}</DataArray></FieldData>
<Piece NumberOfPoints="{}" NumberOfPolys="{}">
<Points>{}</Points>
<CellData Scalars="solid">{}</CellData>
<Polys>{}{}</Polys>
{})",
                         kVtpStart, time, points, points / 3, tags[0], tags[1], tags[2], tags[3],
                         kVtpMiddle));
  file.write(data.append(kVtpEnd));
  file.finish(true);
}

std::optional<double> time_of_solids(const std::filesystem::path& path) {
  return time_of_vtp_with(path, "solid");
}

}  // namespace spillway
