#include "device/inspect/inspection.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "device/compile/nvcc_flags.hpp"
#include "device/compile/ptx.hpp"
#include "device/compile/user_file.hpp"
#include "device/runtime/device.hpp"

namespace spillway::gpu {
namespace {

constexpr int kUsualBlockSize = 128;
constexpr std::size_t kMostQuotedLines = 10;

// What one thread of the kernel uses in all.
KernelReport with_called_functions(KernelReport report) {
  const auto add = [](int& sum, int bytes) { sum = std::min(sum + bytes, 1 << 30); };
  for (const FunctionReport& function : report.called) {
    add(report.spill_store_bytes, function.spill_store_bytes);
    add(report.spill_load_bytes, function.spill_load_bytes);
  }
  report.stack_bytes = std::max(report.stack_bytes, report.cumulative_stack_bytes);
  return report;
}

Launch launch_of(const KernelReport& report, const Settings& settings, const Card& card) {
  const int bound = report.attribute.threads.value_or(0);
  const int usual = bound > 0 && bound <= card.threads_per_block ? bound : kUsualBlockSize;
  return {report.name, 1, settings.block_size.value_or(usual), settings.extra_shared_bytes};
}

// The log does not say what calls a function that was compiled by itself, but the PTX does.
void add_separate_functions(const BuildLog& log, std::string_view ptx, KernelReport& kernel) {
  if (log.separate_functions.empty()) return;
  const std::vector<std::string_view> tree = call_tree(ptx, kernel.symbol);
  for (const std::string_view symbol : std::span(tree).subspan(1)) {
    const auto function =
        std::ranges::find(log.separate_functions, symbol, &FunctionReport::symbol);
    if (function != log.separate_functions.end()) kernel.called.push_back(*function);
  }
}

std::string quoted_lines(std::span<const std::string> lines) {
  const std::size_t shown = std::min(lines.size(), kMostQuotedLines);
  return fmt::format(
      "\n  {}{}", fmt::join(lines.first(shown), "\n  "),
      shown < lines.size() ? fmt::format("\n  and {} more", lines.size() - shown) : "");
}

std::vector<std::string> warnings_about(const BuildLog& log) {
  std::vector<std::string> warnings;
  if (!log.errors.empty()) warnings.push_back("The build failed:" + quoted_lines(log.errors));
  if (!log.not_understood.empty()) {
    warnings.push_back("These lines of the report are incomplete, or were not understood:" +
                       quoted_lines(log.not_understood));
  }
  return warnings;
}

void warn_of_separate_spills(const BuildLog& log, std::vector<std::string>& warnings) {
  std::vector<std::string> lines;
  for (const FunctionReport& function : log.separate_functions) {
    if (function.spill_store_bytes == 0 && function.spill_load_bytes == 0) continue;
    lines.push_back(fmt::format("{} spills {} bytes of stores and {} of loads", function.name(),
                                function.spill_store_bytes, function.spill_load_bytes));
  }
  if (lines.empty()) return;
  warnings.push_back(
      "The log does not say which kernels call these functions, so no row includes their spills:" +
      quoted_lines(lines));
}

// Null if its limits are not known. sm_11, sm_12 and sm_21 have those of a card that is.
const Card* card_of_log(int arch) {
  if (arch == 0) return &default_card();
  if (arch == 11 || arch == 21) --arch;
  if (arch == 12) ++arch;
  if (std::ranges::count(known_cards(), arch, &Card::arch) == 0) return nullptr;
  return &chosen_card(fmt::format("sm_{}", arch));
}

// For each kernel, the newest architecture that is not newer than the card, or else the oldest.
std::map<std::string, int> nearest_archs(const BuildLog& log, const Card& card) {
  const auto distance = [&](int arch) {
    return std::pair(arch > card.arch, std::abs(arch - card.arch));
  };
  std::map<std::string, int> nearest;
  for (const KernelReport& kernel : log.kernels) {
    int& arch = nearest.try_emplace(kernel.symbol, kernel.arch).first->second;
    if (distance(kernel.arch) < distance(arch)) arch = kernel.arch;
  }
  return nearest;
}

void require_kernels(const BuildLog& log) {
  if (!log.kernels.empty()) return;
  std::vector<std::string> message = warnings_about(log);
  message.emplace_back(
      log.errors.empty()
          ? "The log has no line like 'ptxas info : Used 32 registers'. nvcc prints those when it "
            "is given -Xptxas -v, on standard error."
          : "The log has no kernel's report.");
  throw bad_input("{}", fmt::join(message, "\n"));
}

}  // namespace

std::string Inspection::heading() const {
  const std::string target = fmt::format("{} ({})", card.arch_name(), card.name);
  if (!program->compiler.empty()) return fmt::format("{} for {}", program->compiler, target);
  const std::string compiled_for =
      kernels.empty() ? "" : kernels.front().resources.report.compiled_for();
  if (compiled_for.empty() || compiled_for == card.arch_name())
    return "The log, with occupancy for " + target;
  return fmt::format("The log's figures for {}, with occupancy for {}", compiled_for, target);
}

Card card_to_compile_for(std::string_view arch) {
  const bool has_suffix = arch.ends_with('a') || arch.ends_with('f');
  Card card = chosen_card(has_suffix ? card_named(arch).arch_name() : arch);
  if (has_suffix) card.arch_suffix = arch.back();
  return card;
}

void Inspection::add(const Launch& launch, const KernelReport& report) {
  const bool debug = program->recipe.debug;
  InspectedKernel kernel{
      resources_of(card, launch, debug ? report : with_called_functions(report)), {}, {}};
  if (!report.errors.empty())
    kernel.resources.occupancy = {.limiter = kernel.resources.occupancy.limiter};
  if (!program->ptx.empty()) {
    kernel.limit = register_limit(card, report, program->recipe.max_registers);
  }
  kernel.advice = advice_for(card, kernel.resources, program->ptx);
  if (debug) {  // which puts every variable on the stack, and removes nothing
    std::erase_if(kernel.advice, [](const Advice& advice) {
      return advice.kind.ends_with("_on_stack") || advice.kind == "optimised_away";
    });
  }
  if (debug && report.cumulative_stack_bytes > report.stack_bytes) {
    kernel.advice.push_back(
        {"calls_use_stack",
         fmt::format("With the functions that it calls, which -G does not inline, its stack is {} "
                     "bytes.",
                     report.cumulative_stack_bytes)});
  }
  kernels.push_back(std::move(kernel));
}

Inspection inspect_file(const std::filesystem::path& path, const std::vector<std::string>& options,
                        const Settings& settings, const Card& card) {
  const Cap cap = cap_for(settings, settings.block_size.value_or(kUsualBlockSize), card);
  NvccFlags flags = read_nvcc_flags(options);
  std::erase(flags.others, path.string());  // the flags of a build command name it too
  const Recipe recipe{card.arch,
                      cap.flag ? cap.flag : flags.max_registers,
                      settings.debug || flags.debug,
                      flags.others,
                      flags.standard,
                      card.arch_suffix};
  Inspection inspection{
      card, std::make_shared<const Program>(compile_user_file(path, recipe, cap.attribute)), {}};
  const Program& program = *inspection.program;
  BuildLog log = read_build_log(program.log);
  log.errors.clear();  // it compiled, so these are lines of source that a warning has quoted
  inspection.warnings = warnings_about(log);
  for (KernelReport report : program.kernels) {
    add_separate_functions(log, program.ptx, report);
    inspection.add(launch_of(report, settings, card), report);
  }
  if (is_relocatable(recipe) && std::ranges::none_of(program.kernels, &KernelReport::is_linked)) {
    inspection.warnings.emplace_back(
        "The file cannot be linked by itself, so these figures leave out the functions that its "
        "kernels call. For the final figures, link with -Xnvlink -v, and inspect that log.");
  }
  if (inspection.kernels.empty()) {
    throw bad_input(
        "'{}' compiled, but has no __global__ function. A template needs a launch or an explicit "
        "instantiation.",
        path.string());
  }
  return inspection;
}

std::vector<Inspection> inspect_log(const std::string& log, const Settings& settings,
                                    const Card* card) {
  const BuildLog read = read_build_log(log);
  require_kernels(read);
  const auto program = std::make_shared<const Program>(Program{"", log, read.kernels});
  const auto nearest = card != nullptr ? nearest_archs(read, *card) : std::map<std::string, int>();

  std::vector<Inspection> inspections;
  std::vector<std::string> unknown;
  std::set<std::string> borrowed;
  for (const KernelReport& report : program->kernels) {
    if (card != nullptr && report.arch != 0 && report.arch != nearest.at(report.symbol)) continue;
    const Card* own_card = card_of_log(report.arch);
    const Card* its_card = card != nullptr ? card : own_card;
    if (its_card == nullptr) {
      unknown.push_back(fmt::format("{} for {}: {} registers", report.name, report.compiled_for(),
                                    report.registers));
      continue;
    }
    if (report.arch != 0 && (own_card == nullptr || own_card->arch != its_card->arch))
      borrowed.insert(report.compiled_for());
    auto same = std::ranges::find_if(inspections, [&](const Inspection& other) {
      return other.kernels.front().resources.report.compiled_for() == report.compiled_for();
    });
    if (same == inspections.end()) same = inspections.insert(same, {*its_card, program, {}});
    same->add(launch_of(report, settings, *its_card), report);
  }

  const std::string about_unknown = fmt::format(
      "Spillway does not have the limits of the architecture that these were compiled for:{}\nName "
      "another card to calculate for, as in --arch sm_75.",
      quoted_lines(unknown));
  if (inspections.empty()) throw bad_input("{}", about_unknown);
  std::vector<std::string>& warnings = inspections.front().warnings = warnings_about(read);
  warn_of_separate_spills(read, warnings);
  if (!unknown.empty()) warnings.push_back(about_unknown);
  if (!borrowed.empty()) {
    warnings.push_back(fmt::format(
        "The figures for {} are used for {}, for which the compiler may give different figures.",
        fmt::join(borrowed, " and "), inspections.front().card.arch_name()));
  }
  return inspections;
}

}  // namespace spillway::gpu
