// A recorded launch: every SM, the whole card, and one SM block by block.
#include <implot.h>

#include "app/panels/lab/lab.hpp"
#include "sim/gpu/step_sample.hpp"

namespace spillway::app {
namespace {

struct Bar {
  double start;
  double end;
  int row;
  int wave;
};

// There can be a million blocks, so each SM gets one bar for each of its waves. Later ones lie on
// top.
std::vector<Bar> bars_by_wave(const gpu::Timeline& timeline) {
  std::map<std::pair<int, int>, Bar> bars;
  for (const gpu::BlockRun& block : timeline.blocks) {
    Bar& bar =
        bars.try_emplace({block.wave, block.sm}, Bar{block.start, block.end, block.sm, block.wave})
            .first->second;
    bar.start = std::min(bar.start, block.start);
    bar.end = std::max(bar.end, block.end);
  }
  std::vector<Bar> list;
  list.reserve(bars.size());
  for (const auto& [key, bar] : bars) list.push_back(bar);
  return list;
}

// Each block takes the first row that is free.
std::vector<Bar> bars_of_sm(const gpu::Timeline& timeline, int sm) {
  std::vector<Bar> bars;
  for (const gpu::BlockRun& block : timeline.blocks) {
    if (block.sm == sm) bars.push_back({block.start, block.end, 0, block.wave});
  }
  std::ranges::sort(bars, {}, &Bar::start);
  std::vector<double> free_from;
  for (Bar& bar : bars) {
    auto row = std::ranges::find_if(free_from, [&](double time) { return time <= bar.start; });
    if (row == free_from.end()) row = free_from.insert(row, 0);
    *row = bar.end;
    bar.row = static_cast<int>(row - free_from.begin());
  }
  return bars;
}

void draw_bars(const std::vector<Bar>& bars, float gap) {
  ImPlot::PushPlotClipRect();
  for (const Bar& bar : bars) {
    const ImVec2 from = ImPlot::PlotToPixels(bar.start, bar.row + 1);
    const ImVec2 to = ImPlot::PlotToPixels(bar.end, bar.row);
    ImPlot::GetPlotDrawList()->AddRectFilled({from.x, from.y + gap},
                                             {std::max(to.x - gap, from.x + 1), to.y},
                                             category_colour(bar.wave));
  }
  ImPlot::PopPlotClipRect();
}

// What is drawn of one launch. Another thread makes it, so that no frame has to.
struct Recording {
  gpu::Timeline timeline;
  std::vector<Bar> waves;
  std::vector<double> running;
};

struct Recordings {
  std::vector<Recording> launches;
  CopySize size = {};
};

Recordings record_launches(gpu::GpuControl& solver) {
  Recordings recordings;
  for (gpu::Timeline& timeline : solver.record_timelines()) {
    recordings.launches.push_back({{}, bars_by_wave(timeline), timeline.blocks_running(400)});
    recordings.launches.back().timeline = std::move(timeline);
  }
  return recordings;
}

Recordings record_on_copy(const Settings& settings, const Model& model, const State& state,
                          const std::stop_token& stop) {
  const SmallCopy copy = small_copy(model, state, settings.neighbors, kWorkOfOneStep);
  Recordings recordings =
      record_launches(*gpu::make_background_solver(copy.model, copy.state, settings, stop));
  recordings.size = copy.size;
  return recordings;
}

class TimelineTab final : public Tab {
 public:
  void draw(Desk& desk) override {
    Session& session = desk.session;
    if (desk.ui.button("Record",
                       "Compiles the kernels with a timer, and takes a step in which each warp "
                       "notes its SM, its start and its end. It needs no profiler.",
                       !is_recording() && !session.stoppage())) {
      wanted_ = true;
    }
    // A window that is opened at this tab makes a recording at once.
    if (desk.asked_tab) wanted_ = true;
    if (wanted_ && !session.opening() &&
        gpu::is_ready(gpu::request_program(session.plan().variant_with_timers())))
      record(session);
    if (is_on_copy_ && !on_copy_.running()) collect_from_copy(session);
    beside();
    if (is_recording()) {
      toolbar_text(kQuietColour, "Compiling and recording...");
      desk.requests.more_frames = true;
    } else if (const Status& failure = on_copy_.failure()) {
      ImGui::NewLine();
      say_why_not_counted(*failure);
    } else if (recordings_.empty()) {
      toolbar_text(kQuietColour, "Make a guess first, then press Record.");
      say_prediction(session);
    } else {
      show(desk);
    }
  }

 private:
  [[nodiscard]] bool is_recording() const { return wanted_ || job_.pending() || is_on_copy_; }

