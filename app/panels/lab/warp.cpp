// One warp, traced on the virtual GPU, that the user steps through line by line.
#include <cmath>
#include <glm/common.hpp>

#include "app/panels/lab/lab.hpp"
#include "app/panels/lab/source_lines.hpp"
#include "app/panels/lab/warp_pictures.hpp"
#include "app/panels/lens.hpp"
#include "app/panels/warp_particles.hpp"
#include "base/text.hpp"

namespace spillway::app {
namespace {

using Traced = LiveWarp::Traced;

void enter_index(Desk& desk, const char* label, const char* help, const Traced& traced,
                 std::uint32_t vgpu::WarpChoice::* field, std::int64_t count) {
  const int last = static_cast<int>(count - 1);
  std::vector<std::string> presets;
  for (const int index : {0, last / 4, last / 2, last * 3 / 4, last}) {
    if (presets.empty() || presets.back() != std::to_string(index))
      presets.push_back(std::to_string(index));
  }
  beside();
  if (const auto typed =
          desk.ui.narrow(4.5F).entry(label, help, std::to_string(traced.choice.*field), presets)) {
    desk.session.attempt([&] {
      vgpu::WarpChoice choice = traced.choice;
      choice.*field =
          parse_int(*typed, 0, last, fmt::format("{} takes a number from 0 to {}", label, last));
      desk.warp.choose({traced.launch.kernel, choice});
    });
  }
  ImGui::SameLine();
  toolbar_text(kQuietColour, fmt::format("of {}", grouped(count)));
}

void choose_warp(Desk& desk, const Traced* traced) {
  const std::string& kernel =
      traced != nullptr ? traced->launch.kernel : desk.session.plan().force_launch().kernel;
  if (const auto picked = choose_launch(desk, kernel)) desk.warp.choose({*picked});
  if (traced == nullptr || !traced->walk) return;
  enter_index(desk, "Block", "Which block of the launch. The first is 0.", *traced,
              &vgpu::WarpChoice::block, traced->launch.blocks);
  enter_index(desk, "Its warp", "Which warp of that block. Warp 0 has the threads 0 to 31.",
              *traced, &vgpu::WarpChoice::warp, traced->warps_per_block());
  desk.ui.note_fact("block", static_cast<double>(traced->choice.block));
  desk.ui.note_fact("warp", static_cast<double>(traced->choice.warp));
}

void offer_moves(Widgets& ui, WarpWalk& walk) {
  ImGui::PushItemFlag(ImGuiItemFlags_ButtonRepeat, true);
  if (ui.button("Back", "Goes back by one line.", walk.at() > 0)) walk.move_by(-1);
  ImGui::SameLine();
  if (ui.button("Next line",
                "Runs one line. Hold the button to go on. The compiler has reordered the "
                "instructions, so the warp jumps between lines.",
                walk.at() + 1 < walk.size()))
    walk.move_by(1);
  const auto jump = [&](const char* label, const char* help, WarpWalk::Target target) {
    ImGui::SameLine();
    const std::optional<std::size_t> stop = walk.next(target);
    if (ui.button(label, help, stop.has_value()) && stop) walk.go_to(*stop);
  };
  jump("Next access", "Runs to the next load or store.", WarpWalk::Target::kAccess);
  jump("Next divergence", "Runs until some lanes stop taking part.", WarpWalk::Target::kDivergence);
  jump("Next new line", "Runs to a line that the warp has not run before. This leaves a loop.",
       WarpWalk::Target::kNewLine);
  ImGui::PopItemFlag();

  beside();
  auto at = static_cast<double>(walk.at());
  if (ui.narrow(ImGui::GetContentRegionAvail().x / em(1))
          .slider(
              "##Position", "Drag to go anywhere in the warp's run.", at, 0,
              static_cast<double>(walk.size() - 1),
              fmt::format("{} of the {} lines that this warp runs", grouped(std::llround(at) + 1),
                          grouped(static_cast<std::int64_t>(walk.size())))))
    walk.go_to(std::llround(at));
  ui.note_fact("stop", static_cast<double>(walk.at()));
}

// Fits the warp's particles into a box on the screen, as the view's camera sees them.
ParticleCanvas close_up_of(const Traced& traced, const WarpWalk& walk, const Lens& lens,
                           ImVec2 corner, ImVec2 size) {
  const gpu::StepSample& sample = *traced.sample;
  glm::vec2 low(HUGE_VALF);
  glm::vec2 high(-HUGE_VALF);
  const auto include = [&](std::size_t particle) {
    if (!sample.is_in_the_tank(particle)) return;
    const glm::vec2 seen(lens.seen(sample.positions[particle]));
    low = glm::min(low, seen);
    high = glm::max(high, seen);
  };
  for (const std::size_t particle : sample.own_particles) include(particle);
  for (const auto& [particle, stop] : walk.first_reads()) include(particle);
  const bool uses_none = low.x > high.x;
  for (std::size_t k = 0; uses_none && k < sample.positions.size(); ++k) include(k);

  const glm::vec2 room(size.x, size.y);
  const glm::vec2 fit = room / (high - low + 4 * traced.spacing);
  const float scale = std::min(fit.x, fit.y);
  const glm::vec2 origin = glm::vec2(corner.x, corner.y) + 0.5F * (room - (low + high) * scale);
  return {[=](glm::vec3 point) {
            const glm::vec2 pixel = origin + glm::vec2(lens.seen(point)) * scale;
            return ImVec2(pixel.x, pixel.y);
          },
          scale};
}

void draw_close_up(Desk& desk, const Traced& traced, const WarpWalk& walk) {
  const gpu::StepSample& sample = *traced.sample;
  colour_key(kOwnParticle, false,
             fmt::format("{} particles that it computes", sample.own_particles.size()),
             "The warp writes the results of these particles.");
  ImGui::SameLine();
  const std::size_t just_read = walk.particles_just_read().size();
  colour_key(kJustRead, true, fmt::format("{} just loaded", just_read),
             "The particles of the warp's latest load. Often several lanes load the same one.");
  ImGui::SameLine();
  colour_key(kReadBefore, true, "loaded earlier",
             "The other particles are grey. Those of the walls are darker.");
  desk.ui.note_fact("own_particles", static_cast<double>(sample.own_particles.size()));
  desk.ui.note_fact("particles_just_read", static_cast<double>(just_read));

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = {ImGui::GetContentRegionAvail().x,
                       std::max(ImGui::GetContentRegionAvail().y, em(3))};
  const ImVec2 end = {corner.x + size.x, corner.y + size.y};
  const bool is_clicked = ImGui::InvisibleButton("close-up", size);
  desk.ui.note_control("Close-up");
  const ParticleCanvas canvas = close_up_of(traced, walk, Lens(desk.camera, {}), corner, size);
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->PushClipRect(corner, end, true);
  list->AddRectFilled(corner, end, IM_COL32(16, 18, 23, 255));
  // In 3D the walls would hide everything else.
  const bool is_flat = desk.session.model().dimension == 2;
  const auto fluid = static_cast<std::size_t>(traced.size.copied);
  const float half =
      std::max((is_flat ? 0.2F : 0.08F) * traced.spacing * canvas.pixels_per_metre, 0.5F);
  for (std::size_t k = 0; k < (is_flat ? sample.positions.size() : fluid); ++k) {
    const ImVec2 at = canvas.pixel_of(sample.positions[k]);
    if (at.x < corner.x || at.x > end.x || at.y < corner.y || at.y > end.y) continue;
    list->AddRectFilled({at.x - half, at.y - half}, {at.x + half, at.y + half},
                        k < fluid ? IM_COL32(125, 133, 148, 255) : IM_COL32(58, 62, 72, 255));
  }
  light_up_particles(traced, canvas, desk.pointed_lanes);
  list->PopClipRect();
  if (!is_clicked) return;
  if (const auto particle = particle_near(traced, canvas, ImGui::GetMousePos()))
    desk.warp.choose_owner_of(*particle);
}

// The source's column is too narrow for a long line.
void show_whole_line(std::string_view source) {
  const CodeFont font;
  ImGui::BeginChild("whole line", {0, 2 * ImGui::GetTextLineHeight()}, 0,
                    ImGuiWindowFlags_NoScrollbar);
  wrapped(kPlainColour, std::string(trimmed(source)));
  ImGui::EndChild();
}

class WarpTab final : public Tab {
 public:
  void draw(Desk& desk) override {
    desk.requests.warp = true;
    Traced* const traced = desk.warp.traced();
    choose_warp(desk, traced);
    beside();
    if (desk.warp.running() || desk.session.compiling()) {
      toolbar_text(kQuietColour, "The virtual GPU is running one step...");
      desk.requests.more_frames = true;
    } else if (const Status& failure = desk.warp.failure()) {
      ImGui::NewLine();
      say_why_not_counted(*failure);
      return;
    } else {
      toolbar_text(kQuietColour, desk.session.paused
                                     ? "The water is paused. Click a particle to follow its warp."
                                     : "Pause the water to trace this warp again.");
      desk.ui.note_fact("traced", traced != nullptr ? traced->launch.kernel : "");
    }
    if (traced != nullptr && traced->walk) show(desk, *traced, *traced->walk);
  }

