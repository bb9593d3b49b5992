// The virtual GPU's counters, on the lines of the kernels' source.
#include "app/panels/lab/lab.hpp"
#include "app/panels/lab/source_lines.hpp"
#include "app/session/heat.hpp"
#include "base/text.hpp"

namespace spillway::app {
namespace {

constexpr const char* kWholeStep = "the whole step";

std::string count_text(std::uint64_t count) { return grouped(static_cast<std::int64_t>(count)); }

double share_of(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

// The hottest line has a `heat` of one.
ImU32 heat_shade(double heat) {
  if (heat <= 0) return 0;
  return ImGui::GetColorU32({0.85F, 0.33F, 0.05F, static_cast<float>(0.08 + 0.72 * heat)});
}

std::string describe_line(const vgpu::Counters& line) {
  std::string words =
      fmt::format("{} warp instructions, with {:.1f} active lanes on average.",
                  count_text(line.warp_instructions), lanes_per_instruction(line).value_or(0));
  const auto add = [&](std::uint64_t requests, const char* what, std::uint64_t transactions,
                       const char* unit) {
    if (requests > 0)
      words += fmt::format("\n{} {} need {} {}.", count_text(requests), what,
                           count_text(transactions), unit);
  };
  add(line.global_load_requests, "global loads", line.global_load_sectors, "sectors");
  add(line.global_store_requests, "global stores", line.global_store_sectors, "sectors");
  add(line.shared_requests, "shared accesses", line.shared_wavefronts, "wavefronts");
  if (line.bus_bytes > 0)
    words += fmt::format("\n{} bytes cross the bus.", count_text(line.bus_bytes));
  return words;
}

class HeatMapTab final : public Tab {
 public:
  void draw(Desk& desk) override {
    const LiveCounts& counts = desk.counts;
    desk.requests.counts = true;
    choose(desk);
    beside();
    if (!counts.is_current() || desk.session.compiling()) {
      toolbar_text(kQuietColour, "The virtual GPU is running one step...");
      desk.requests.more_frames = true;
      return;
    }
    if (const Status& failure =
            counts.result() ? counts.result()->now.sample.failure : counts.failure()) {
      ImGui::NewLine();
      say_why_not_counted(*failure);
      return;
    }
    follow(counts.result(), desk.session.plans_adopted());
    say_total(desk);
    wrapped(kQuietColour, metric().explanation);
    say_if_coarser(result_->size);
    if (heat_.hottest_lines.empty()) {
      ImGui::Spacing();
      text(metric().why_none);
      return;
    }
    ImGui::BeginChild("hottest", {em(15), 0});
    list_hottest(desk.ui);
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginChild("file");
    draw_file(desk.ui);
    ImGui::EndChild();
  }

 private:
  [[nodiscard]] const Metric& metric() const { return all_metrics()[metric_]; }

  // Empty for the whole step.
  [[nodiscard]] std::string kernel_in(const gpu::Plan& plan) const {
    if (kernel_ == kWholeStep) return {};
    const std::vector<gpu::Launch> launches = plan.launches();
    const bool exists =
        std::ranges::find(launches, kernel_, &gpu::Launch::kernel) != launches.end();
    return exists ? kernel_ : plan.force_launch().kernel;
  }

  void choose(Desk& desk) {
    const std::string kernel = kernel_in(desk.session.plan());
    if (const auto picked =
            choose_launch(desk, kernel.empty() ? kWholeStep : kernel, {kWholeStep})) {
      kernel_ = *picked;
      result_.reset();
    }
    beside();
    std::vector<std::string> names;
    std::vector<const char*> help;
    for (const Metric& one : all_metrics()) {
      names.emplace_back(one.name);
      help.push_back(one.explanation);
    }
    if (const auto picked = desk.ui.narrow(11).choice("Counter", "What the colours show.",
                                                      names[metric_], names, help)) {
      metric_ = *picked;
      result_.reset();
    }
  }

  // A later step with the same settings leaves the file and the scroll bar where they are.
  void follow(const std::shared_ptr<const LiveCounts::Result>& result, int plans) {
    if (result == result_) return;
    const bool is_new_subject = std::exchange(plans_, plans) != plans || !result_;
    result_ = result;
    heat_ = heat_of(result->now.sample, kernel_in(result->now.sample.plan), metric());
    total_before_.reset();
    if (const auto& before = result->before) {
      // A kernel that had another name, or did not exist, has nothing to be compared with.
      const gpu::Plan& plan = result->now.sample.plan;
      const gpu::Plan& old_plan = before->sample.plan;
      const bool is_force_kernel = kernel_in(plan) == plan.force_launch().kernel &&
                                   plan.rung().is_one_block() == old_plan.rung().is_one_block();
      const vgpu::Counters total =
          heat_of(before->sample,
                  is_force_kernel ? old_plan.force_launch().kernel : kernel_in(plan), metric())
              .total;
      if (total.warp_instructions > 0) total_before_ = metric().count(total);
    }
    if ((is_new_subject || selected_.file.empty()) && !heat_.hottest_lines.empty())
      select_in(heat_.files.front().place);
  }

  void select(const vgpu::SourceLine& place) {
    selected_ = place;
    scroll_to_ = place.line - 1;
  }

  void select_in(const vgpu::SourceLine& file) {
    const auto hottest = std::ranges::find(heat_.hottest_lines, file.file,
                                           [](const Heat::Place& one) { return one.place.file; });
    select(hottest != heat_.hottest_lines.end() ? hottest->place : file);
  }

  void say_total(Desk& desk) const {
    const std::uint64_t total = metric().count(heat_.total);
    std::string words = fmt::format("{} in one step", count_text(total));
    if (total_before_)
      words += fmt::format("; {} before your last change", count_text(*total_before_));
    toolbar_text(colour_of(Origin::kCounted), words,
                 "The virtual GPU counts a step of the water every few seconds. Counts are not "
                 "times: only a card can tell which setting is faster.");
    desk.ui.note_fact("total", static_cast<double>(total));
    desk.ui.note_fact("counter", metric().name);
  }

  void list_hottest(Widgets& ui) {
    constexpr std::size_t kMostListed = 40;
    const std::uint64_t total = metric().count(heat_.total);
    toolbar_text(kPlainColour, "The hottest lines. Click one.");
    ImGui::BeginChild("lines");
    for (std::size_t k = 0; k < std::min(heat_.hottest_lines.size(), kMostListed); ++k) {
      const auto& [place, count] = heat_.hottest_lines[k];
      const ImVec2 corner = ImGui::GetCursorScreenPos();
      const double heat = share_of(count, heat_.hottest_lines.front().count);
      ImGui::GetWindowDrawList()->AddRectFilled(
          corner,
          {corner.x + static_cast<float>(heat) * ImGui::GetContentRegionAvail().x,
           corner.y + em(1)},
          heat_shade(heat));
      const std::string label =
          fmt::format("{}{}", place == selected_ ? "> " : "", short_name(place));
      if (ImGui::Selectable(label.c_str())) select(place);
      if (ImGui::IsItemVisible()) ui.note_control(fmt::format("Hot line {}", k + 1));
      const std::string share = fmt::format("{:.1f}%", 100 * share_of(count, total));
      ImGui::SameLine(ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(share.c_str()).x);
      text(share);
    }
    ImGui::EndChild();
    ui.note_fact("hottest", short_name(heat_.hottest_lines.front().place));
    ui.note_fact("selected", short_name(selected_));
  }

  void choose_file(Widgets& ui) {
    const std::uint64_t total = metric().count(heat_.total);
    std::vector<std::string> names;
    std::string shown = short_name(selected_.file);
    for (const auto& [place, count] : heat_.files) {
      names.push_back(
          fmt::format("{}, {:.0f}%", short_name(place.file), 100 * share_of(count, total)));
      if (place.file == selected_.file) shown = names.back();
    }
    if (const auto picked = ui.narrow(14).choice(
            "File", "The files that this code comes from, with their shares.", shown, names)) {
      select_in(heat_.files[*picked].place);
    }
    beside();
    toolbar_text(kQuietColour, "More orange means a larger count. Hover over a line.",
                 "A line has only its own counts, and those of small helpers such as load() and "
                 "dot(). Any other function that it calls has its counts on its own lines.");
  }

  void draw_file(Widgets& ui) {
    choose_file(ui);
    {
      const CodeFont font;
      text(kQuietColour, fmt::format("{:>4}{:>11}  {}", "line", "count", metric().ratio_name));
    }
    const auto lines = kernel_lines(result_->now.sample.plan.chosen, selected_.file);
    scrolling_lines("source", lines.size(), scroll_to_,
                    [&](int k) { draw_line({selected_.file, k + 1}, lines[k]); });
  }

  void draw_line(const vgpu::SourceLine& place, std::string_view source) {
    const auto found = heat_.lines.find(place);
    const bool has_run = found != heat_.lines.end();
    const std::uint64_t count = has_run ? metric().count(found->second) : 0;
    if (begin_line(0)) selected_ = place;
    if (has_run && is_line_hovered()) ImGui::SetTooltip("%s", describe_line(found->second).c_str());
    const bool is_selected = place == selected_;
    text(is_selected ? kPlainColour : kQuietColour,
         fmt::format("{}{:>3}", is_selected ? '>' : ' ', place.line));
    ImGui::SameLine(0, 0);
    text(colour_of(Origin::kCounted), count > 0
                                          ? fmt::format("{:>11}{:>6.1f}", count_text(count),
                                                        metric().ratio(found->second).value_or(0))
                                          : fmt::format("{:17}", ""));
    ImGui::SameLine();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled(
        corner,
        {ImGui::GetWindowPos().x + ImGui::GetWindowWidth(), corner.y + ImGui::GetTextLineHeight()},
        heat_shade(share_of(count, heat_.hottest_lines.front().count)));
    text(has_run ? kPlainColour : kQuietColour, std::string(source));
  }

  std::string kernel_;  // one that the plan does not have stands for the force kernel
  std::size_t metric_ = 0;

  std::shared_ptr<const LiveCounts::Result> result_;  // that `heat_` was made from
  int plans_ = 0;
  Heat heat_;
  std::optional<std::uint64_t> total_before_;
  vgpu::SourceLine selected_;
  std::optional<int> scroll_to_;
};

}  // namespace

std::unique_ptr<Tab> heat_map_tab() { return std::make_unique<HeatMapTab>(); }

}  // namespace spillway::app
