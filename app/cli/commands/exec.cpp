// `spillway exec`: builds and runs an ordinary CUDA program, on the virtual GPU or on a card.
#include <fmt/ranges.h>

#include <cstring>

#include "app/cli/backend_options.hpp"
#include "app/cli/commands/commands.hpp"
#include "app/cli/compile_options.hpp"
#include "app/cli/counter_table.hpp"
#include "device/runtime/device.hpp"
#include "device/virtual/tools/execute.hpp"
#include "sim/threads.hpp"

namespace spillway::app {
namespace {

struct ExecOptions {
  CudaFileOptions file;
  std::vector<std::string> arguments;
  BackendOptions backend;
  double time_limit = 600;
};

void add_exec_flags(CLI::App& app, ExecOptions& options) {
  app.add_option("file", options.file.path, "A CUDA file that has main(); words after -- go to it")
      ->type_name("")
      ->required();
  add_header_and_macro_flags(app, options.file);
  add_gpu_backend_flag(app, options.backend, "the GPU if there is one");
  add_number<double>(app, "--time-limit", options.time_limit, "S",
                     "Seconds after which the program is stopped", 0.01, 1e6)
      ->capture_default_str();
  add_virtual_gpu_flags(app, options.backend);
  add_lines_flag(app, options.backend);
}

void add_exec_json(const vgpu::Execution& execution, Report& report) {
  report["stdout"] = execution.process.output;
  report["stderr"] = execution.process.errors;
  report["exit_code"] = execution.process.exit_code;
  report["findings"] = json_of(execution.findings);
  report["launches"] = Json::array();
  for (const vgpu::LaunchRecord& launch : execution.launches) {
    Json json = {{"name", launch.name},
                 {"signature", launch.signature},
                 {"grid", launch.grid},
                 {"block", launch.block},
                 {"registers", launch.registers},
                 {"cuda_error", launch.error.empty() ? Json() : Json(launch.error)}};
    json.update(json_of(launch.counters));
    std::map<vgpu::SourceLine, vgpu::Counters> lines;
    for (const auto& [place, counters] : launch.lines) lines[place] += counters;
    json["lines"] = json_of(lines);
    report["launches"].push_back(std::move(json));
  }
}

// All launches of a kernel share one row.
struct KernelTotals {
  std::string name;
  int launches = 0;
  vgpu::Counters counters;
  std::map<vgpu::SourceLine, vgpu::Counters> lines;
  std::map<std::string, int> errors;
};

std::vector<KernelTotals> totals_by_kernel(const std::vector<vgpu::LaunchRecord>& launches) {
  std::vector<KernelTotals> kernels;
  std::map<std::string, std::size_t> places;
  for (const vgpu::LaunchRecord& launch : launches) {
    const auto [place, is_new] = places.emplace(launch.signature, kernels.size());
    KernelTotals& kernel = is_new ? kernels.emplace_back() : kernels[place->second];
    kernel.name = launch.name;
    ++kernel.launches;
    kernel.counters += launch.counters;
    for (const auto& [line, counters] : launch.lines) kernel.lines[line] += counters;
    if (!launch.error.empty()) ++kernel.errors[launch.error];
  }
  return kernels;
}

void say_launches(const std::vector<vgpu::LaunchRecord>& launches, bool with_lines,
                  Report& report) {
  say_counter_heading(report);
  for (const KernelTotals& kernel : totals_by_kernel(launches)) {
    say_kernel_counters(report, kernel.name, kernel.launches, kernel.counters);
    for (const auto& [error, times] : kernel.errors)
      report.say("  {} of its launches ended with {}", times, error);
    if (with_lines) say_line_counters(report, kernel.lines);
  }
}

Status failure_of(const vgpu::Execution& execution, const Limits& limits) {
  const Finished& process = execution.process;
  if (!execution.lacking.empty()) return Failure{Cause::kGpuRefused, execution.lacking};
  if (const std::size_t count = execution.findings.size(); count > 0)
    return Failure{Cause::kCheckFailed,
                   fmt::format("The virtual GPU found {} bug{}.", count, count == 1 ? "" : "s")};
  if (process.killed)
    return Failure{Cause::kCheckFailed, fmt::format("The program was stopped, because {}.",
                                                    limits.excess(process.exceeded))};
  if (process.exit_code == 0) return {};
  const bool is_signal = process.exit_code > 128 && process.exit_code < 128 + 32;
  return Failure{
      Cause::kCheckFailed,
      fmt::format("The program ended with exit code {}{}.", process.exit_code,
                  is_signal ? fmt::format(" ({})", strsignal(process.exit_code - 128)) : "")};
}

void run_exec(const ExecOptions& options, Report& report) {
  const vgpu::UserProgram program{options.file.path.value_or(""),
                                  compiler_words_from(options.file),
                                  options.arguments,
                                  {options.time_limit},
                                  !report.as_json()};
  const bool is_virtual = backend_from(options.backend) != Backend::kGpu;
  const VirtualGpuSettings settings = virtual_gpu_from(options.backend);
  const gpu::Card card = is_virtual ? gpu::chosen_card(settings.arch) : gpu::require_device().card;
  report["backend"] = is_virtual ? "virtual" : "gpu";
  report["arch"] = card.arch_name();
  report.note(
      is_virtual
          ? fmt::format("Running on the virtual GPU, as {} ({}).", card.name, card.arch_name())
          : fmt::format(
                "Running on the GPU, {}. Add --backend virtual to look for bugs and to count.",
                card.name));
  const vgpu::RunOptions run{settings.checks, settings.seed, cpu::thread_count()};
  const vgpu::Execution execution = is_virtual ? vgpu::execute_on_virtual_gpu(program, card, run)
                                               : vgpu::execute_on_card(program, card);

  add_exec_json(execution, report);
  if (!execution.launches.empty()) say_launches(execution.launches, options.backend.lines, report);
  for (const vgpu::Finding& finding : execution.findings)
    report.say("\n{}:{}: {}: {}", finding.place.file, finding.place.line,
               vgpu::kFindingNames.at(static_cast<std::size_t>(finding.kind)), finding.message);
  if (execution.reads_time)
    report.warn(
        "The program measures time. On the virtual GPU, times and speeds say nothing about a card. "
        "Compare the counters instead.");
  if (!execution.removed_name_error.empty())
    report.warn(
        fmt::format("The program uses names that CUDA 13 has removed. The virtual GPU has "
                    "them, but to build it for a card you need CUDA 12. nvcc says: {}",
                    execution.removed_name_error));
  require(failure_of(execution, program.limits));
}

}  // namespace

Command exec_command() {
  return make_command<ExecOptions>({
      .name = "exec",
      .summary = "Run your CUDA program, with or without a card, and find its bugs",
      .examples = {"exec my.cu --lines", "exec my.cu --backend virtual -- 1000"},
      .add_flags = add_exec_flags,
      .run = run_exec,
      .advice_without_gpu =
          [](const ExecOptions& options) {
            return "The virtual GPU needs no card:" +
                   suggested_command(
                       {"exec", options.file.path.value_or(""), "--backend", "virtual"});
          },
      .take_passed_words = [](ExecOptions& options,
                              const std::vector<std::string>& words) { options.arguments = words; },
  });
}

}  // namespace spillway::app
