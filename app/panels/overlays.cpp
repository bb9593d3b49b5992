// Drawn over the water: the grid's cells, and a picked particle's search.
#include <algorithm>

#include "app/panels/lens.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/warp_particles.hpp"

namespace spillway::app {
namespace {

constexpr ImU32 kNeighbor = IM_COL32(240, 228, 66, 255);
constexpr ImU32 kInVain = IM_COL32(230, 110, 30, 255);

void line(const Lens& lens, glm::vec3 from, glm::vec3 to, int alpha) {
  if (lens.pixels_per_metre(from) <= 0 || lens.pixels_per_metre(to) <= 0) return;
  ImGui::GetWindowDrawList()->AddLine(lens.pixel_of(from), lens.pixel_of(to),
                                      IM_COL32(160, 170, 185, alpha));
}

// On the cutting plane, or else the tank's front. Returns how many cells lie between two lines
// along each axis: more than one where they would be too close to tell apart.
glm::ivec3 draw_cells(const Desk& desk, const Lens& lens, const CellLayout& cells) {
  render::Bounds face = desk.picture->stage().tank;
  const glm::vec4 cut = desk.picture->posture.cut;
  const int across = cut == glm::vec4() ? 1 : desk.look.cut.value_or(Cut{}).axis;
  face.min[across] = face.max[across] = cut[across] == 0 ? face.min.y : -cut.w / cut[across];
  glm::ivec3 strides(1);
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == across) continue;
    const float pitch = axis == 0 ? cells.width : cells.side;
    strides[axis] =
        static_cast<int>(std::ceil(5 / std::max(pitch * lens.pixels_per_metre({}), 1e-3F)));
    for (int k = 0; k <= cells.count[axis]; k += strides[axis]) {
      render::Bounds edge = face;
      edge.min[axis] = edge.max[axis] = cells.origin[axis] + pitch * static_cast<float>(k);
      if (edge.min[axis] >= face.min[axis] && edge.min[axis] <= face.max[axis])
        line(lens, edge.min, edge.max, axis == 0 ? 100 : 170);
    }
  }
  return strides;
}

// Around `centre`, at so many pixels a metre. Rings and discs differ even where colours do not.
void draw_search(const Desk& desk, const Lens& lens, const gpu::Search& search, ImVec2 centre,
                 float scale) {
  const Model& model = desk.session.model();
  ImDrawList* list = ImGui::GetWindowDrawList();
  const float dot =
      (model.dimension == 3 ? 0.13F : 0.3F) * static_cast<float>(model.spacing) * scale;
  const auto place = [&](glm::vec3 point) {
    const glm::vec3 away = lens.seen(model.wrapped(point - search.centre)) * scale;
    return ImVec2(centre.x + away.x, centre.y + away.y);
  };
  if (dot >= 1.2F) {
    list->AddCircleFilled(centre, 1.5F * static_cast<float>(model.support()) * scale,
                          IM_COL32(14, 17, 22, 215), 48);
    for (const glm::vec3 point : search.in_vain)
      list->AddCircle(place(point), dot, kInVain, 10, 1.3F);
    for (const glm::vec3 point : search.neighbors)
      list->AddCircleFilled(place(point), dot, kNeighbor, 10);
  }
  list->AddCircle(centre, static_cast<float>(model.support()) * scale, IM_COL32_WHITE, 48, 1.5F);
  list->AddCircleFilled(centre, std::max(1.5F * dot, 2.5F), IM_COL32_WHITE);
}

// For a script to aim at.
void note_places(Desk& desk, const Lens& lens) {
  const Model& model = desk.session.model();
  const render::Bounds& tank = desk.picture->stage().tank;
  desk.ui.note_point("Low in the tank",
                     lens.pixel_of(glm::mix(tank.min, tank.max, glm::vec3(0.3F, 0.5F, 0.1F))));
  for (std::size_t k = 0;
       k < std::min(desk.picture->posture.bodies.size(), model.obstacle_regions.size()); ++k) {
    const Box box =
        model.box_of(model.obstacle_regions[k].bounds(), desk.picture->posture.bodies[k]);
    desk.ui.note_point(fmt::format("Obstacle {}", k + 1), lens.pixel_of(0.5 * (box.min + box.max)));
  }
  const std::vector<glm::vec3>& offsets = desk.picture->posture.bodies;
  for (std::size_t k = model.obstacle_regions.size(); k < offsets.size(); ++k) {
    const RigidBody& body = model.rigid_bodies[k - model.obstacle_regions.size()];
    desk.ui.note_point(fmt::format("Body {}", body.source + 1),
                       lens.pixel_of(glm::vec3(body.home) + offsets[k]));
  }
}

void describe_search(Desk& desk, const Lens& lens, const gpu::Search& search) {
  const ImVec2 top_left = ImGui::GetWindowPos();
  card("Picked", {top_left.x + em(0.6F), top_left.y + em(3.9F)}, {}, [&] {
    const float side = em(9.5F);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy({side, side});
    tooltip(
        "The white circle is the support: only particles inside it act on this one. Walls are "
        "particles too.");
    ImGui::PushClipRect(corner, {corner.x + side, corner.y + side}, true);
    draw_search(desk, lens, search, {corner.x + side / 2, corner.y + side / 2},
                0.3F * side / static_cast<float>(desk.session.model().support()));
    ImGui::PopClipRect();
    const gpu::Plan& plan = desk.session.plan();
    text(ImGui::ColorConvertU32ToFloat4(kNeighbor),
         fmt::format("{} neighbours", search.neighbors.size()),
         "The discs: they are within the support.");
    text(ImGui::ColorConvertU32ToFloat4(kInVain),
         fmt::format("{} tested in vain", grouped(search.tested_in_vain)),
         "The rings: the thread tests them, and they are too far away. Calculated as if the "
         "sort or the lists were new. Change Neighbours under Launch, and compare.");
    text(colour_of(Origin::kCalculated),
         fmt::format("Block {}, warp {}", search.place / plan.particles_per_block,
                     plan.warp_of(search.place)));
  });
}

}  // namespace

std::string draw_overlays(Desk& desk) {
  if (desk.picture == nullptr) return {};
  const Lens lens(desk.camera, desk.picture->posture);
  note_places(desk, lens);
  std::string remark;
  if (desk.look.cells) {
    const auto cells = gpu::cells_of(desk.session.model(), desk.session.plan().variant.rung);
    if (!cells) {
      remark = "All pairs has no cells. Set Neighbours to grid or list.";
    } else if (const glm::ivec3 strides = draw_cells(desk, lens, *cells);
               strides != glm::ivec3(1)) {
      remark = fmt::format("Each box holds {} cells, which are thin along x. Zoom in to see them.",
                           strides.x * strides.y * strides.z);
    }
  }
  if (const auto& search = desk.pick.search()) {
    const float scale = lens.pixels_per_metre(search->centre);
    if (scale > 0) draw_search(desk, lens, *search, lens.pixel_of(search->centre), scale);
    if (!desk.lab_is_open) describe_search(desk, lens, *search);
  }
  if (const LiveWarp::Traced* traced = desk.warp.in_the_water(desk.session))
    light_up_particles(*traced, canvas_of(lens), desk.pointed_lanes);
  return remark;
}

}  // namespace spillway::app
