#include "app/panels/lab/sm_picture.hpp"

#include <array>

#include "app/panels/lab/lab.hpp"

namespace spillway::app {
namespace {

constexpr ImU32 kWasteColour = IM_COL32(240, 228, 66, 255);
constexpr ImU32 kFreeColour = IM_COL32(48, 53, 64, 255);
constexpr ImU32 kGapColour = IM_COL32(28, 32, 38, 255);

struct Resource {
  const char* title;
  const char* unit;
  std::int64_t used;      // by one block
  std::int64_t allotted;  // to one block
  std::int64_t usable;
  std::int64_t capacity;
  std::int64_t ticks;  // equal parts that the bar is divided into
  const char* help;
};

void draw_bar(const Resource& resource, int blocks, bool show_next) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = {ImGui::GetContentRegionAvail().x - em(2), em(1.5F)};
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  const auto at = [&](std::int64_t amount, float down) {
    const float share = static_cast<float>(amount) / static_cast<float>(resource.capacity);
    return ImVec2(corner.x + std::min(share * size.x, size.x + em(1.8F)), corner.y + down * size.y);
  };

  canvas->AddRectFilled(at(0, 0), at(resource.capacity, 1), kFreeColour);
  canvas->AddRectFilled(at(resource.usable, 0), at(resource.capacity, 1), kWasteColour);
  for (int block = 0; block < blocks; ++block) {
    const std::int64_t start = block * resource.allotted;
    canvas->AddRectFilled(at(start, 0), at(start + resource.allotted, 1), kWasteColour);
    canvas->AddRectFilled(at(start, 0), at(start + resource.used, 1), category_colour(block));
  }
  for (std::int64_t tick = 1; tick < resource.ticks; ++tick) {
    const std::int64_t amount = tick * resource.capacity / resource.ticks;
    canvas->AddLine(at(amount, 0), at(amount, 1), kGapColour);
  }
  if (show_next && (blocks + 1) * resource.allotted > resource.usable) {
    canvas->AddRect(at(blocks * resource.allotted, 0), at((blocks + 1) * resource.allotted, 1),
                    ImGui::ColorConvertFloat4ToU32(kAlarmColour), 0, 0, em(0.17F));
  }
  ImGui::Dummy(size);
  tooltip(resource.help);
}

}  // namespace

void draw_sm(const gpu::Card& card, const gpu::Demand& demand, int placed) {
  const gpu::Allotment block = gpu::allotment_of(card, demand);
  const int fitting = gpu::calculate_occupancy(card, demand).blocks_per_sm;
  const int blocks = std::min(placed, fitting);
  const int block_slots = gpu::calculate_occupancy(card, {1}).blocks_per_sm;
  const std::array<Resource, 4> resources = {{
      {"Warp slots", "lanes", demand.threads, block.warps * gpu::kWarpSize, card.threads_per_sm,
       card.threads_per_sm, card.threads_per_sm / gpu::kWarpSize,
       "Each cell holds one warp of 32 lanes. A block takes whole warps."},
      {"Register file", "registers", std::int64_t{demand.threads} * demand.registers,
       block.registers, block.usable_registers, card.registers_per_sm, 1,
       "Registers are handed out in units, so a block gets a few more than it uses. The file is "
       "also "
       "in parts that a warp cannot span; what is left in each part is drawn at the right end."},
      {"Shared memory", "bytes", demand.shared_bytes, block.shared_bytes, card.shared_bytes_per_sm,
       card.shared_bytes_per_sm, 1,
       "A block's share is rounded up, and since Ampere the system takes 1 KiB more for each "
       "block."},
      {"Block slots", "blocks", 1, 1, block_slots, block_slots, block_slots,
       "However small blocks are, an SM keeps track of only so many."},
  }};

  if (!ImGui::BeginTable("sm", 3)) return;
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(6.5F));
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(19));
  for (const Resource& resource : resources) {
    ImGui::TableNextColumn();
    toolbar_text(kPlainColour, resource.title, resource.help);
    ImGui::TableNextColumn();
    draw_bar(resource, blocks, placed > fitting);
    const std::int64_t lost =
        blocks * (resource.allotted - resource.used) + resource.capacity - resource.usable;
    cell(colour_of(Origin::kCalculated),
         fmt::format("{} of {} {}{}", grouped(blocks * resource.used), grouped(resource.capacity),
                     resource.unit, lost > 0 ? fmt::format(", {} lost", grouped(lost)) : ""));
  }
  ImGui::EndTable();

  ImGui::SetCursorPosX(em(7.8F));
  colour_key(category_colour(0), true, "one block; the colours repeat");
  beside();
  colour_key(kWasteColour, true, "lost to rounding, or reserved");
  beside();
  colour_key(ImGui::ColorConvertFloat4ToU32(kAlarmColour), false,
             "the next block, where it does not fit");
}

}  // namespace spillway::app
