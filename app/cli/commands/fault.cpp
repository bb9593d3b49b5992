// `spillway fault`: provokes a classic CUDA error, and explains it.
#include "app/cli/backend_options.hpp"
#include "app/cli/child_options.hpp"
#include "app/cli/commands/commands.hpp"
#include "app/session/children.hpp"
#include "device/runtime/device.hpp"
#include "sim/gpu/virtual_gpu.hpp"

namespace spillway::app {
namespace {

struct FaultOptions {
  std::optional<std::string> name;
  BackendOptions backend;
  bool is_child = false;
};

void add_fault_flags(CLI::App& app, FaultOptions& options) {
  app.add_option("name", options.name, "Which [list them]")->type_name("");
  add_gpu_backend_flag(app, options.backend, "gpu");
  add_virtual_gpu_flags(app, options.backend);
  add_child_flag(app, options.is_child);
}

void list_faults(Report& report) {
  report.say("'spillway fault NAME' makes one of these mistakes, and explains it:\n");
  for (const gpu::Fault& fault : gpu::known_faults()) {
    report["faults"].push_back({{"name", fault.name}, {"title", fault.title}});
    report.say("  {:<25}{}", fault.name, fault.title);
  }
}

void report_run(const gpu::FaultRun& run, Report& report) {
  report["provoked"] = run.provoked;
  report["cuda_error"] = run.cuda_error.empty() ? Json() : Json(run.cuda_error);
  for (const gpu::FaultRun::Step& step : run.steps) {
    report["steps"].push_back({{"call", step.call}, {"result", step.result}});
    report.say("  {}{}{}", step.call, step.result.empty() ? "" : "  ->  ", step.result);
  }
}

void run_fault(const FaultOptions& options, Report& report) {
  if (!options.name) {
    list_faults(report);
    return;
  }
  const gpu::Fault& fault = gpu::fault_named(*options.name);
  report["name"] = fault.name;
  report["explanation"] = fault.explanation;
  report["remedy"] = fault.remedy;
  report["provoked"] = false;
  report.say("{}\n", fault.title);

  std::optional<gpu::FaultRun> run;
  if (backend_from(options.backend) == Backend::kVirtual) {
    const auto device = gpu::make_virtual_gpu(virtual_gpu_from(options.backend));
    const gpu::RuntimeScope scope(*device);
    report["backend"] = name(Backend::kVirtual);
    report.say("  On the virtual GPU, as {}:", gpu::require_device().card.name);
    run = fault.provoke();
    report_run(*run, report);
  } else if (gpu::find_device().device) {
    const bool here = options.is_child || !fault.ruins_the_process;
    if (!here && gpu::default_card().fault_stops_graphics()) {
      report.note(
          fmt::format("{} Afterwards, open the window with --software-gl.", gpu::kGraphicsWarning));
    }
    run = here ? fault.provoke() : provoke_in_child(fault);
    report_run(*run, report);
  } else {
    report.say("  (not provoked: that takes a GPU, or --backend virtual)");
  }
  report.say("\n{}\n\nWhat to do: {}", fault.explanation, fault.remedy);

  if (!run) throw Error(gpu::find_device().absence);
  if (!run->provoked) {
    throw Error(
        {Cause::kCheckFailed, "On this GPU, the calls did not go as the explanation says."});
  }
}

std::string fault_advice_without_gpu(const FaultOptions& options) {
  return "The virtual GPU needs no card:" +
         suggested_command({"fault", options.name.value_or(""), "--backend", "virtual"});
}

}  // namespace

Command fault_command() {
  return make_command<FaultOptions>({
      .name = "fault",
      .summary = "Provoke a classic CUDA error, and explain it",
      .examples = {"fault unchecked-launch", "fault illegal-address --backend virtual"},
      .add_flags = add_fault_flags,
      .run = run_fault,
      .advice_without_gpu = fault_advice_without_gpu,
  });
}

}  // namespace spillway::app
