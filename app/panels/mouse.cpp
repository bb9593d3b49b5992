// What a drag in the view does: it moves the camera, the water, an obstacle or a body.
#include <glm/geometric.hpp>

#include "app/panels/lens.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/warp_particles.hpp"

namespace spillway::app {
namespace {

std::optional<glm::vec3> on_plane(const render::Ray& ray, glm::vec3 point, glm::vec3 normal) {
  const float distance = glm::dot(point - ray.origin, normal) / glm::dot(ray.direction, normal);
  if (!(distance > 0 && std::isfinite(distance))) return std::nullopt;
  return ray.origin + distance * ray.direction;
}

// The plane that faces the eye; in 2D, the scene's own.
glm::vec3 facing(const Desk& desk, const render::Ray& ray) {
  return desk.session.model().dimension == 2 ? glm::vec3(0, 1, 0) : ray.direction;
}

struct Hit {
  std::size_t obstacle;
  float distance;
};

std::optional<Hit> obstacle_at(const Picture& picture, const render::Ray& ray) {
  std::optional<Hit> nearest;
  const std::vector<render::Solid>& bodies = picture.stage().bodies;
  for (std::size_t k = 0; k < std::min(bodies.size(), picture.posture.bodies.size()); ++k) {
    const glm::mat4 back = glm::inverse(picture.posture.place_of(k));
    const auto distance = render::distance_to(
        bodies[k], {back * glm::vec4(ray.origin, 1), back * glm::vec4(ray.direction, 0)});
    if (distance && (!nearest || *distance < nearest->distance)) nearest = Hit{k, *distance};
  }
  return nearest;
}

bool meets_tank(const Desk& desk, const render::Ray& ray) {
  const Model& model = desk.session.model();
  render::Bounds room = desk.picture->stage().tank;
  room.max.z = static_cast<float>(model.open_top ? model.bounds.max.z : model.tank.max.z);
  return render::distance_to(render::box_solid(room), ray).has_value();
}

float hand_radius(const Model& model) {
  const glm::dvec3 size = model.tank.max - model.tank.min;
  return static_cast<float>(std::max(0.14 * std::sqrt(size.x * size.z), 2.5 * model.spacing));
}

// While a warp is lit up, a click chooses another warp.
Tool tool_in_use(const Desk& desk) {
  return desk.warp.in_the_water(desk.session) != nullptr ? Tool::kPick : desk.tool;
}

void pick(Desk& desk, const Lens& lens, const render::Ray& ray) {
  const LiveWarp::Traced* traced = desk.warp.in_the_water(desk.session);
  if (traced == nullptr) {
    desk.pick.pick(desk.session, ray, desk.picture->posture.cut);
  } else if (const auto particle = particle_near(*traced, canvas_of(lens), ImGui::GetMousePos())) {
    desk.warp.choose_owner_of(*particle);
  }
}

void press(Desk& desk, const render::Ray& ray) {
  Drag& drag = desk.drag = {};
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || tool_in_use(desk) == Tool::kTurn) return;
  if (tool_in_use(desk) == Tool::kPick) {
    drag.may_pick = true;
  } else if (const auto hit = obstacle_at(*desk.picture, ray)) {
    const glm::vec3 offset = desk.picture->posture.bodies[hit->obstacle];
    drag.anchor = ray.origin + hit->distance * ray.direction;
    // An obstacle slides over the floor, unless that is seen edge on, and a body is lifted. Shift
    // swaps the two.
    const Model& model = desk.session.model();
    const bool slides = model.dimension == 3 &&
                        ImGui::GetIO().KeyShift == is_free_body(model, hit->obstacle) &&
                        std::abs(ray.direction.z) > 0.15F;
    const glm::vec3 level = facing(desk, ray) * glm::vec3(1, 1, 0);
    drag.normal = slides || glm::length(level) < 0.1F ? glm::vec3(0, 0, 1) : level;
    drag.home = drag.anchor - offset;
    desk.session.touch.grip = Grip{hit->obstacle, offset};
    drag.touches = true;
  } else if (meets_tank(desk, ray)) {
    drag.time = desk.session.progress().time;
    desk.session.touch.hand = Hand{on_plane(ray, {}, facing(desk, ray)).value_or(glm::vec3())};
    drag.touches = true;
  }
}

void move_hand(Desk& desk, const render::Ray& ray, Hand& hand) {
  const Model& model = desk.session.model();
  const auto point = on_plane(ray, {}, facing(desk, ray));
  if (!point) return;
  Drag& drag = desk.drag;
  const double time = desk.session.progress().time;
  if (time != drag.time) {
    // A hand that pulls lags behind the pointer, or it would leave its water behind.
    const auto seconds = static_cast<float>(std::abs(time - drag.time));
    const float longest = static_cast<float>(0.07 * model.sound_speed) * seconds;
    glm::vec3 stride = *point - hand.point;
    if (desk.tool == Tool::kPull) stride *= longest / std::max(glm::length(stride), longest);
    hand.velocity = stride / seconds;
    hand.point += stride;
    drag.time = time;
  }
  hand.sight = facing(desk, ray);
  hand.radius = hand_radius(model);
  hand.pull = static_cast<float>((desk.tool == Tool::kPush ? -0.06 : 0.04) * model.sound_speed);
}

void move_camera(Desk& desk) {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 view = ImGui::GetWindowSize();
  const glm::vec2 drag = glm::vec2(io.MouseDelta.x, io.MouseDelta.y) / view.y;
  if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && desk.session.scene().dimension == 3) {
    desk.camera.orbit(drag);
  } else {
    desk.camera.pan(drag, view.x / view.y);
  }
}

