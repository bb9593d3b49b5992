// Occupancy against each of a block's three demands, with measured times over it, and one SM.
#include <implot.h>

#include <array>

#include "app/panels/lab/lab.hpp"
#include "app/panels/lab/sm_picture.hpp"

namespace spillway::app {
namespace {

using gpu::Axis;

constexpr std::array<const char*, 3> kAxisTitles = {"Threads in a block", "Registers a thread",
                                                    "Shared memory a block, KiB"};

double place_on(Axis axis, double value) {
  return axis == Axis::kSharedBytes ? value / 1024 : value;
}

double place_on(Axis axis, const gpu::Demand& demand) {
  if (axis == Axis::kSharedBytes) return place_on(axis, static_cast<double>(demand.shared_bytes));
  return axis == Axis::kBlockSize ? demand.threads : demand.registers;
}

// The running settings, with the one switch varied that moves a kernel along this axis.
std::vector<Settings> points_along(Axis axis, const Session& session) {
  std::vector<Settings> points;
  const auto add = [&](auto field, auto value) {
    points.emplace_back(session.plan().chosen).*field = value;
  };
  if (axis == Axis::kBlockSize) {
    for (const int threads : kMapBlockSizes) add(&Settings::block_size, threads);
  } else if (axis == Axis::kRegisters) {
    for (const std::optional<int> cap : kMapCaps) add(&Settings::max_registers, cap);
  } else {
    const gpu::Card& card = session.card();
    const std::int64_t own =
        session.force_kernel().demand.shared_bytes - session.plan().chosen.extra_shared_bytes;
    add(&Settings::extra_shared_bytes, 0);
    for (const int blocks : {8, 6, 4, 3, 2, 1}) {
      const std::int64_t bytes =
          std::int64_t{card.shared_bytes_per_sm / blocks - card.reserved_shared_bytes} / 256 * 256;
      if (bytes > own) add(&Settings::extra_shared_bytes, static_cast<int>(bytes - own));
    }
  }
  return points;
}

struct Series {
  std::vector<double> x;
  std::vector<double> y;

