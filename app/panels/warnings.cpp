// The scene's warnings. They lie over the water until the user has read them.
#include "app/panels/panels.hpp"

namespace spillway::app {

void warnings_card(Desk& desk, const Rect& view) {
  constexpr std::size_t kMostShown = 2;
  std::vector<std::string> unread = desk.session.model().warnings;
  std::erase_if(unread, [&](const std::string& text) { return desk.read_warnings.contains(text); });
  if (unread.empty()) return;
  const std::size_t shown = std::min(unread.size(), kMostShown);
  card("Warnings", {view.min.x + em(0.6F), view.max.y - em(2.2F)}, {0, 1}, [&] {
    ImGui::PushTextWrapPos(std::min(em(36), view.max.x - view.min.x - em(2)));
    for (const std::string& warning : std::span(unread).first(shown))
      text(colour_of(Origin::kCompiler), "Warning: " + warning);
    ImGui::PopTextWrapPos();
    if (desk.ui.button(shown < unread.size() ? "Next warnings" : "Hide warnings",
                       "The water moves on either way."))
      desk.read_warnings.insert(unread.begin(),
                                unread.begin() + static_cast<std::ptrdiff_t>(shown));
  });
}

}  // namespace spillway::app
