#include "app/panels/lab/warp_pictures.hpp"

#include <bit>
#include <cmath>
#include <cstdlib>

#include "app/panels/lab/lab.hpp"
#include "app/session/access_layout.hpp"
#include "app/session/heat.hpp"

namespace spillway::app {
namespace {

constexpr ImU32 kActiveLane = IM_COL32(86, 180, 233, 255);
constexpr ImU32 kWaitingLane = IM_COL32(213, 94, 0, 255);
constexpr ImU32 kUnusedCell = IM_COL32(52, 57, 69, 255);
constexpr ImU32 kUsedBytes = IM_COL32(0, 125, 190, 255);
constexpr float kSmallFont = 0.73F;     // of the usual size
constexpr float kPictureHeight = 6.6F;  // in font heights

std::string counted(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// "lane 3", "lanes 4-7", "lanes 1, 9", or "12 lanes"
std::string lanes_text(std::uint32_t lanes) {
  const int count = std::popcount(lanes);
  const int first = std::countr_zero(lanes);
  const int last = gpu::kWarpSize - 1 - std::countl_zero(lanes);
  if (count == 1) return fmt::format("lane {}", first);
  if (count == last - first + 1) return fmt::format("lanes {}-{}", first, last);
  return count == 2 ? fmt::format("lanes {}, {}", first, last) : counted(count, "lane");
}

// Boxes that each belong to some lanes. A box is outlined if one of its lanes is pointed at.
class LaneBoxes {
 public:
  explicit LaneBoxes(std::uint32_t pointed) : pointed_(pointed) {}

  static void label(ImVec2 from, ImVec2 to, ImU32 ink, const std::string& words) {
    const float size = em(kSmallFont);
    const ImVec2 extent = ImGui::GetFont()->CalcTextSizeA(size, FLT_MAX, 0, words.c_str());
    ImGui::GetWindowDrawList()->AddText(
        ImGui::GetFont(), size,
        {std::round((from.x + to.x - extent.x) / 2), std::round((from.y + to.y - extent.y) / 2)},
        ink, words.c_str());
  }

  // Returns whether the pointer is over it.
  bool finish(ImVec2 from, ImVec2 to, std::uint32_t lanes) {
    if ((lanes & pointed_) != 0)
      ImGui::GetWindowDrawList()->AddRect(from, to, IM_COL32_WHITE, 0, 0, em(0.12F));
    const bool is_hovered = ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(from, to);
    if (is_hovered) hovered_ = lanes;
    return is_hovered;
  }

  [[nodiscard]] std::uint32_t hovered() const { return hovered_; }

 private:
  std::uint32_t pointed_;
  std::uint32_t hovered_ = 0;
};

float column_pitch(int columns) {
  return std::floor(ImGui::GetContentRegionAvail().x / static_cast<float>(columns));
}

void say_transactions(const std::string& words, MetricName metric) {
  text(colour_of(Origin::kCounted), words, metric_of(metric).explanation);
}

void draw_sectors(const vgpu::TracedAccess& access, LaneBoxes& boxes) {
  constexpr int kInARow = 8;
  const std::vector<UsedSector> sectors = sectors_of(access);
  int used_bytes = 0;
  for (const UsedSector& sector : sectors) used_bytes += std::popcount(sector.bytes);
  say_transactions(
      fmt::format("It moves {}{}. The lanes use {} of the {} bytes (blue).",
                  counted(sectors.size(), "sector"), access.is_on_host ? " by PCIe" : "",
                  used_bytes, sectors.size() * kBytesInASector),
      MetricName::kSectors);

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 pitch = {column_pitch(kInARow), em((kPictureHeight - 1) / 4)};
  const ImVec2 size = {pitch.x - em(0.2F), pitch.y - em(0.2F)};
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  for (int k = 0; k < std::ssize(sectors); ++k) {
    const UsedSector& sector = sectors[k];
    const auto [row, column] = std::div(k, kInARow);
    const ImVec2 from = {corner.x + static_cast<float>(column) * pitch.x,
                         corner.y + static_cast<float>(row) * pitch.y};
    const ImVec2 to = {from.x + size.x, from.y + size.y};
    const auto left_of = [&](int byte) {
      return std::round(from.x + size.x * static_cast<float>(byte) / kBytesInASector);
    };
    canvas->AddRectFilled(from, to, kUnusedCell);
    for (int byte = 0; byte < kBytesInASector; ++byte) {
      if (has_lane(sector.bytes, byte))
        canvas->AddRectFilled({left_of(byte), from.y}, {left_of(byte + 1), to.y}, kUsedBytes);
    }
    LaneBoxes::label(from, to, IM_COL32_WHITE, lanes_text(sector.lanes));
    if (!boxes.finish(from, to, sector.lanes)) continue;
    const auto first =
        static_cast<std::int64_t>(sector.number * kBytesInASector - access.array_begin);
    ImGui::SetTooltip("%s", fmt::format("Bytes {} to {} of {}. The warp uses {} of them.",
                                        grouped(first), grouped(first + kBytesInASector - 1),
                                        access.array, std::popcount(sector.bytes))
                                .c_str());
  }
  const auto rows = static_cast<float>(divide_up(std::ssize(sectors), kInARow));
  const float below = corner.y + rows * pitch.y;
  LaneBoxes::label(
      {corner.x, below}, {corner.x + kInARow * pitch.x, below + em(1)},
      ImGui::GetColorU32(kQuietColour),
      "Each box is a sector: 32 bytes of global memory, which are always moved together.");
  ImGui::Dummy({0, em(kPictureHeight)});
}

// A wide access is split into groups of lanes, and each group takes a wavefront of its own.
unsigned most_wavefronts_without_conflict(const vgpu::TracedAccess& access) {
  return std::max(access.bytes / kBytesInAWord, 1U);
}

std::string about_banks(const vgpu::TracedAccess& access) {
  if (access.is_atomic) return "Atomics are not counted in wavefronts.";
  const std::string wavefronts = counted(access.transactions, "wavefront");
  const unsigned normal = most_wavefronts_without_conflict(access);
  if (access.transactions > normal)
    return fmt::format("It takes {}, because of a bank conflict.", wavefronts);
  if (access.transactions == 1) return "It takes 1 wavefront: there is no bank conflict.";
  return fmt::format("It takes {}. With {} bytes a lane, up to {} are normal.", wavefronts,
                     access.bytes, normal);
}

void draw_banks(const vgpu::TracedAccess& access, LaneBoxes& boxes) {
  const UsedBanks banks = banks_of(access);
  std::size_t words = 0;
  std::size_t tallest = 0;
  for (const std::vector<UsedWord>& bank : banks) {
    words += bank.size();
    tallest = std::max(tallest, bank.size());
  }
  const bool has_conflict = access.transactions > most_wavefronts_without_conflict(access);
  const std::size_t fewest = divide_up(static_cast<std::int64_t>(words), kBankCount);
  say_transactions(about_banks(access), MetricName::kWavefronts);

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float floor = corner.y + em(kPictureHeight - 2);
  const ImVec2 pitch = {column_pitch(kBankCount),
                        (floor - corner.y) / static_cast<float>(std::max<std::size_t>(tallest, 4))};
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  for (int bank = 0; bank < kBankCount; ++bank) {
    const float left = corner.x + static_cast<float>(bank) * pitch.x;
    const float right = left + pitch.x - 1;
    canvas->AddRectFilled({left, corner.y}, {right, floor}, kUnusedCell);
    LaneBoxes::label({left, floor}, {right, floor + em(1)}, ImGui::GetColorU32(kQuietColour),
                     std::to_string(bank));
    for (std::size_t level = 0; level < banks.at(bank).size(); ++level) {
      const UsedWord& word = banks.at(bank)[level];
      const ImVec2 from = {left, floor - static_cast<float>(level + 1) * pitch.y + 1};
      const ImVec2 to = {right, from.y + pitch.y - 1};
      canvas->AddRectFilled(from, to, has_conflict && level >= fewest ? kWaitingLane : kUsedBytes);
      if (boxes.finish(from, to, word.lanes))
        ImGui::SetTooltip("%s", fmt::format("Word {} of shared memory is in bank {}. Used by: {}.",
                                            word.number, bank, lanes_text(word.lanes))
                                    .c_str());
    }
  }
  LaneBoxes::label({corner.x, floor + em(1)}, {corner.x + kBankCount * pitch.x, floor + em(2)},
                   ImGui::GetColorU32(kQuietColour),
                   "Each column is a bank. Each box is a word of 4 bytes that some lanes use.");
  ImGui::Dummy({0, em(kPictureHeight)});
}

std::string access_heading(const vgpu::TracedAccess& access, bool is_on_this_line) {
  const char* verb = access.is_store ? "store" : "load";
  const char* preposition = access.is_store ? "to" : "from";
  if (access.is_atomic) {
    verb = "atomic";
    preposition = "in";
  }
  return fmt::format("{} {}: {} bytes a lane, {} {}", is_on_this_line ? "This line's" : "The last",
                     verb, access.bytes, preposition, access.array);
}

}  // namespace

std::uint32_t draw_lanes(Widgets& ui, const WarpWalk& walk, std::uint32_t pointed) {
  const std::uint32_t active = walk.step().lanes;
  const std::uint32_t waiting = walk.unfinished_lanes() & ~active;
  const std::uint32_t finished = walk.existing_lanes() & ~walk.unfinished_lanes();
  text("The warp's 32 lanes, one for each thread",
       "All the active lanes run the same instruction together. Hover over a lane to see what it "
       "loads.");
  LaneBoxes boxes(pointed);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float pitch = column_pitch(gpu::kWarpSize);
  for (int lane = 0; lane < gpu::kWarpSize; ++lane) {
    const ImVec2 from = {corner.x + static_cast<float>(lane) * pitch, corner.y};
    const ImVec2 to = {from.x + pitch - 1, from.y + em(1.4F)};
    ImU32 fill = has_lane(waiting, lane) ? kWaitingLane : kUnusedCell;
    if (has_lane(active, lane)) fill = kActiveLane;
    if (has_lane(walk.existing_lanes(), lane))
      ImGui::GetWindowDrawList()->AddRectFilled(from, to, fill);
    LaneBoxes::label(from, to,
                     fill == kUnusedCell ? ImGui::GetColorU32(kQuietColour) : IM_COL32_BLACK,
                     std::to_string(lane));
    boxes.finish(from, to, 1U << static_cast<unsigned>(lane));
  }
  ImGui::Dummy({0, em(1.4F)});
  colour_key(kActiveLane, true, fmt::format("{} active", std::popcount(active)),
             "These threads run this line.");
  beside();
  colour_key(kWaitingLane, true, fmt::format("{} waiting", std::popcount(waiting)),
             "These threads took another branch, or have left a loop. They do nothing until the "
             "others have caught up. This is called divergence.");
  beside();
  colour_key(kUnusedCell, true, fmt::format("{} finished", std::popcount(finished)),
             "These threads have returned from the kernel.");
  if (const int absent = std::popcount(~walk.existing_lanes()); absent > 0) {
    beside();
    text(kQuietColour, fmt::format("{} with no thread", absent),
         "The block size is not a multiple of 32, so the block's last warp is not full.");
  }
  ui.note_fact("active_lanes", static_cast<double>(std::popcount(active)));
  return boxes.hovered();
}

std::uint32_t draw_access(Widgets& ui, const WarpWalk& walk, std::uint32_t pointed) {
  const vgpu::TracedAccess* access = walk.latest_access();
  if (access == nullptr) {
    text(kQuietColour, "The warp has not used memory yet.");
    ImGui::Dummy({0, em(kPictureHeight)});
    ImGui::NewLine();
    return 0;
  }
  const bool is_on_this_line = walk.access() != nullptr;
  const bool is_shared = access->space == vgpu::Space::kShared;
  const std::string heading = access_heading(*access, is_on_this_line);
  text(is_on_this_line ? kPlainColour : kQuietColour, heading, heading.c_str());
  LaneBoxes boxes(pointed);
  (is_shared ? draw_banks : draw_sectors)(*access, boxes);
  ui.note_fact("array", access->array);
  ui.note_fact(is_shared ? "wavefronts" : "sectors", static_cast<double>(access->transactions));
  return boxes.hovered();
}

}  // namespace spillway::app