  [[nodiscard]] int size() const { return static_cast<int>(x.size()); }
};

Series times_along(Axis axis, const Desk& desk) {
  std::map<double, double> times;
  for (const Settings& point : points_along(axis, desk.session)) {
    const SweepRow* row = desk.sweep.find(point);
    if (row != nullptr && row->timed() && row->force_kernel) {
      times[place_on(axis, row->force_kernel->demand)] = row->median_ms();
    }
  }
  Series series;
  for (const auto& [x, ms] : times) {
    series.x.push_back(x);
    series.y.push_back(ms);
  }
  return series;
}

void plot_curve(Axis axis, const gpu::Card& card, const gpu::Demand& demand, const Series& times,
                double most_ms, ImVec2 size) {
  Series curve;
  for (const gpu::CurvePoint& point : gpu::occupancy_curve(card, demand, axis)) {
    curve.x.push_back(place_on(axis, point.value));
    curve.y.push_back(100 * point.occupancy.fraction);
  }
  const char* title = kAxisTitles.at(static_cast<std::size_t>(axis));
  if (!ImPlot::BeginPlot(title, size, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) return;
  ImPlot::PushStyleColor(ImPlotCol_AxisText, colour_of(Origin::kCalculated));
  ImPlot::SetupAxis(ImAxis_Y1, axis == Axis::kBlockSize ? "Occupancy, %" : nullptr);
  ImPlot::PopStyleColor();
  ImPlot::SetupAxis(ImAxis_X1, title);
  ImPlot::SetupAxesLimits(0, 1.03 * curve.x.back(), 0, 105, ImPlotCond_Always);
  if (most_ms > 0) {
    ImPlot::PushStyleColor(ImPlotCol_AxisText, colour_of(Origin::kMeasured));
    ImPlot::SetupAxis(ImAxis_Y2, axis == Axis::kSharedBytes ? "ms a step" : nullptr,
                      ImPlotAxisFlags_AuxDefault);
    ImPlot::PopStyleColor();
    ImPlot::SetupAxisLimits(ImAxis_Y2, 0, 1.05 * most_ms, ImPlotCond_Always);
  }

  ImPlot::SetNextLineStyle(colour_of(Origin::kCalculated), em(0.13F));
  ImPlot::PlotStairs("occupancy", curve.x.data(), curve.y.data(), curve.size(),
                     ImPlotStairsFlags_PreStep);
  const double here = place_on(axis, demand);
  const double occupancy = 100 * gpu::calculate_occupancy(card, demand).fraction;
  ImPlot::SetNextMarkerStyle(ImPlotMarker_Diamond, em(0.45F), kPlainColour, 1, kPlainColour);
  ImPlot::PlotScatter("here", &here, &occupancy, 1, ImPlotScatterFlags_NoClip);
  if (most_ms > 0) {
    ImPlot::SetAxis(ImAxis_Y2);
    ImPlot::SetNextLineStyle(colour_of(Origin::kMeasured));
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(0.2F));
    ImPlot::PlotLine("time", times.x.data(), times.y.data(), times.size());
  }
  ImPlot::EndPlot();
}

class OccupancyTab final : public Tab {
 public:
  void draw(Desk& desk) override {
    if (following_) {
      card_ = desk.session.card();
      demand_ = desk.session.force_kernel().demand;
    }
    choose_demand(desk);
    offer_timing(desk);
    plot_curves(desk);

    const gpu::Occupancy occupancy = gpu::calculate_occupancy(card_, demand_);
    const std::string words = verdict(occupancy);
    if (std::exchange(last_verdict_, words) != words) since_change_ = {};
    wrapped(occupancy.blocks_per_sm > 0 ? colour_of(Origin::kCalculated) : kAlarmColour, words);
    // However many blocks there are, they take about a second to arrive.
    const int placed =
        static_cast<int>(std::min(since_change_.seconds(), 1.0) * (occupancy.blocks_per_sm + 1));
    if (placed <= occupancy.blocks_per_sm) desk.requests.more_frames = true;
    if (demand_.threads >= 1) draw_sm(card_, demand_, placed);
    desk.ui.note_fact("blocks_per_sm", static_cast<double>(occupancy.blocks_per_sm));
    desk.ui.note_fact("picture", placed > occupancy.blocks_per_sm ? "full" : "filling");
  }

 private:
  template <class Number>
  void enter(Desk& desk, const char* label, const char* help, Number& value,
             const std::vector<std::string>& presets) {
    beside();
    if (const auto typed = desk.ui.narrow(5).entry(label, help, std::to_string(value), presets)) {
      desk.session.attempt([&] {
        value =
            parse_int(*typed, 0, 1 << 20, fmt::format("{} takes a whole number, 0 or more", label));
        following_ = false;
      });
    }
  }

  void choose_demand(Desk& desk) {
    std::vector<std::string> names;
    for (const gpu::Card& card : gpu::known_cards())
      names.push_back(card.arch_name() + " " + card.name);
    if (const auto picked = desk.ui.narrow(16).choice(
            "What if", "Any card and any numbers, calculated. The water is not affected.",
            card_.arch_name() + " " + card_.name, names)) {
      card_ = gpu::known_cards()[*picked];
      following_ = false;
    }
    demand_.most_threads = 0;
    enter(desk, "Threads", "In a block.", demand_.threads,
          {"32", "64", "128", "256", "400", "512", "1024"});
    enter(desk, "Registers", "For each thread.", demand_.registers,
          {"10", "16", "32", "33", "64", "128", "129"});
    enter(desk, "Shared bytes", "For each block.", demand_.shared_bytes,
          {"0", "4096", "16384", "49152"});
    beside();
    desk.ui.checkbox("As it runs", "Take the card and the numbers from the running force kernel.",
                     following_);
  }