  void record(Session& session) {
    wanted_ = false;
    if (!session.on_gpu()) {
      plan_ = session.plans_adopted();
      is_on_copy_ = true;
      const Settings settings = settings_for_copy(session.plan(), session.card(), Checks::kOff);
      on_copy_.start(session, std::bind_front(record_on_copy, settings));
      return;
    }
    job_ = session.post([this, &session](Solver& solver) {
      const auto recordings =
          std::make_shared<Recordings>(record_launches(gpu::control_of(solver)));
      return [this, &session, recordings] {
        plan_ = session.plans_adopted();
        adopt(session, std::move(*recordings));
      };
    });
  }

  void collect_from_copy(const Session& session) {
    is_on_copy_ = false;
    if (const auto recordings = on_copy_.value()) adopt(session, std::move(*recordings));
  }

  void adopt(const Session& session, Recordings recordings) {
    recordings_ = std::move(recordings.launches);
    size_ = recordings.size;
    const auto names = kernel_names();
    select(std::ranges::find(names, session.plan().force_launch().kernel) - names.begin());
  }

  [[nodiscard]] std::vector<std::string> kernel_names() const {
    std::vector<std::string> names;
    names.reserve(recordings_.size());
    for (const Recording& recording : recordings_)
      names.push_back(recording.timeline.kernel.launch.kernel);
    return names;
  }

  void select(std::size_t kernel) {
    kernel_ = std::min(kernel, recordings_.size() - 1);
    const gpu::Timeline& timeline = recordings_[kernel_].timeline;
    sm_ = timeline.blocks.front().sm;
    sm_bars_ = bars_of_sm(timeline, sm_);
    reset_zoom_ = true;
  }

  static void say_prediction(const Session& session) {
    const gpu::KernelResources& kernel = session.force_kernel();
    wrapped(
        colour_of(Origin::kCalculated),
        fmt::format("{} has {} block{}. The {} holds {} at once, {} on each of {} SMs. That makes "
                    "{:.2f} waves, and {} SMs get no block at all.",
                    kernel.launch.kernel, grouped(kernel.launch.blocks),
                    kernel.launch.blocks == 1 ? "" : "s", session.card().name,
                    grouped(std::int64_t{kernel.occupancy.blocks_per_sm} * session.card().sm_count),
                    kernel.occupancy.blocks_per_sm, session.card().sm_count, kernel.waves,
                    session.card().sm_count - kernel.sms_used));
  }

  void show(Desk& desk) {
    const std::vector<std::string> names = kernel_names();
    if (const auto picked = desk.ui.narrow(13).choice("Kernel", "One launch of the recorded step.",
                                                      names[kernel_], names)) {
      select(*picked);
    }
    beside();
    const bool stale = plan_ != desk.session.plans_adopted();
    toolbar_text(stale ? kAlarmColour : kQuietColour,
                 stale ? "The settings have changed since this was recorded."
                       : "A colour is a wave. Scroll to zoom, drag to pan, click a row to see that "
                         "SM's blocks.");
    const Recording& recording = recordings_[kernel_];
    if (size_.is_coarser()) say_prediction(desk.session);
    say_if_coarser(size_);
    say_figures(desk, recording.timeline);
    plot(recording);
  }

  static void say_figures(Desk& desk, const gpu::Timeline& t) {
    const ImVec4 measured = colour_of(t.is_virtual ? Origin::kCounted : Origin::kMeasured);
    const std::string length =
        t.is_virtual
            ? fmt::format("{} instructions long", grouped(std::llround(t.duration)))
            : fmt::format("{:.1f} \u00b5s, of which {:.1f} are the tail", t.duration, t.tail);
    text(
        measured,
        fmt::format("{} block{} in {} wave{}, {}. {} of {} SMs stayed idle.",
                    grouped(std::ssize(t.blocks)), t.blocks.size() == 1 ? "" : "s", t.waves,
                    t.waves == 1 ? "" : "s", length, t.sm_count - t.sms_used, t.sm_count),
        "A wave is as many blocks as fit on the card at once. The tail starts with the last block: "
        "from then on, a place that empties stays empty.");
    desk.ui.note_fact("idle_sms", static_cast<double>(t.sm_count - t.sms_used));
    desk.ui.note_fact("waves", static_cast<double>(t.waves));
    if (t.is_virtual) {
      wrapped(kQuietColour,
              "The virtual GPU gives no times. Each block is as long as its warps' instructions, "
              "and takes the first free place. On a card, blocks also wait for memory and for each "
              "other.");
    } else {
      say_card_figures(desk, t);
    }
  }