void show_pointer(const Desk& desk, const Lens& lens, const render::Ray& ray) {
  const Touch& touch = desk.session.touch;
  const bool could_touch = !ImGui::IsItemActive() && tool_in_use(desk) <= Tool::kPush;
  const std::optional<Hit> hit = could_touch ? obstacle_at(*desk.picture, ray) : std::nullopt;
  if (touch.grip || hit) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
    if (hit && !is_free_body(desk.session.model(), hit->obstacle)) desk.session.expect_grip();
  } else if (touch.hand || (could_touch && meets_tank(desk, ray))) {
    ImGui::GetWindowDrawList()->AddCircle(
        touch.hand ? lens.pixel_of(touch.hand->point) : ImGui::GetMousePos(),
        hand_radius(desk.session.model()) * lens.pixels_per_metre({}),
        IM_COL32(255, 255, 255, touch.hand ? 200 : 70), 48, em(0.1F));
  }
}

}  // namespace

void take_mouse(Desk& desk, ImVec2 size) {
  Touch& touch = desk.session.touch;
  if (size.x < 1 || size.y < 1 || desk.picture == nullptr) return;
  ImGui::InvisibleButton("water", size,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemHovered()) desk.camera.zoom(io.MouseWheel);
  const Lens lens(desk.camera, desk.picture->posture);
  const render::Ray ray = lens.ray_at(io.MousePos);
  if (ImGui::IsItemActivated()) press(desk, ray);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) show_pointer(desk, lens, ray);

  Drag& drag = desk.drag;
  if (!ImGui::IsItemActive()) {
    if (drag.may_pick) pick(desk, lens, ray);
    drag = {};
    touch = {};
  } else if (touch.hand) {
    move_hand(desk, ray, *touch.hand);
  } else if (touch.grip) {
    if (const auto point = on_plane(ray, drag.anchor, drag.normal))
      touch.grip->offset = *point - drag.home;
  } else if (!drag.touches && !ImGui::IsItemActivated()) {
    drag.may_pick = drag.may_pick && !ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    if (!drag.may_pick) move_camera(desk);
  }
}

}  // namespace spillway::app