 private:
  void show(Desk& desk, const Traced& traced, WarpWalk& walk) {
    offer_moves(desk.ui, walk);
    say_if_coarser(traced.size);
    ImGui::BeginChild("source", {ImGui::GetContentRegionAvail().x - em(30.5F), 0});
    draw_source(desk.ui, *traced.sample, walk);
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginChild("pictures", {}, 0, ImGuiWindowFlags_NoScrollbar);
    std::uint32_t pointed = draw_lanes(desk.ui, walk, desk.pointed_lanes);
    ImGui::Separator();
    pointed |= draw_access(desk.ui, walk, desk.pointed_lanes);
    desk.pointed_lanes = pointed;
    ImGui::Separator();
    draw_close_up(desk, traced, walk);
    ImGui::EndChild();
  }

  void draw_source(Widgets& ui, const gpu::StepSample& sample, WarpWalk& walk) {
    const vgpu::TraceStep& step = walk.step();
    const vgpu::SourceLine here = step.place;
    if (std::exchange(shown_, here) != here) scroll_to_ = here.line - 1;
    text(fmt::format("{}, line {}", short_name(here.file), here.line),
         "Click another white line to run to it. The warp runs no instruction of a grey line, but "
         "it may run a function that the line calls.");
    ImGui::SameLine();
    const bool is_cut = sample.trace.is_cut_short && walk.at() + 1 == walk.size();
    text(colour_of(Origin::kCounted),
         fmt::format("{} instruction{}{}", step.instructions, step.instructions == 1 ? "" : "s",
                     is_cut ? ". The record ends here, but the warp went on." : ""));
    ui.note_fact("line", short_name(here));

    const auto lines = kernel_lines(sample.plan.chosen, here.file);
    show_whole_line(here.line > 0 && here.line <= std::ssize(lines) ? lines[here.line - 1] : "");
    scrolling_lines("lines", lines.size(), scroll_to_, [&](int k) {
      const vgpu::SourceLine place = {here.file, k + 1};
      if (begin_line(place == here ? kSelectedColour : 0)) {
        walk.go_to(walk.next_on(place).value_or(walk.at()));
        shown_ = walk.step().place;  // it is in sight already
      }
      text(kQuietColour, fmt::format("{}{:>3}", place == here ? '>' : ' ', place.line));
      ImGui::SameLine();
      text(walk.ever_runs(place) ? kPlainColour : kQuietColour, std::string(lines[k]));
    });
  }

  vgpu::SourceLine shown_;
  std::optional<int> scroll_to_;
};

}  // namespace

std::unique_ptr<Tab> warp_tab() { return std::make_unique<WarpTab>(); }

}  // namespace spillway::app
