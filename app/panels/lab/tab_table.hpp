// The table of the lab's tabs.
#pragma once

#include <memory>

// One row for each tab, from left to right: the function in the tab's own file that makes it, its
// title, and the question that it answers. The title also names the tab for --tab.
// The table is a macro so that the one row both declares the function and adds it to the lab.
#define SPILLWAY_TABS(ROW)                                                                     \
  ROW(occupancy_tab, "Occupancy", "How many blocks fit on an SM, and do more of them help?")   \
  ROW(heat_map_tab, "Heat map", "Which lines do the most work?")                               \
  ROW(warp_tab, "Warp", "What do the 32 threads of one warp do, line by line?")                \
  ROW(timeline_tab, "Timeline", "Where and when did each block really run?")                   \
  ROW(sweep_map_tab, "Sweep map", "Which block size and register cap are fastest?")            \
  ROW(code_tab, "Code", "What did the compiler make of each line?")                            \
  ROW(caps_tab, "Caps", "Which limit on registers won, here and on other cards?")              \
  ROW(edit_tab, "Edit", "Change a kernel while the water runs.")                               \
  ROW(own_kernel_tab, "Your kernel", "What does your own CUDA file need, and will it launch?") \
  ROW(faults_tab, "Faults", "What do the classic mistakes look like?")

namespace spillway::app {

struct Desk;

// Only the visible tab is drawn, so a hidden tab starts no work.
class Tab {
 public:
  virtual ~Tab() = default;
  virtual void draw(Desk& desk) = 0;
};

#define SPILLWAY_DECLARE_TAB(function, title, question) std::unique_ptr<Tab> function();
SPILLWAY_TABS(SPILLWAY_DECLARE_TAB)
#undef SPILLWAY_DECLARE_TAB

}  // namespace spillway::app
