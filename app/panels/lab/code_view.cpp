#include "app/panels/lab/code_view.hpp"

#include "app/panels/lab/lab.hpp"
#include "app/panels/lab/source_lines.hpp"

namespace spillway::app {
namespace {

constexpr ImU32 kRemovedColour = IM_COL32(213, 94, 0, 90);
constexpr ImU32 kAddedColour = IM_COL32(0, 114, 178, 130);

std::string or_blank(int number) { return number > 0 ? std::to_string(number) : ""; }

void draw_instruction(const gpu::CodeLine& line, bool with_registers) {
  if (with_registers) {
    text(colour_of(Origin::kCompiler), fmt::format("{:>4}", or_blank(line.live_registers)));
    ImGui::SameLine();
  }
  const ImVec4 plain = line.opcode.empty() ? kQuietColour : kPlainColour;
  text(line.local != gpu::LocalAccess::kNone ? kAlarmColour : plain, line.text);
}

bool comes_from(const gpu::CodeLine& line, gpu::SourcePlace place) {
  return std::ranges::find(line.origin, place) != line.origin.end();
}

std::optional<int> first_from(const std::vector<gpu::CodeLine>& lines, gpu::SourcePlace place) {
  const auto line =
      std::ranges::find_if(lines, [&](const gpu::CodeLine& l) { return comes_from(l, place); });
  return line == lines.end() ? std::nullopt : std::optional<int>(line - lines.begin());
}

}  // namespace

void CodeView::adopt(const gpu::Listing& listing) {
  const auto file = std::ranges::find(listing.files, selected_file_, &gpu::SourceFile::name);
  gpu::SourcePlace place = {static_cast<int>(file - listing.files.begin()), selected_.line};
  if (!listing.costs.contains(place)) {
    // The line that is itself, and not through what it calls, the origin of the most instructions.
    std::map<gpu::SourcePlace, int> own;
    for (const gpu::CodeLine& line : listing.sass) {
      if (!line.origin.empty()) ++own[line.origin[0]];
    }
    place =
        own.empty() ? gpu::SourcePlace{} : std::ranges::max_element(own, {}, [](const auto& entry) {
                                             return entry.second;
                                           })->first;
  }
  last_local_ = -1;
  select(listing, place);
}

void CodeView::select(const gpu::Listing& listing, gpu::SourcePlace place) {
  selected_ = place;
  file_ = place.file;
  selected_file_ = listing.files.empty() ? "" : listing.files.at(file_).name;
  source_target_ = place.line;
  ptx_target_ = first_from(listing.ptx, place);
  sass_target_ = first_from(listing.sass, place);
}

void CodeView::next_local_access(const gpu::Listing& listing) {
  const int count = static_cast<int>(listing.sass.size());
  for (int ahead = 1; ahead <= count; ++ahead) {
    const int k = (last_local_ + ahead) % count;
    if (listing.sass[k].local == gpu::LocalAccess::kNone) continue;
    if (!listing.sass[k].origin.empty()) select(listing, listing.sass[k].origin[0]);
    sass_target_ = last_local_ = k;
    return;
  }
}

void CodeView::draw_source(Widgets& ui, const gpu::Listing& listing) {
  if (listing.files.empty()) return;
  std::vector<std::string> names;
  names.reserve(listing.files.size());
  for (const gpu::SourceFile& file : listing.files) names.push_back(file.name);
  if (const auto picked = ui.narrow(9).choice(
          "Source", "The files that this kernel's code comes from.", names.at(file_), names)) {
    file_ = static_cast<int>(*picked);
    source_target_ = 0;
  }
  ImGui::SameLine();
  text(colour_of(Origin::kCompiler), "line, instructions, live registers",
       "For each line, with the functions that it calls: its SASS instructions, and the most "
       "registers "
       "in use at any of them. Red lines touch local memory.");

  const std::vector<std::string>& lines = listing.files.at(file_).lines;
  scrolling_lines("source", lines.size(), source_target_, [&](int k) {
    const gpu::SourcePlace place = {file_, k + 1};
    const auto found = listing.costs.find(place);
    const gpu::Cost cost = found != listing.costs.end() ? found->second : gpu::Cost{};
    if (begin_line(place == selected_ ? kSelectedColour : 0)) {
      select(listing, place);
      source_target_.reset();
    }
    text(kQuietColour, fmt::format("{:>3}", k + 1));
    if (cost.instructions > 0 && ImGui::IsItemVisible()) ui.note_control(listing.name_of(place));
    ImGui::SameLine(0, 0);
    text(colour_of(Origin::kCompiler),
         fmt::format("{:>5}{:>4}", or_blank(cost.instructions), or_blank(cost.live_registers)));
    ImGui::SameLine();
    const ImVec4 plain = cost.instructions > 0 ? kPlainColour : kQuietColour;
    text(cost.local_loads + cost.local_stores > 0 ? kAlarmColour : plain, lines[k]);
  });
}

void CodeView::draw_code(const gpu::Listing& listing, const std::vector<gpu::CodeLine>& lines,
                         std::optional<int>& scroll_to) {
  const bool is_sass = &lines == &listing.sass;
  scrolling_lines(is_sass ? "sass" : "ptx", lines.size(), scroll_to, [&](int k) {
    const gpu::CodeLine& line = lines[k];
    if (begin_line(comes_from(line, selected_) ? kSelectedColour : 0) && !line.origin.empty()) {
      select(listing, line.origin[0]);
      scroll_to.reset();
    }
    draw_instruction(line, is_sass);
    std::string chain;
    for (const gpu::SourcePlace place : line.origin)
      chain += (chain.empty() ? "" : ", called from ") + listing.name_of(place);
    if (!chain.empty()) tooltip(chain.c_str());
  });
}

void CodeView::draw(Widgets& ui, const gpu::Listing& listing, float height) {
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::BeginChild("left", {0.46F * width, height}, ImGuiChildFlags_ResizeX);
  draw_source(ui, listing);
  ImGui::EndChild();
  ImGui::SameLine();
  ImGui::BeginChild("middle", {0.23F * width, height}, ImGuiChildFlags_ResizeX);
  toolbar_text(kPlainColour, "PTX",
               "Portable code for an ideal machine. Each value gets a new register, so it seems to "
               "use hundreds.");
  draw_code(listing, listing.ptx, ptx_target_);
  ImGui::EndChild();
  ImGui::SameLine();
  ImGui::BeginChild("right", {0, height});
  toolbar_text(kPlainColour, "SASS",
               "What the card runs, with real registers. LDL and STL load and store local memory.");
  ImGui::SameLine();
  text(colour_of(Origin::kCompiler), "with live registers",
       "Registers that hold a value which is still needed.");
  draw_code(listing, listing.sass, sass_target_);
  ImGui::EndChild();

  if (listing.files.empty()) return;
  ui.note_fact("selected", listing.name_of(selected_));
  const auto linked = [&](const std::vector<gpu::CodeLine>& lines) {
    return static_cast<double>(std::ranges::count_if(
        lines, [&](const auto& line) { return comes_from(line, selected_); }));
  };
  ui.note_fact("linked_ptx", linked(listing.ptx));
  ui.note_fact("linked_sass", linked(listing.sass));
}

void CodeView::draw_diff(const gpu::Listing& a, const gpu::Listing& b, const gpu::ListingDiff& diff,
                         float height) {
  ImGui::BeginChild("diff", {0, height});
  const float column = ImGui::GetContentRegionAvail().x * 0.42F;
  text(kQuietColour, "Source",
       "Instructions are matched by their opcode and source line, since any change renumbers the "
       "registers.");
  ImGui::SameLine(em(10));
  text("A: orange lines are only here");
  ImGui::SameLine(em(10) + column);
  text("B: blue lines are only here");
  std::optional<int> stay;
  scrolling_lines("rows", diff.rows.size(), stay, [&](int k) {
    const auto [in_a, in_b] = diff.rows[k];
    const ImU32 changed = in_a ? kRemovedColour : kAddedColour;
    begin_line(in_a && in_b ? 0 : changed);
    const gpu::Listing& owner = in_b ? b : a;
    const gpu::CodeLine& line = owner.sass[in_b.value_or(in_a.value_or(0))];
    text(kQuietColour, line.origin.empty() ? "" : owner.name_of(line.origin[0]));
    if (in_a) {
      ImGui::SameLine(em(10));
      draw_instruction(a.sass[*in_a], true);
    }
    if (in_b) {
      ImGui::SameLine(em(10) + column);
      draw_instruction(b.sass[*in_b], true);
    }
  });
  ImGui::EndChild();
}

}  // namespace spillway::app
