// Source, PTX and SASS side by side. A click on any line selects its source line in all three.
#pragma once

#include "app/panels/widgets.hpp"
#include "device/inspect/listing_diff.hpp"

namespace spillway::app {

class CodeView {
 public:
  // Call when the listing is another. The selection stays, if its line still exists.
  void adopt(const gpu::Listing& listing);
  void select(const gpu::Listing& listing, gpu::SourcePlace place);
  // Selects the source of the next instruction that touches local memory.
  void next_local_access(const gpu::Listing& listing);

  void draw(Widgets& ui, const gpu::Listing& listing, float height);
  static void draw_diff(const gpu::Listing& a, const gpu::Listing& b, const gpu::ListingDiff& diff,
                        float height);

 private:
  void draw_source(Widgets& ui, const gpu::Listing& listing);
  void draw_code(const gpu::Listing& listing, const std::vector<gpu::CodeLine>& lines,
                 std::optional<int>& scroll_to);

  gpu::SourcePlace selected_;
  std::string selected_file_;
  int file_ = 0;
  int last_local_ = -1;
  // Lines to bring into view.
  std::optional<int> source_target_;
  std::optional<int> ptx_target_;
  std::optional<int> sass_target_;
};

}  // namespace spillway::app
