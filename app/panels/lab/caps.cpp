// The three ways to cap registers, which one won, and the same kernel compiled for other cards.
#include <array>

#include "app/panels/lab/lab.hpp"
#include "device/compile/architectures.hpp"
#include "device/inspect/register_limit.hpp"

namespace spillway::app {
namespace {

void choose_method(Desk& desk) {
  Settings settings = desk.session.settings();
  const std::vector<std::string> methods(kCapMethodNames.begin(), kCapMethodNames.end());
  constexpr std::array kHelp = {
      "A compiler flag, for every kernel in the file. Either attribute overrides it.",
      "An attribute of one kernel. It names a block size and a number of blocks, and the compiler "
      "works "
      "out the cap. Even with no cap asked for, it makes one block fit.",
      "An attribute of one kernel, with the cap itself."};
  if (const auto picked = desk.ui.narrow(9).choice(
          "Cap with", "How the Launch panel's register cap reaches the compiler.",
          std::string(name(settings.cap_method)), methods, kHelp)) {
    settings.cap_method = static_cast<CapMethod>(*picked);
  }
  beside();
  desk.ui.checkbox(
      "Debug (-G)",
      "Compile for a debugger: nothing is optimised or inlined, and variables live on the stack.",
      settings.debug);
  if (settings != desk.session.settings()) desk.session.change(settings);
  beside();
  toolbar_text(kQuietColour, "The cap itself is in the Launch panel.");
}

void say_winner(Desk& desk) {
  const Session& session = desk.session;
  const gpu::KernelReport& kernel = session.force_kernel().report;
  const gpu::RegisterLimit limit =
      gpu::register_limit(session.card(), kernel, session.program()->recipe.max_registers);
  wrapped(colour_of(Origin::kCompiler),
          fmt::format("{} has {} registers and {} bytes of stack. {}", kernel.name,
                      kernel.registers, kernel.stack_bytes, limit.explanation));
  desk.ui.note_fact("winner", std::string(limit.winner));
}

class CapsTab final : public Tab {
 public:
  void draw(Desk& desk) override {
    choose_method(desk);
    say_winner(desk);
    ImGui::Separator();
    text(kQuietColour,
         "The force kernel on other cards, each with a cap of its own. Tick a card to compile for "
         "it.");

    constexpr std::array<TableColumn, 8> kColumns = {{{"Card", 16},
                                                      {"Cap", 5},
                                                      {"Registers", 4.5F},
                                                      {"Spills", 7},
                                                      {"Stack", 4},
                                                      {"Blocks/SM", 5},
                                                      {"Occupancy", 5},
                                                      {"Limit that won", 0}}};
    if (!begin_table("cards", kColumns, -1)) return;
    bool compiler_is_free = !desk.session.compiling();
    int compiled = 0;
    for (const gpu::Card& card : gpu::known_cards()) {
      if (gpu::can_compile_for(card.arch) && draw_row(desk, card, compiler_is_free)) ++compiled;
    }
    ImGui::EndTable();
    desk.ui.note_fact("cards", static_cast<double>(compiled));
  }

 private:
  // Returns whether it has figures. Cards compile one at a time, and after the running kernels.
  bool draw_row(Desk& desk, const gpu::Card& card, bool& compiler_is_free) {
    const std::string arch = card.arch_name();
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    bool& ticked = ticked_[card.arch];
    desk.ui.checkbox((arch + " " + card.name).c_str(), "Compiling for a card does not need one.",
                     ticked);
    if (!ticked) return false;

    Settings settings = desk.session.plan().chosen;
    if (const auto own = caps_.find(card.arch); own != caps_.end())
      settings.max_registers = own->second;
    ImGui::TableNextColumn();
    const std::vector<std::string> presets = {"none", "32", "40", "48", "64", "96", "128"};
    if (const auto typed = desk.ui.entry(("##cap " + arch).c_str(), "This card's register cap.",
                                         number_or(settings.max_registers, "none"), presets)) {
      desk.session.attempt([&] { caps_[card.arch] = parse_max_registers(*typed); });
    }
    try {
      const gpu::Plan plan = gpu::make_plan(desk.session.model(), settings, card);
      auto& [variant, future] = programs_[card.arch];
      if (std::exchange(variant, plan.variant) != plan.variant) future = {};
      if (!future.valid() && compiler_is_free) future = gpu::request_program(plan.variant);
      if (!future.valid() || !gpu::is_ready(future)) {
        compiler_is_free = false;
        cell(kQuietColour, "...");
        desk.requests.more_frames = true;
        return false;
      }
      const gpu::KernelReport& report = future.get()->kernel(plan.force_launch().kernel);
      const gpu::RegisterLimit limit =
          gpu::register_limit(card, report, plan.variant.max_registers);
      resource_cells(gpu::resources_of(card, plan.force_launch(), report));
      cell(colour_of(Origin::kCalculated), fmt::format("{}: {}", limit.winner, limit.registers),
           limit.explanation.c_str());
      desk.ui.note_fact("registers " + arch, static_cast<double>(report.registers));
      return true;
    } catch (const Error& error) {
      cell(kAlarmColour, "failed", error.what());
      return false;
    }
  }

  std::map<int, bool> ticked_ = {{75, true}, {86, true}, {90, true}, {120, true}};
  std::map<int, std::optional<int>> caps_;  // where it is not the running one
  std::map<int, std::pair<gpu::Variant, gpu::ProgramFuture>> programs_;  // each card's latest
};

}  // namespace

std::unique_ptr<Tab> caps_tab() { return std::make_unique<CapsTab>(); }

}  // namespace spillway::app
