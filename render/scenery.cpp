#include "render/scenery.hpp"

#include <algorithm>

namespace spillway::render {
namespace {

enum Part : std::uint8_t { kFloor, kEdges, kBoxes, kFirstBody };

// An open tank's rim is drawn too, so that one sees where it is.
Solid edges_of(const Bounds& tank) {
  Solid lines;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::bvec3 high((corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0);
    const glm::vec3 from = glm::mix(tank.min, tank.max, high);
    for (int axis = 0; axis < 3; ++axis) {
      glm::vec3 to = from;
      to[axis] = tank.max[axis];
      if (!high[axis]) lines.insert(lines.end(), {{from, {}}, {to, {}}});
    }
  }
  return lines;
}

}  // namespace

Scenery::Scenery(const Stage& stage) {
  const glm::vec3 extent = stage.tank.max - stage.tank.min;
  const float margin = std::max(0.3F * extent.z, 0.04F * std::max(extent.x, extent.y));
  plate_ = {glm::vec2(stage.tank.min) - margin, glm::vec2(extent) + 2 * margin};
  // Just below the water, so that it does not cut through the lowest spheres.
  const float top = stage.tank.min.z - 0.2F * stage.particle_diameter;
  const Bounds floor{{plate_.x, plate_.y, top}, {plate_.x + plate_.z, plate_.y + plate_.w, top}};

  Solid vertices;
  starts_ = {0};
  const auto add = [&](const Solid& part) {
    vertices.insert(vertices.end(), part.begin(), part.end());
    starts_.push_back(static_cast<int>(vertices.size()));
  };
  Solid plate = box_solid(floor);
  plate.erase(plate.begin(), plate.end() - (stage.is_flat() ? 0 : 6));  // all but its top
  add(plate);
  add(edges_of(stage.tank));
  Solid boxes;
  for (const Bounds& box : stage.obstacles)
    std::ranges::copy(box_solid(box), std::back_inserter(boxes));
  add(boxes);
  for (const Solid& body : stage.bodies) add(body);

  mesh_.bind();
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(vertices.size() * sizeof(Vertex)),
               vertices.data(), GL_STATIC_DRAW);
  for (const GLuint attribute : {0U, 1U}) {
    glEnableVertexAttribArray(attribute);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
    const auto* offset = reinterpret_cast<const void*>(attribute * sizeof(glm::vec3));
    glVertexAttribPointer(attribute, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), offset);
  }
}

void Scenery::draw_part(std::size_t part, GLenum mode) const {
  mesh_.bind();
  glDrawArrays(mode, starts_[part], starts_[part + 1] - starts_[part]);
}

void Scenery::draw_obstacles(const Shot& shot, const Shader& shader, bool in_colour) const {
  const std::vector<glm::vec3>& colours = shot.stage.colours;
  const std::size_t first_coloured = starts_.size() - 1 - colours.size();
  for (std::size_t part = kBoxes; part + 1 < starts_.size(); ++part) {
    shader.set("place",
               part >= kFirstBody ? shot.posture.place_of(part - kFirstBody) : glm::mat4(1));
    if (in_colour && part >= first_coloured) shader.set("colour", colours[part - first_coloured]);
    draw_part(part, GL_TRIANGLES);
  }
}

void Scenery::draw(const Shot& shot, bool dark_floor, const Texture* shadows) const {
  glEnable(GL_DEPTH_TEST);
  // From below, the floor would hide everything.
  if (glm::inverse(shot.view)[3].z > shot.stage.tank.min.z) {
    shot.use(floor_);
    floor_.set("colour",
               dark_floor ? glm::vec3(0.15F, 0.17F, 0.21F) : glm::vec3(0.93F, 0.92F, 0.88F));
    floor_.set("place", glm::mat4(1));
    floor_.set("plate", plate_);
    floor_.set("has_shadows", shadows != nullptr);
    if (shadows != nullptr) floor_.sample({{"shadows", shadows}});
    draw_part(kFloor, GL_TRIANGLES);
  }
  shot.use(solid_);
  solid_.set("place", glm::mat4(1));
  solid_.set("colour", glm::vec3(0.45F, 0.52F, 0.62F));
  draw_part(kEdges, GL_LINES);
  solid_.set("colour", glm::vec3(0.92F, 0.87F, 0.8F));
  draw_obstacles(shot, solid_, true);
}

void Scenery::cast_shadows(const Shot& shot) const {
  glDisable(GL_DEPTH_TEST);
  shot.use(shadow_);
  shadow_.set("plate", plate_);
  draw_obstacles(shot, shadow_, false);
}

}  // namespace spillway::render
