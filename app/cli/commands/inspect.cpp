// `spillway inspect`: shows the compiler's report on each kernel, with occupancy and advice.
#include "app/cli/commands/commands.hpp"
#include "app/cli/compile_options.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "device/inspect/inspection.hpp"
#include "device/runtime/device.hpp"
#include "sim/gpu/plan_resources.hpp"

namespace spillway::app {
namespace {

struct InspectOptions {
  CompileOptions compile;
  std::optional<std::string> log;
};

void add_inspect_flags(CLI::App& app, InspectOptions& options) {
  add_compile_flags(app, options.compile);
  app.get_option("--arch")
      ->description("Cards, with a cap for each in --max-registers [this machine's, else sm_90]")
      ->type_name("sm_NN,...");
  app.add_option("--log", options.log, "Read a saved 'ptxas -v' log instead; - is standard input")
      ->type_name("FILE")
      ->excludes("file");
}

// A longer name gets a line to itself.
constexpr std::size_t kWidestName = 40;

Json kernel_json(const gpu::Inspection& inspection, const gpu::InspectedKernel& kernel) {
  const gpu::KernelReport& report = kernel.resources.report;
  Json json = json_of(kernel.resources);
  json["symbol"] = report.symbol;
  json["arch"] = inspection.card.arch_name();
  json["compiled_for"] = report.arch == 0 ? Json() : Json(report.compiled_for());
  json["fits"] = kernel.resources.occupancy.blocks_per_sm > 0;
  json["linked"] = report.is_linked;
  json["cumulative_stack_bytes"] = std::max(report.cumulative_stack_bytes, report.stack_bytes);
  json["called_functions"] = Json::array();
  for (const gpu::FunctionReport& function : report.called) {
    json["called_functions"].push_back({{"name", function.name()},
                                        {"stack_bytes", function.stack_bytes},
                                        {"spill_store_bytes", function.spill_store_bytes},
                                        {"spill_load_bytes", function.spill_load_bytes}});
  }
  if (const auto& limit = kernel.limit) {
    json["register_limit"] = {{"winner", limit->winner},
                              {"registers", limit->registers},
                              {"explanation", limit->explanation}};
  }
  json["advice"] = Json::array();
  for (const gpu::Advice& advice : kernel.advice) {
    json["advice"].push_back({{"kind", advice.kind},
                              {"message", advice.message},
                              {"max_registers", or_null(advice.max_registers)}});
  }
  return json;
}

void say_table(const gpu::Inspection& inspection, Report& report) {
  std::size_t width = 8;
  for (const auto& kernel : inspection.kernels) {
    width = std::clamp(kernel.resources.report.name.size() + 2, width, kWidestName);
  }
  report.say("\n{}\n", inspection.heading());
  report.say("{:<{}}{:-^45}  {:-^42}", "", width, " reported by the compiler ", " calculated ");
  report.say("{:<{}}{:>9}{:>20}{:>8}{:>8}  {:>7}{:>11}{:>11}  {}", "Kernel", width, "Registers",
             "Spill store/load", "Stack", "Shared", "Threads", "Blocks/SM", "Occupancy", "Limiter");
  for (const gpu::InspectedKernel& inspected : inspection.kernels) {
    const gpu::KernelResources& kernel = inspected.resources;
    const gpu::KernelReport& r = kernel.report;
    if (r.name.size() > width) report.say("{}", r.name);
    report.say("{:<{}}{:>9}{:>20}{:>8}{:>8}  {:>7}{:>11}{:>10.0f}%  {}",
               r.name.size() > width ? "" : r.name, width, r.registers,
               fmt::format("{}/{}", r.spill_store_bytes, r.spill_load_bytes), r.stack_bytes,
               r.shared_bytes, kernel.launch.threads, kernel.occupancy.blocks_per_sm,
               100 * kernel.occupancy.fraction,
               r.errors.empty() ? name(kernel.occupancy.limiter) : "build failed");
  }
}

void say_advice(const gpu::InspectedKernel& kernel, Report& report) {
  std::string text;
  if (const std::int64_t bytes = kernel.resources.launch.shared_bytes; bytes > 0) {
    text += fmt::format("\n  It is given {} more bytes of shared memory at launch.", bytes);
  }
  if (kernel.limit && kernel.limit->was_asked_for) text += "\n  " + kernel.limit->explanation;
  for (const gpu::Advice& advice : kernel.advice) text += "\n  " + advice.message;
  if (!text.empty()) report.say("\n{}{}", kernel.resources.report.name, text);
}

void add(const gpu::Inspection& inspection, Report& report) {
  say_table(inspection, report);
  for (const gpu::InspectedKernel& kernel : inspection.kernels) {
    report["kernels"].push_back(kernel_json(inspection, kernel));
    say_advice(kernel, report);
  }
  const gpu::Program& program = *inspection.program;
  // In text, the compiler's own warnings are a part of its report.
  for (const std::string& warning : gpu::warnings_in(program.log)) {
    if (report.as_json()) report.warn(warning);
    report.say("{}", warning);
  }
  for (const std::string& warning : inspection.warnings) report.warn(warning);
  report["architectures"].push_back({{"arch", inspection.card.arch_name()},
                                     {"card", inspection.card.name},
                                     {"compiler", program.compiler}});
  report["arch"] = Json(report["architectures"][0]["arch"]);
}

void inspect_solver(const Model& model, const gpu::Card& card, const Settings& settings,
                    Report& report) {
  const gpu::Plan plan = gpu::make_plan(model, settings, card);
  if (report["architectures"].empty()) report.stamp(model, plan.chosen);
  report["rung"] = name(plan.variant.rung);
  const gpu::Inspection inspection = gpu::inspect_plan(plan, card);
  report.say("{}, {} fluid particles: {}", model.name, model.fluid_count, flags(plan.chosen));
  add(inspection, report);

  if (const Status refusal = gpu::predict_refusal(card, plan, *inspection.program)) {
    report["predicted_refusal"] = json_of(*refusal);
    report.say("\nPredicted: {}. {}", refusal->cuda_error, refusal->message);
    for (const Fix& fix : refusal->fixes) report.say("  To {}: {}", fix.label, fix.flag);
  }
}

struct Target {
  std::string arch;
  Settings settings;
};

// Each card, with its own cap if --max-registers has as many.
std::vector<Target> targets_from(const InspectOptions& options) {
  const std::vector<std::string> archs = archs_from(options.compile);
  const std::vector<std::string_view> caps =
      items_of("--max-registers", options.compile.settings.max_registers);
  if (caps.size() != 1 && caps.size() != archs.size()) {
    throw bad_input("--max-registers takes one cap, or one for each card in --arch: {}, not {}.",
                    archs.size(), caps.size());
  }
  std::vector<Target> targets;
  for (std::size_t k = 0; k < archs.size(); ++k) {
    SettingsOptions one = options.compile.settings;
    one.max_registers = caps[k % caps.size()];
    (void)gpu::chosen_card(archs[k]);  // an unknown card is refused before anything is compiled
    targets.push_back({archs[k], settings_from(one)});
  }
  return targets;
}

void run_inspect(const InspectOptions& options, Report& report) {
  const std::vector<Target> targets = targets_from(options);
  const std::vector<std::string> compiler_words = compiler_words_from(options.compile.file);
  if (!options.compile.file.path && !compiler_words.empty())
    throw bad_input("-I and -D need a file to compile.");
  const std::string log =
      options.log ? read_text(*options.log == "-" ? "/dev/stdin" : *options.log, 64 << 20) : "";
  report["settings"] = json_of(targets[0].settings);
  report["arch"] = gpu::chosen_card(targets[0].arch).arch_name();
  for (const char* key : {"architectures", "kernels"}) report[key] = Json::array();
  if (options.log) report["build_errors"] = gpu::read_build_log(log).errors;

  for (const auto& [arch, settings] : targets) {
    const gpu::Card& card = gpu::chosen_card(arch);
    if (options.log) {
      for (const auto& one : gpu::inspect_log(log, settings, arch.empty() ? nullptr : &card)) {
        add(one, report);
      }
      continue;
    }
    if (options.compile.file.path) {
      add(gpu::inspect_file(*options.compile.file.path, compiler_words, settings,
                            gpu::card_to_compile_for(arch)),
          report);
    } else {
      inspect_solver(make_model(scene_from(options.compile.scene)), card, settings, report);
    }
    report["architectures"].back()["max_registers"] = or_null(settings.max_registers);
  }
}

void take_inspect_nvcc_flags(InspectOptions& options, const std::vector<std::string>& words) {
  store_nvcc_flags(options.compile.file, words, /*may_name_file=*/!options.log);
}

}  // namespace

Command inspect_command() {
  return make_command<InspectOptions>({
      .name = "inspect",
      .summary = "The compiler's report; needs no GPU",
      .examples = {"inspect --neighbor-batch 32 --max-registers 128",
                   "inspect my.cu --block-size 400 -I include -D N=64",
                   "inspect my.cu -- -rdc=true -std=c++17",
                   "inspect --log ptxas.txt --block-size 256"},
      .add_flags = add_inspect_flags,
      .run = run_inspect,
      .take_passed_words = take_inspect_nvcc_flags,
  });
}

}  // namespace spillway::app
