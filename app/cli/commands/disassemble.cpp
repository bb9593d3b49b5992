// `spillway disassemble`: shows a kernel's source, PTX and SASS, or what a change of flags does.
#include <fmt/ranges.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/compile_options.hpp"
#include "base/text.hpp"
#include "device/inspect/inspection.hpp"
#include "device/inspect/listing_diff.hpp"
#include "device/runtime/device.hpp"

namespace spillway::app {
namespace {

struct DisassembleOptions {
  CompileOptions compile;
  std::optional<std::string> kernel;
  std::string show = "source,sass";
  std::optional<std::string> against;
};

void add_disassemble_flags(CLI::App& app, DisassembleOptions& options) {
  add_compile_flags(app, options.compile);
  app.add_option("--kernel", options.kernel,
                 "Part of its name [the force kernel, or a file's first]")
      ->type_name("NAME");
  app.add_option("--show", options.show, "Any of source, ptx, sass")
      ->type_name("NAME,...")
      ->capture_default_str();
  add_against_flag(app, options.against, "Show what these flags change in the SASS");
}

struct Compiled {
  gpu::Listing listing;
  std::string command;
};

gpu::KernelReport kernel_like(const gpu::Program& program, const std::string& wanted) {
  std::vector<std::string> names;
  const gpu::KernelReport* found = nullptr;
  int matches = 0;
  for (const gpu::KernelReport& kernel : program.kernels) {
    if (kernel.name == wanted || kernel.symbol == wanted) return kernel;
    names.push_back(kernel.name);
    if (!has(kernel.name, wanted)) continue;
    found = &kernel;
    ++matches;
  }
  if (matches == 1) return *found;
  throw bad_input("'{}' is part of {} kernels' names. Choose from: {}.", wanted, matches,
                  fmt::join(names, "; "));
}

// An nvcc command may name several cards, and then the first is shown.
gpu::Card card_from(const DisassembleOptions& options) {
  const std::string arch =
      options.compile.arch.empty() ? archs_from(options.compile).front() : options.compile.arch;
  return options.compile.file.path ? gpu::card_to_compile_for(arch) : gpu::chosen_card(arch);
}

Compiled compile(const DisassembleOptions& options, const Settings& settings, Report& report) {
  const gpu::Card card = card_from(options);
  std::shared_ptr<const gpu::Program> program;
  std::string usual;
  if (options.compile.file.path) {
    const gpu::Inspection inspection = gpu::inspect_file(
        *options.compile.file.path, compiler_words_from(options.compile.file), settings, card);
    for (const std::string& warning : inspection.warnings) report.warn(warning);
    program = inspection.program;
    usual = program->kernels.back().symbol;  // ptxas goes through a file backwards
  } else {
    const gpu::Plan plan = gpu::make_plan(make_model(scene_from(options.compile.scene)),
                                          with_rung_of_kernel(settings, options.kernel), card);
    program = gpu::request_program(plan.variant).get();
    usual = plan.force_launch().kernel;
  }
  const gpu::KernelReport kernel = kernel_like(*program, options.kernel.value_or(usual));
  return {gpu::make_listing(*program, kernel), gpu::nvcc_command(*program, kernel)};
}

Json cost_json(const gpu::Cost& cost) {
  return {{"instructions", cost.instructions},
          {"local_loads", cost.local_loads},
          {"local_stores", cost.local_stores},
          {"live_registers", cost.live_registers}};
}

Json code_json(const gpu::Listing& listing, const std::vector<gpu::CodeLine>& lines) {
  Json json = Json::array();
  for (const gpu::CodeLine& line : lines) {
    Json row = {{"text", line.text}, {"origin", Json::array()}};
    for (const gpu::SourcePlace place : line.origin)
      row["origin"].push_back(listing.name_of(place));
    if (line.local != gpu::LocalAccess::kNone) {
      row["local"] = line.local == gpu::LocalAccess::kLoad ? "load" : "store";
    }
    if (line.live_registers > 0) row["live_registers"] = line.live_registers;
    json.push_back(std::move(row));
  }
  return json;
}

const std::string& source_at(const gpu::Listing& listing, gpu::SourcePlace place) {
  return listing.files[place.file].lines[place.line - 1];
}

Json listing_json(const Compiled& compiled) {
  const gpu::Listing& listing = compiled.listing;
  Json json = json_of(listing.kernel);
  json.update(cost_json(listing.total));
  json["nvcc_command"] = compiled.command;
  json["source"] = Json::array();
  for (const auto& [place, cost] : listing.costs) {
    Json row = {{"place", listing.name_of(place)}, {"text", source_at(listing, place)}};
    row.update(cost_json(cost));
    json["source"].push_back(std::move(row));
  }
  json["ptx"] = code_json(listing, listing.ptx);
  json["sass"] = code_json(listing, listing.sass);
  return json;
}

void say_summary(const char* label, const Compiled& compiled, Report& report) {
  const gpu::Listing& listing = compiled.listing;
  report.say("{}{}: {} registers, {} instructions, {} local loads, {} local stores\n  {}", label,
             listing.kernel.name, listing.kernel.registers, listing.total.instructions,
             listing.total.local_loads, listing.total.local_stores, compiled.command);
}

void say_source(const gpu::Listing& listing, Report& report) {
  report.say("\n{:<22}{:>7}{:>7}{:>6}  (a line counts the functions that it calls)", "Source",
             "Instr.", "Local", "Live");
  for (const auto& [place, cost] : listing.costs) {
    report.say("{:<22}{:>7}{:>7}{:>6}  {}", listing.name_of(place), cost.instructions,
               cost.local_loads + cost.local_stores, cost.live_registers,
               trimmed(source_at(listing, place)));
  }
}

std::string line_text(const gpu::Listing& listing, const gpu::CodeLine& line) {
  return fmt::format("{:<22}{:>4} {} {}",
                     line.origin.empty() ? "" : listing.name_of(line.origin[0]),
                     line.live_registers > 0 ? std::to_string(line.live_registers) : "",
                     line.local != gpu::LocalAccess::kNone ? '*' : ' ', line.text);
}

void say_code(const char* title, const gpu::Listing& listing,
              const std::vector<gpu::CodeLine>& lines, Report& report) {
  report.say("\n{}; * marks local memory", title);
  for (const gpu::CodeLine& line : lines) report.say("{}", line_text(listing, line));
}

void report_diff(const gpu::Listing& a, const gpu::Listing& b, Report& report) {
  const gpu::ListingDiff diff = gpu::compare_listings(a, b);
  report["diff"] = {{"opcodes", Json::array()}, {"rows", Json::array()}};
  report.say("\n{:<10}{:>7}{:>7}", "Opcode", "A", "B");
  for (const auto& count : diff.opcodes) {
    report["diff"]["opcodes"].push_back({{"opcode", count.opcode}, {"a", count.a}, {"b", count.b}});
    report.say("{:<10}{:>7}{:>7}", count.opcode, count.a, count.b);
  }
  report.say("\n- is only in A, + only in B. Register numbers are ignored.");
  for (const auto& row : diff.rows) {
    report["diff"]["rows"].push_back({{"a", or_null(row.a)}, {"b", or_null(row.b)}});
    if (row.b) {
      report.say("{} {}", row.a ? ' ' : '+', line_text(b, b.sass[*row.b]));
    } else if (row.a) {
      report.say("- {}", line_text(a, a.sass[*row.a]));
    }
  }
}

void run_disassemble(const DisassembleOptions& options, Report& report) {
  const std::vector<std::string_view> views = split(options.show, ',');
  for (const std::string_view view : views) {
    if (view != "source" && view != "ptx" && view != "sass") {
      throw bad_input("--show takes any of source, ptx and sass, not '{}'.", view);
    }
  }
  const Settings settings = settings_from(options.compile.settings);
  const Settings other = with_flags(settings, options.against.value_or(""));
  report["settings"] = json_of(settings);
  report["arch"] = card_from(options).arch_name();

  const Compiled a = compile(options, settings, report);
  report["kernel"] = listing_json(a);
  say_summary(options.against ? "A: " : "", a, report);
  if (options.against) {
    const Compiled b = compile(options, other, report);
    report["against"] = listing_json(b);
    say_summary("B: ", b, report);
    report_diff(a.listing, b.listing, report);
    return;
  }
  for (const std::string_view view : views) {
    if (view == "source") say_source(a.listing, report);
    if (view == "ptx") say_code("PTX", a.listing, a.listing.ptx, report);
    if (view == "sass") say_code("SASS, with live registers", a.listing, a.listing.sass, report);
  }
}

void take_disassemble_nvcc_flags(DisassembleOptions& options,
                                 const std::vector<std::string>& words) {
  store_nvcc_flags(options.compile.file, words, /*may_name_file=*/true);
}

}  // namespace

Command disassemble_command() {
  return make_command<DisassembleOptions>({
      .name = "disassemble",
      .summary = "Source, PTX and SASS; needs no GPU",
      .examples = {"disassemble my.cu --show source,ptx,sass",
                   "disassemble --scene dam-break-3d --against '--max-registers 32'"},
      .add_flags = add_disassemble_flags,
      .run = run_disassemble,
      .take_passed_words = take_disassemble_nvcc_flags,
  });
}

}  // namespace spillway::app
