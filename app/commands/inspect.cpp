#include "app/commands/commands.hpp"
#include "app/report.hpp"
#include "sim/gpu/device.hpp"

namespace spillway::app {
namespace {

void report_kernels(const gpu::Card& card, const gpu::Program& program,
                    const std::vector<gpu::KernelResources>& kernels, Report& report) {
  std::size_t width = 8;
  for (const auto& kernel : kernels) width = std::max(width, kernel.report.name.size() + 2);
  report.say("{} for {} ({})\n", gpu::compiler_version(), card.arch_name(), card.name);
  report.say("{:<{}}{:-^45}  {:-^42}", "", width, " reported by the compiler ", " calculated ");
  report.say("{:<{}}{:>9}{:>20}{:>8}{:>8}  {:>7}{:>11}{:>11}  {}", "Kernel", width, "Registers",
             "Spill store/load", "Stack", "Shared", "Threads", "Blocks/SM", "Occupancy", "Limiter");

  report["kernels"] = Json::array();
  for (const gpu::KernelResources& kernel : kernels) {
    const gpu::KernelReport& r = kernel.report;
    report["kernels"].push_back(json_of(kernel));
    report.say("{:<{}}{:>9}{:>20}{:>8}{:>8}  {:>7}{:>11}{:>10.0f}%  {}", r.name, width, r.registers,
               fmt::format("{}/{}", r.spill_store_bytes, r.spill_load_bytes), r.stack_bytes,
               r.shared_bytes, kernel.launch.threads, kernel.occupancy.blocks_per_sm,
               100 * kernel.occupancy.fraction, name(kernel.occupancy.limiter));
  }
  for (const gpu::KernelResources& kernel : kernels) {
    if (kernel.launch.shared_bytes == 0) continue;
    report.say("\n{} is given {} more bytes of shared memory at launch.", kernel.report.name,
               kernel.launch.shared_bytes);
  }
  const std::vector<std::string> warnings = gpu::warnings_in(program.log);
  report["warnings"] = warnings;
  for (const std::string& warning : warnings) report.say("{}", warning);
}

void inspect_file(const std::string& path, const gpu::Card& card, const Settings& settings,
                  Report& report) {
  const gpu::Program program = gpu::compile_file(path, card.arch, settings.max_registers);
  if (program.kernels.empty()) {
    throw bad_input(
        "'{}' compiled, but has no __global__ function. A template needs an explicit "
        "instantiation.",
        path);
  }
  std::vector<gpu::KernelResources> kernels;
  kernels.reserve(program.kernels.size());
  for (const gpu::KernelReport& kernel : program.kernels) {
    kernels.push_back(
        gpu::resources_of(card, {kernel.name, 1, settings.block_size.value_or(128)}, kernel));
  }
  report_kernels(card, program, kernels, report);
  for (const gpu::KernelResources& kernel : kernels) {
    if (kernel.occupancy.blocks_per_sm > 0) continue;
    report.say("\n{} cannot launch. {}", kernel.report.name,
               gpu::why_it_cannot_launch(card, kernel.demand, kernel.occupancy.limiter));
  }
}

void inspect_solver(const Model& model, const gpu::Card& card, const Settings& settings,
                    Report& report) {
  const gpu::Plan plan = gpu::make_plan(model, settings, card);
  report.stamp(model, plan.chosen);
  report["rung"] = name(plan.variant.rung);
  const std::shared_ptr<const gpu::Program> program = gpu::request_program(plan.variant).get();
  report.say("{}, {} fluid particles: {}", model.name, model.fluid_count, flags(plan.chosen));
  report_kernels(card, *program, gpu::resources_of(card, plan, *program), report);

  if (const Status refusal = gpu::predict_refusal(card, plan, *program)) {
    report["predicted_refusal"] = json_of(*refusal);
    report.say("\nPredicted: {}. {}", refusal->cuda_error, refusal->message);
    for (const Fix& fix : refusal->fixes) report.say("  To {}: {}", fix.label, fix.flag);
  }
}

}  // namespace

void inspect_command(const Options& options, Report& report) {
  const gpu::Card& card = gpu::chosen_card(options.arch);
  const Settings settings = settings_from(options);
  report["settings"] = json_of(settings);
  report["arch"] = card.arch_name();
  if (options.file) {
    inspect_file(*options.file, card, settings, report);
  } else {
    inspect_solver(make_model(scene_from(options)), card, settings, report);
  }
}

}  // namespace spillway::app
