#include "app/panels/window/demo.hpp"

#include <imgui.h>

#include <cmath>

#include "base/text.hpp"

namespace spillway::app {

Demo::Demo(Session& session, render::Surface& surface, const WindowOptions& options, bool scripted)
    : surface_(surface),
      gui_(surface, options.scale),
      desk_{.session = session, .allow_interop = !options.graphics.no_interop},
      framed_scene_(session.scene().name),
      scripted_(scripted) {
  if (render::can_compute()) water_.emplace();
  desk_.fault_stops_drawing = session.on_gpu() && session.card().fault_stops_graphics() &&
                              has(render::renderer_name(), "NVIDIA");
}

// A frame waits only briefly for the solver. Longer work goes on during the following frames, which
// show the last picture.
void Demo::work() {
  constexpr std::chrono::milliseconds kLongestWait(35);
  Session& session = desk_.session;
  if (const std::string file = surface_.take_dropped_file(); !file.empty())
    session.open([file] { return load_scene(file); });
  if (desk_.watch) desk_.watch->update(session);
  session.update();
  while (scripted_ && (session.compiling() || session.awaits_kernels() || !session.idle())) {
    session.work_for(kLongestWait);
    if (session.idle()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    session.update();
  }
  if (session.idle()) {
    desk_.pace.simulate(session, scripted_);
    desk_.pick.update(session);
    desk_.probes.update(session);
    desk_.sweep.update(session);
  }
  // Where a fault would hang the next OpenGL call, edited kernels get time to report theirs first.
  const bool may_fault = desk_.fault_stops_drawing && session.plan().asked.kernels;
  const std::chrono::milliseconds longest_wait = may_fault ? std::chrono::seconds(2) : kLongestWait;
  session.work_for(scripted_ ? std::chrono::hours(24) : longest_wait);
}

// A slow transfer after a long wait would stall the window, so the transfer gets a frame of its
// own. The first transfer after a change of settings may take another route, so it counts as slow.
Solver* Demo::solver_to_picture() {
  constexpr double kLongMs = 15;
  Solver* const solver = desk_.session.free_solver();
  const bool is_slow = transfer_ms_ > kLongMs || pictured_plan_ != desk_.session.plans_adopted();
  transfer_is_due_ = solver != nullptr && is_slow && since_frame_.ms() > kLongMs &&
                     !transfer_is_due_ && !scripted_;
  if (solver == nullptr || transfer_is_due_) return nullptr;
  pictured_plan_ = desk_.session.plans_adopted();
  return solver;
}

void Demo::follow_scene() {
  if (pictured_scene_ == desk_.session.scenes_opened()) return;
  pictured_scene_ = desk_.session.scenes_opened();
  picture_.reset();
  picture_ = std::make_unique<Picture>(desk_.session.model());
  if (std::exchange(framed_scene_, desk_.session.scene().name) != desk_.session.scene().name)
    desk_.frame_tank();
}

void Demo::transfer(Solver& solver) {
  Session& session = desk_.session;
  const auto& result = desk_.validation.result();
  Look look = desk_.look;
  if (!scripted_ && desk_.awaits_sms()) look.paint = Paint::kBlock;
  session.attempt([&] {
    picture_->posture = posture_of(solver, session.tilt_in_force());
    if (result && desk_.shows_errors()) {
      picture_->show(result->picture, error_legend());
      return;
    }
    picture_->fetch(solver, session.plan(), look, desk_.allow_interop);
    desk_.route = name(picture_->route());
  });
  glFinish();
}

void Demo::draw_water(const Rect& view) {
  clear_background(surface_.pixels());
  if (!picture_) return;
  const ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 density(io.DisplayFramebufferScale.x, io.DisplayFramebufferScale.y);
  const render::Viewport viewport{glm::vec2(view.min.x, io.DisplaySize.y - view.max.y) * density,
                                  (view.max - view.min) * density};
  desk_.camera.allow_for(glm::transpose(tilt_of(desk_.session.tilt_in_force())));
  picture_->posture.cut = desk_.look.plane(desk_.session.model());
  picture_->draw(water_ ? &*water_ : nullptr, desk_.camera, viewport);
}

FrameRequests Demo::frame() {
  const double last_frame_ms = std::exchange(since_frame_, {}).ms();
  if (request_ != desk_.session.requests()) desk_.longest_frame_ms = 0;
  request_ = desk_.session.requests();
  desk_.longest_frame_ms = std::max(desk_.longest_frame_ms, last_frame_ms);
  if (!transfer_is_due_) work();
  if (desk_.session.loss()) return {};

  Solver* const solver = solver_to_picture();
  if (solver != nullptr) follow_scene();
  desk_.picture = pictured_scene_ == desk_.session.scenes_opened() ? picture_.get() : nullptr;
  desk_.validation.update(desk_.session);
  const Stopwatch transferring;
  if (solver != nullptr) transfer(*solver);
  if (solver != nullptr) transfer_ms_ = transferring.ms();

  const Stopwatch panels;
  const float scale =
      gui_.begin_frame(desk_.projector && !desk_.lab_is_open, lesson_ ? lesson_->width() : 0);
  read_keys(desk_);
  const Rect view = layout_.draw(desk_, scale, lesson_);
  desk_.counts.update(desk_.session, desk_.requests.counts);
  desk_.warp.update(desk_.session, desk_.requests.warp);
  const double panels_ms = panels.ms();

  // Waiting for OpenGL here keeps its time apart from the wait for the monitor.
  const Stopwatch drawing;
  draw_water(view);
  Gui::end_frame();
  glFinish();
  if (solver != nullptr) desk_.pace.record(transfer_ms_, panels_ms + drawing.ms());
  ++desk_.frames;
  return std::exchange(desk_.requests, {});
}

}  // namespace spillway::app
