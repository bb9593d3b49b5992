// Drawing a lesson's Markdown.
#include "app/panels/lab/lab.hpp"
#include "app/panels/lesson.hpp"
#include "sim/text.hpp"

namespace spillway::app {
namespace {

// Word by word, since `code` and *stress* change the colour within a line.
void flow(std::string_view words, const ImVec4& colour = kPlainColour) {
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  const float space = ImGui::CalcTextSize(" ").x;
  bool in_code = false;
  bool stressed = false;
  float gap = -1;  // before the next piece; negative before the first
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.12F));
  while (!words.empty()) {
    const std::string piece(words.substr(0, words.find_first_of(in_code ? " \n`" : " \n`*")));
    if (!piece.empty()) {
      if (gap >= 0 && (gap == 0 || ImGui::GetItemRectMax().x + gap +
                                           ImGui::CalcTextSize(piece.c_str()).x + em(0.6F) <
                                       right))
        ImGui::SameLine(0, gap);
      const ImVec4 unless_code = stressed ? colour_of(Origin::kCalculated) : colour;
      text(in_code ? colour_of(Origin::kCompiler) : unless_code, piece);
      gap = 0;
    }
    words.remove_prefix(piece.size());
    if (words.starts_with("**")) words.remove_prefix(1);
    if (words.empty()) break;
    in_code = in_code != (words.front() == '`');
    stressed = stressed != (words.front() == '*');
    if (gap >= 0 && (words.front() == ' ' || words.front() == '\n')) gap = space;
    words.remove_prefix(1);
  }
  ImGui::PopStyleVar();
}

// A click copies its commands, or else all of it.
void code_box(const std::string& code) {
  std::string commands;
  for (const std::string_view line : lines_of(code)) {
    if (line.starts_with("$ ")) commands.append(line.substr(2)).push_back('\n');
  }
  ImGui::PushStyleColor(ImGuiCol_ChildBg, {0.06F, 0.07F, 0.09F, 1});
  ImGui::BeginChild("code", {0, 0},
                    ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysUseWindowPadding,
                    ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::BeginGroup();
  for (const std::string_view line : lines_of(code)) {
    const CodeFont font;
    const bool is_command = line.starts_with("$ ");
    if (is_command) wrapped(kPlainColour, std::string(line));
    if (!is_command) text(commands.empty() ? kPlainColour : kQuietColour, std::string(line));
  }
  ImGui::EndGroup();
  if (ImGui::IsItemClicked()) ImGui::SetClipboardText((commands.empty() ? code : commands).c_str());
  tooltip(commands.empty() ? "Click to copy."
                           : "Click to copy the commands. The output shown is recorded.");
  ImGui::EndChild();
  ImGui::PopStyleColor();
}

void prose_table(const std::string& rows) {
  const auto columns = static_cast<int>(split(lines_of(rows).front(), '|').size()) - 2;
  if (!ImGui::BeginTable("table", columns,
                         ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingStretchSame))
    return;
  for (const std::string_view row : lines_of(rows)) {
    const std::vector<std::string_view> cells = split(row, '|');
    for (std::size_t k = 1; k + 1 < cells.size(); ++k) {
      ImGui::TableNextColumn();
      flow(cells[k]);
    }
  }
  ImGui::EndTable();
}

void hidden_answer(std::string_view both) {
  flow(both.substr(0, both.find('\n')));
  if (!ImGui::TreeNode("Answer")) return;
  flow(text_after(both, "\n"), kQuietColour);
  ImGui::TreePop();
}

}  // namespace

void draw_block(const course::Block& block) {
  using Kind = course::Block::Kind;
  switch (block.kind) {
    case Kind::kHeading:
      ImGui::Separator();
      flow(block.text, colour_of(Origin::kMeasured));
      break;
    case Kind::kCode:
      code_box(block.text);
      break;
    case Kind::kTable:
      prose_table(block.text);
      break;
    case Kind::kFigure:
      flow("Figure, in README.md: " + block.text, kQuietColour);
      break;
    case Kind::kAnswer:
      hidden_answer(block.text);
      break;
    default:
      flow(block.text);
  }
}

}  // namespace spillway::app
