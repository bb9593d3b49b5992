// What the tabs of the kernel lab share. tab_table.hpp lists the tabs, and each has its own file.
#pragma once

#include <memory>

#include "app/panels/lab/tab_table.hpp"
#include "app/panels/panels.hpp"

namespace spillway::app {

// The index of a tab. Case does not matter, and a hyphen stands for a space. Throws Error.
std::size_t tab_named(const std::string& name);

// The gap before the next control of a toolbar.
inline void beside() { ImGui::SameLine(0, em(1)); }

// A line of text, level with the controls beside it.
void toolbar_text(const ImVec4& colour, const std::string& words, const char* help = nullptr);

// For things that only need telling apart: blocks, waves. Safe for colour-blind eyes.
ImU32 category_colour(int index, float opacity = 1);

const gpu::KernelResources& force_kernel(const Session& session);

// Pins the running setting as A.
void pin_button(Desk& desk);

// Shows the command, and copies it when its button is pressed.
void copyable(Desk& desk, const char* button, const std::string& command);

// A table with a heading, whose rows scroll within `height`. If it returns true, fill the cells and
// call ImGui::EndTable().
struct TableColumn {
  const char* title;
  float width;  // in font heights; zero takes what is left
};
bool begin_table(const char* id, std::span<const TableColumn> columns, float height = 0);

// Five cells: registers, spills, stack, blocks per SM and occupancy.
void resource_cells(const gpu::KernelResources& kernel);

}  // namespace spillway::app
