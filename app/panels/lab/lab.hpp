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

// A square of that colour, and what it stands for.
void colour_key(ImU32 colour, bool filled, const std::string& words, const char* help = nullptr);

// For the tabs that use the virtual GPU. The first draws nothing for an exact copy.
void say_if_coarser(const CopySize& size);
void say_why_not_counted(const Failure& failure);
// Offers `names`, and then the kernels of a step. Returns a name when it is picked.
std::optional<std::string> choose_launch(Desk& desk, const std::string& shown,
                                         std::vector<std::string> names = {});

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