  static void say_card_figures(Desk& desk, const gpu::Timeline& t) {
    const ImVec4 measured = colour_of(Origin::kMeasured);
    text(measured,
         fmt::format(
             "Achieved occupancy: {:.1f}% on SMs while they were busy, {:.1f}% of the whole card.",
             100 * t.achieved_occupancy, 100 * t.card_occupancy),
         "The mean share of warp slots that held a running warp. It falls short of the calculated "
         "limit when there are too few blocks, and when some warps end before the rest of their "
         "block.");
    ImGui::SameLine();
    text(colour_of(Origin::kCalculated),
         fmt::format("The limit is {:.1f}%, at {} registers with the timer.",
                     100 * t.kernel.occupancy.fraction, t.kernel.report.registers),
         "The timer can change the register count, and with it the blocks that fit.");
    text(t.is_coarse() ? kAlarmColour : measured,
         fmt::format(
             "The timer ticks every {:.0f} ns.{}", 1e3 * t.timer_tick,
             t.is_coarse() ? " These blocks last only a few ticks, so their times are rough." : ""),
         "Each start and end is rounded down to a tick of the card's timer.");
    desk.ui.note_fact("timer_tick_us", t.timer_tick);
    desk.ui.note_fact("achieved_occupancy", t.achieved_occupancy);
  }

  [[nodiscard]] bool begin_plot(const std::string& title, double top, double duration,
                                const char* x_title = nullptr) const {
    if (!ImPlot::BeginPlot("##plot", {-1, 0}, ImPlotFlags_CanvasOnly)) return false;
    ImPlot::SetupAxes(x_title, title.c_str(), x_title != nullptr ? 0 : ImPlotAxisFlags_NoTickLabels,
                      ImPlotAxisFlags_Lock);
    ImPlot::SetupAxisLimits(ImAxis_X1, 0, 1.01 * duration,
                            reset_zoom_ ? ImPlotCond_Always : ImPlotCond_Once);
    ImPlot::SetupAxisLimits(ImAxis_Y1, 0, 1.1 * top, ImPlotCond_Always);
    ImPlot::SetupAxisFormat(ImAxis_Y1, "%.0f");
    ImPlot::SetupAxisTicks(ImAxis_Y1, 0, top, 2);
    return true;
  }

  void plot(const Recording& recording) {
    const gpu::Timeline& t = recording.timeline;
    const int per_sm = t.kernel.occupancy.blocks_per_sm;
    const double span = std::max(t.duration, t.timer_tick);  // a launch can end within one tick
    std::array<float, 3> heights = {2.6F, 1, 1.5F};
    ImPlot::PushStyleColor(ImPlotCol_FrameBg, ImVec4());
    ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, ImVec2(2, 6));
    if (ImPlot::BeginSubplots(
            "##timeline", 3, 1, {-1, -1},
            ImPlotSubplotFlags_LinkAllX | ImPlotSubplotFlags_NoMenus | ImPlotSubplotFlags_NoResize,
            heights.data())) {
      if (begin_plot("SM", t.sm_count, span)) {
        draw_bars(recording.waves, 0);
        if (ImPlot::IsPlotHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
          sm_ = static_cast<int>(ImPlot::GetPlotMousePos().y);
          sm_bars_ = bars_of_sm(t, sm_);
        }
        ImPlot::EndPlot();
      }
      if (begin_plot("Running", per_sm * t.sm_count, span)) {
        const int bins = static_cast<int>(recording.running.size());
        const double tail = t.duration - t.tail;
        ImPlot::SetNextFillStyle(colour_of(t.is_virtual ? Origin::kCounted : Origin::kMeasured),
                                 0.7F);
        ImPlot::PlotShaded("running", recording.running.data(), bins, 0, t.duration / bins,
                           t.duration / bins / 2);
        ImPlot::SetNextLineStyle(kPlainColour);
        ImPlot::PlotInfLines("tail", &tail, 1);
        ImPlot::Annotation(tail, per_sm * t.sm_count, {0.1F, 0.1F, 0.13F, 0.8F}, {2, 1}, true,
                           "tail");
        ImPlot::EndPlot();
      }
      // Warps give back their registers one by one, so a block can start before another has ended.
      const int rows = sm_bars_.empty() ? 0 : std::ranges::max(sm_bars_, {}, &Bar::row).row + 1;
      if (begin_plot(fmt::format("On SM {}", sm_), std::max(rows, per_sm), span,
                     t.is_virtual ? "PTX instructions of a warp, which are not a time"
                                  : "Time, \u00b5s")) {
        draw_bars(sm_bars_, 1);
        ImPlot::EndPlot();
      }
      ImPlot::EndSubplots();
    }
    ImPlot::PopStyleVar();
    ImPlot::PopStyleColor();
    reset_zoom_ = false;
  }

  bool wanted_ = false;
  Ticket job_;
  WaterTask<Recordings> on_copy_;
  bool is_on_copy_ = false;
  CopySize size_;
  std::vector<Recording> recordings_;
  int plan_ = 0;
  std::size_t kernel_ = 0;
  int sm_ = 0;
  std::vector<Bar> sm_bars_;
  bool reset_zoom_ = false;
};

}  // namespace

std::unique_ptr<Tab> timeline_tab() { return std::make_unique<TimelineTab>(); }

}  // namespace spillway::app