  void offer_timing(Desk& desk) const {
    Session& session = desk.session;
    if (desk.ui.button(
            "Time the curves",
            "Times the running scene along all three curves, on one snapshot: with other block "
            "sizes, other register caps, and shared memory that is only there to lower occupancy.",
            session.on_gpu() && following_)) {
      std::vector<Settings> points;
      for (const Axis axis : {Axis::kBlockSize, Axis::kSharedBytes, Axis::kRegisters}) {
        std::ranges::copy(points_along(axis, session), std::back_inserter(points));
      }
      desk.sweep.measure(points);
    }
    beside();
    Settings settings = session.settings();
    if (const auto typed = desk.ui.narrow(6).entry(
            "Extra shared",
            "Bytes of unused shared memory for each block of the running force kernel. The code "
            "stays the same. Occupancy falls, and so does what is left for the L1 cache.",
            std::to_string(settings.extra_shared_bytes),
            std::vector<std::string>{"0", "16384", "49152", "100000"})) {
      session.attempt([&] {
        settings.extra_shared_bytes = parse_extra_shared_bytes(*typed);
        session.change(settings);
      });
    }
    beside();
    std::string hint =
        "The diamond is this kernel. Where green stays flat as blue rises, more occupancy does not "
        "help.";
    if (!following_)
      hint = "These numbers are not those of the running kernel, so no times are shown.";
    if (!session.on_gpu())
      hint = "The diamond is this kernel. Only a card gives times; Sweep map has counts.";
    if (desk.sweep.waiting() > 0) hint = fmt::format("{} points to go...", desk.sweep.waiting());
    toolbar_text(kQuietColour, hint);
  }

  void plot_curves(Desk& desk) const {
    std::array<Series, 3> times;
    int timed = 0;
    for (std::size_t k = 0; k < times.size() && following_; ++k) {
      times.at(k) = times_along(static_cast<Axis>(k), desk);
      timed += times.at(k).size();
    }
    desk.ui.note_fact("timed_points", static_cast<double>(timed));
    desk.ui.note_fact("waiting", static_cast<double>(desk.sweep.waiting()));

    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 size = {(room.x - em(1)) / 3, std::max(room.y - em(12), em(8))};
    ImPlot::PushStyleColor(ImPlotCol_FrameBg, ImVec4());
    for (std::size_t k = 0; k < times.size(); ++k) {
      if (k > 0) ImGui::SameLine();
      const Series& series = times.at(k);
      plot_curve(static_cast<Axis>(k), card_, demand_, series,
                 series.y.empty() ? 0 : std::ranges::max(series.y), size);
    }
    ImPlot::PopStyleColor();
  }

  [[nodiscard]] std::string verdict(const gpu::Occupancy& occupancy) const {
    if (occupancy.blocks_per_sm == 0) {
      return "It cannot launch. " + gpu::why_it_cannot_launch(card_, demand_, occupancy.limiter);
    }
    constexpr std::array kRunsOut = {"Warp slots", "Registers", "Shared bytes", "Block slots"};
    return fmt::format(
        "One SM of the {} holds {} block{} of {} threads, which is {} of {} warps: occupancy "
        "{:.0f}%. {} run out first.",
        card_.name, occupancy.blocks_per_sm, occupancy.blocks_per_sm == 1 ? "" : "s",
        demand_.threads, occupancy.warps_per_sm, card_.threads_per_sm / gpu::kWarpSize,
        100 * occupancy.fraction, kRunsOut.at(static_cast<std::size_t>(occupancy.limiter)));
  }

  bool following_ = true;
  gpu::Card card_;
  gpu::Demand demand_;
  std::string last_verdict_;
  Stopwatch since_change_;
};

}  // namespace

std::unique_ptr<Tab> occupancy_tab() { return std::make_unique<OccupancyTab>(); }

}  // namespace spillway::app
