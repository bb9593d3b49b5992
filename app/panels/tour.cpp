// The first-run tour. Each step ends when the user has really done it.
#include <cmath>

#include "app/panels/panels.hpp"

namespace spillway::app {
namespace {

bool launch_is_refused(const Session& session) {
  const Status& refusal = session.runs_kernels() ? session.stoppage() : session.prediction();
  return refusal && !refusal->cuda_error.empty();
}

void move_on(Desk& desk) {
  const Session& session = desk.session;
  if (session.compiling()) return;
  const bool refused = launch_is_refused(session);
  if (desk.tour == TourStep::kChange && session.plan().asked.block_size)
    desk.tour = TourStep::kBreak;
  if (desk.tour == TourStep::kBreak && refused) {
    desk.tour = TourStep::kFix;
  } else if (desk.tour == TourStep::kFix && !refused) {
    desk.tour = TourStep::kPlay;
  }
}

void point_at(const std::map<std::string, Rect>& places, const char* name) {
  const auto found = places.find(name);
  if (found == places.end() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
  ImVec4 colour = colour_of(Origin::kCompiler);
  colour.w = 0.7F + 0.3F * std::sin(4 * static_cast<float>(ImGui::GetTime()));
  const Rect& place = found->second;
  ImGui::GetForegroundDrawList()->AddRect({place.min.x - 2, place.min.y - 2},
                                          {place.max.x + 2, place.max.y + 2},
                                          ImGui::GetColorU32(colour), 4, 0, em(0.15F));
}

// It also outlines the control that the text mentions.
const char* words_for(const Desk& desk) {
  const Settings& settings = desk.session.settings();
  switch (desk.tour) {
    case TourStep::kChange:
      point_at(desk.ui.controls(), "Block size presets");
      return "1 of 3. A GPU runs its threads in blocks. Set Block size to 64, and watch the count "
             "of blocks change below it.";
    case TourStep::kBreak:
      point_at(desk.ui.controls(),
               settings.block_size != 1024 ? "Block size presets" : "Neighbour batch presets");
      return settings.block_size != 1024
                 ? "2 of 3. Now break it. A block must fit in one SM's "
                   "registers. Set Block size to 1024."
                 : "2 of 3. That still fits. Set Neighbour batch to 32, "
                   "with no Register cap, so that each thread needs more registers.";
    case TourStep::kFix:
      point_at(desk.ui.panels(), "Errors");
      return "3 of 3. That launch is refused, and Errors has the arithmetic. Press one of its "
             "buttons to fix it.";
    default:
      return "Fixed. Now drag in the water, press P for its particles, or open the lab. H lists "
             "the rest.";
  }
}

}  // namespace

void tour_card(Desk& desk, const Rect& view) {
  move_on(desk);
  if (desk.tour == TourStep::kNone) return;
  card("Tour", {view.max.x - em(0.6F), view.min.y + em(2.4F)}, {1, 0}, [&] {
    ImGui::PushTextWrapPos(em(19));
    text(words_for(desk));
    ImGui::PopTextWrapPos();
    if (desk.ui.button(desk.tour == TourStep::kPlay ? "Done" : "Skip the tour",
                       "Help can start it again."))
      desk.tour = TourStep::kNone;
  });
}

}  // namespace spillway::app
