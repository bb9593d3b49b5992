#include "app/panels/window/status.hpp"

#include <malloc.h>
#include <unistd.h>

#include "base/process.hpp"
#include "device/runtime/runtime.hpp"

namespace spillway::app {
namespace {

Json json_or_null(const Status& status) { return status ? json_of(*status) : Json(); }

Json rects_of(const std::map<std::string, Rect>& rects) {
  Json json = Json::object();
  for (const auto& [name, rect] : rects)
    json[name] = {rect.min.x, rect.min.y, rect.max.x, rect.max.y};
  return json;
}

std::size_t heap_bytes() {
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
#else
  const auto heap = mallinfo();  // it counts in 32 bits
  return static_cast<unsigned>(heap.uordblks + 0L + heap.hblkhd);
#endif
}

// By every program on the card.
std::size_t gpu_used_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  (void)gpu::runtime().memory_info(&free, &total);
  return total - free;
}

// Null until there are counts for the settings in force.
Json counts_json(const LiveCounts& counts) {
  if (!counts.is_current()) return {};
  if (!counts.result()) return {{"error", json_or_null(counts.failure())}};
  const auto& [now, before, size] = *counts.result();
  return {{"error", json_or_null(now.sample.failure)},
          {"settings", json_of(now.subject.plan.chosen)},
          {"fluid_particles", size.copied},
          {"now", json_of(now.total)},
          {"before", before ? json_of(before->total) : Json()}};
}

// What is shown, and what the user is doing to it.
void add_play(const Desk& desk, Json& json) {
  const Session& session = desk.session;
  json["view"] = kViewNames.at(desk.look.view());
  json["tool"] = kToolNames.at(static_cast<std::size_t>(desk.tool));
  json["tilt"] = {session.tilt_in_force().x, session.tilt_in_force().y};
  json["touching"] = session.touch.hand ? Json("water") : Json();
  if (session.touch.grip) json["touching"] = "obstacle";
  json["real_time"] = desk.pace.real_time();
  json["frames_per_second"] = desk.pace.frames_per_second();
  json["scenes_opened"] = session.scenes_opened();
  json["opening"] = session.opening();
  json["tour"] = static_cast<int>(desk.tour);
  json["command"] = command_of(desk);
  json["resident_bytes"] = resident_bytes_of(getpid());
  json["heap_bytes"] = heap_bytes();
  // Asking may wait for an allocation that the worker is making, and so hold up the frame.
  json["gpu_used_bytes"] = session.on_gpu() ? Json() : Json(0);
  if (session.on_gpu() && session.free_solver() != nullptr)
    json["gpu_used_bytes"] = gpu_used_bytes();
  json["waits_for_compiler"] = session.awaits_kernels() || desk.awaits_sms();
  json["size"] = {ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y};
  json["picked"] = nullptr;
  if (const auto& search = desk.pick.search())
    json["picked"] = {{"neighbors", search->neighbors.size()},
                      {"tested_in_vain", search->tested_in_vain}};
  json["obstacles"] = Json::array();
  json["bodies"] = Json::array();
  if (desk.picture == nullptr) return;
  for (std::size_t k = 0; const glm::vec3 offset : desk.picture->posture.bodies) {
    const char* kind = is_free_body(desk.session.model(), k++) ? "bodies" : "obstacles";
    json[kind].push_back({offset.x, offset.y, offset.z});
  }
}

}  // namespace

Json status_of(const Demo& demo) {
  const Desk& desk = demo.desk();
  const Session& session = desk.session;
  const Progress progress = session.progress();
  Json json = {{"frame", demo.frames()},
               {"backend", name(session.backend())},
               {"arch", session.card().arch_name()},
               {"scene", session.scene().name},
               {"fluid_particles", session.model().fluid_count},
               {"warnings", session.model().warnings},
               {"step", progress.step},
               {"simulated_seconds", progress.time},
               {"paused", session.paused && session.idle()},
               {"replay", session.replay},
               {"compiling", session.compiling()},
               {"change_seconds", session.change_seconds()},
               {"longest_frame_ms", desk.longest_frame_ms},
               {"verdict", session.trial() ? Json(name(session.trial()->verdict)) : Json()},
               {"checkpoint", session.last_checkpoint()},
               {"saves", desk.watch ? desk.watch->saves() : 0},
               {"lab", desk.lab_is_open ? Json::object() : Json()},
               {"settings", json_of(session.plan().chosen)},
               {"rung", name(session.plan().variant.rung)},
               {"stoppage", json_or_null(session.stoppage())},
               {"prediction", json_or_null(session.prediction())},
               {"notice", json_or_null(session.notice())},
               {"legend", legend_of(desk).title},
               {"renderer", render::renderer_name()},
               {"probe_readings", desk.probes.times().size()},
               {"transfer", desk.route},
               {"steps_in_frame", desk.pace.steps_taken()},
               {"ms_per_step", desk.pace.ms_per_step()},
               {"kernels", Json::array()},
               {"markers", Json::array()},
               {"validation", nullptr},
               {"position", {demo.surface().position().x, demo.surface().position().y}},
               {"pointer", {ImGui::GetMousePos().x, ImGui::GetMousePos().y}},
               {"panels", rects_of(desk.ui.panels())},
               {"overflowing_panels", desk.ui.overflowing()},
               {"controls", rects_of(desk.ui.controls())}};
  add_play(desk, json);
  json["counts"] = counts_json(desk.counts);
  json["lesson"] = nullptr;
  if (const std::optional<LessonPanel>& panel = demo.lesson())
    json["lesson"] = {{"number", panel->number()},
                      {"step", panel->step().title},
                      {"message", panel->message()},
                      {"result", panel->result_name()}};
  for (const gpu::KernelResources& kernel : session.resources()) {
    json["kernels"].push_back(json_of(kernel));
  }
  for (const auto& [key, fact] : desk.ui.facts()) {
    json["lab"][key] = std::visit([](const auto& value) { return Json(value); }, fact);
  }
  const glm::mat4 camera = desk.camera.view_projection(1);
  for (int k = 0; k < 16; ++k) json["view_projection"].push_back(camera[k / 4][k % 4]);
  for (const KernelTime& kernel : desk.pace.kernels()) {
    json["times"][kernel.name] = {{"ms_per_call", kernel.ms_per_call},
                                  {"calls_per_step", kernel.calls_per_step}};
  }
  for (const Marker& marker : desk.pace.markers()) json["markers"].push_back(marker.label);
  if (const auto& result = desk.validation.result()) {
    json["validation"] = {{"passed", all_passed(result->checks)},
                          {"step", result->step},
                          {"backend", name(result->backend)},
                          {"checks", json_of(result->checks)}};
  }
  return json;
}

}  // namespace spillway::app
