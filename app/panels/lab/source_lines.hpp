// Lines of code in a box that scrolls.
#pragma once

#include <imgui.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.hpp"
#include "base/settings.hpp"

namespace spillway::app {

constexpr ImU32 kSelectedColour = IM_COL32(60, 110, 170, 170);

// The box fills the rest of the window. Only the lines in sight are drawn. `scroll_to` is a line to
// bring into view, and is cleared.
void scrolling_lines(const char* id, std::size_t count, std::optional<int>& scroll_to,
                     const std::function<void(int)>& draw_line);
// Shades the coming line, and returns whether it was clicked.
bool begin_line(ImU32 shade);
bool is_line_hovered();

// The lines of a file such as "kernels/pair.cuh", in the kernels of these settings. Empty if there
// is no such file.
std::vector<std::string_view> kernel_lines(const Settings& settings, const std::string& file);
// "pair.cuh", and "pair.cuh:42"
std::string short_name(const std::string& file);
std::string short_name(const vgpu::SourceLine& place);

}  // namespace spillway::app
