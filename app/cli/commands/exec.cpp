// `spillway exec`: builds and runs an ordinary CUDA program, on the virtual GPU or on a card.
#include <fmt/ranges.h>

#include <cstring>
#include <thread>

#include "app/cli/backend_options.hpp"
#include "app/cli/commands/commands.hpp"
#include "app/cli/compile_options.hpp"
#include "device/runtime/device.hpp"
#include "device/virtual/tools/execute.hpp"

namespace spillway::app {
namespace {

struct ExecOptions {
  CudaFileOptions file;
  std::vector<std::string> arguments;
  std::optional<std::string> backend;
  std::string arch;
  int seed = 0;
  bool no_checks = false;
  bool lines = false;
  double time_limit = 600;
};

void add_exec_flags(CLI::App& app, ExecOptions& options) {
  app.add_option("file", options.file.path, "A CUDA file that has main(); words after -- go to it")
      ->type_name("")
      ->required();
  add_header_and_macro_flags(app, options.file);
  app.add_option("--backend", options.backend, "gpu or virtual [the GPU if there is one]")
      ->type_name("NAME")
      ->check(CLI::IsMember({"gpu", "virtual"}).description(""));
  add_number<double>(app, "--time-limit", options.time_limit, "S",
                     "Seconds after which the program is stopped", 0.01, 1e6)
      ->capture_default_str();
  const char* const group = "The virtual GPU (each of these selects it)";
  app.add_option("--arch", options.arch, "The card to behave as [this machine's, else sm_90]")
      ->type_name("sm_NN")
      ->group(group);
  add_number<int>(app, "--seed", options.seed, "N",
                  "Shuffle the order of blocks, warps and branches", 0)
      ->group(group);
  app.add_flag("--no-checks", options.no_checks,
               "Do not look for races and uninitialised reads; faster")
      ->group(group);
  app.add_flag("--lines", options.lines, "Show the counters of each source line")->group(group);
}

bool uses_virtual_gpu(const ExecOptions& options) {
  const bool has_virtual_flag =
      !options.arch.empty() || options.seed != 0 || options.no_checks || options.lines;
  if (options.backend == "gpu" && has_virtual_flag)
    throw bad_input(
        "--arch, --seed, --no-checks and --lines are for the virtual GPU, and not for --backend "
        "gpu.");
  return options.backend ? options.backend == "virtual"
                         : has_virtual_flag || !gpu::find_device().device;
}

Json with_counters(Json json, const vgpu::Counters& counters) {
  for (const vgpu::CounterName& counter : vgpu::kCounterNames)
    json[counter.name] = counters.*counter.member;
  return json;
}

void add_exec_json(const vgpu::Execution& execution, Report& report) {
  report["stdout"] = execution.process.output;
  report["stderr"] = execution.process.errors;
  report["exit_code"] = execution.process.exit_code;
  report["findings"] = report["launches"] = Json::array();
  for (const vgpu::Finding& finding : execution.findings) {
    Json json = {{"kind", vgpu::kFindingNames.at(static_cast<std::size_t>(finding.kind))},
                 {"file", finding.place.file},
                 {"line", finding.place.line},
                 {"message", finding.message}};
    if (finding.other.line > 0)
      json.update({{"other_file", finding.other.file}, {"other_line", finding.other.line}});
    report["findings"].push_back(json);
  }
  for (const vgpu::LaunchRecord& launch : execution.launches) {
    Json json = with_counters({{"name", launch.name},
                               {"signature", launch.signature},
                               {"grid", launch.grid},
                               {"block", launch.block},
                               {"registers", launch.registers},
                               {"cuda_error", launch.error.empty() ? Json() : Json(launch.error)}},
                              launch.counters);
    json["lines"] = Json::array();
    for (const auto& [place, counters] : launch.lines)
      json["lines"].push_back(
          with_counters({{"file", place.file}, {"line", place.line}}, counters));
    report["launches"].push_back(std::move(json));
  }
}

void say_counters(Report& report, std::string_view label, const vgpu::Counters& counters) {
  const auto pair = [](std::uint64_t requests, std::uint64_t transactions) {
    return requests == 0
               ? "-"
               : fmt::format("{} x {:.1f}", requests,
                             static_cast<double>(transactions) / static_cast<double>(requests));
  };
  report.say("{:<34}{:>18}{:>16}{:>16}{:>16}", label,
             pair(counters.warp_instructions, counters.active_lanes),
             pair(counters.global_load_requests, counters.global_load_sectors),
             pair(counters.global_store_requests, counters.global_store_sectors),
             pair(counters.shared_requests, counters.shared_wavefronts));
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
  report.say("\n{:<34}{:>18}{:>16}{:>16}{:>16}", "Counted", "PTX instructions", "Global loads",
             "Global stores", "Shared accesses");
  report.say("{:<34}{:>18}{:>16}{:>16}{:>16}", "", "x active lanes", "x sectors", "x sectors",
             "x wavefronts");
  for (const KernelTotals& kernel : totals_by_kernel(launches)) {
    say_counters(report,
                 kernel.launches == 1
                     ? kernel.name
                     : fmt::format("{} ({} launches)", kernel.name, kernel.launches),
                 kernel.counters);
    for (const auto& [error, times] : kernel.errors)
      report.say("  {} of its launches ended with {}", times, error);
    if (kernel.counters.bus_bytes > 0)
      report.say("  {} bytes went over the bus", kernel.counters.bus_bytes);
    for (const auto& [place, counters] : kernel.lines) {
      const std::string file = std::filesystem::path(place.file).filename();
      if (with_lines && place.line > 0)
        say_counters(report, fmt::format("  {}:{}", file, place.line), counters);
    }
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
                                  {options.time_limit}};
  const bool is_virtual = uses_virtual_gpu(options);
  const gpu::Card card = is_virtual ? gpu::chosen_card(options.arch) : gpu::require_device().card;
  report["backend"] = is_virtual ? "virtual" : "gpu";
  report["arch"] = card.arch_name();
  report.note(
      is_virtual
          ? fmt::format("Running on the virtual GPU, as {} ({}).", card.name, card.arch_name())
          : fmt::format(
                "Running on the GPU, {}. Add --backend virtual to look for bugs and to count.",
                card.name));
  const vgpu::RunOptions run{!options.no_checks, static_cast<std::uint32_t>(options.seed),
                             static_cast<int>(std::thread::hardware_concurrency())};
  const vgpu::Execution execution = is_virtual ? vgpu::execute_on_virtual_gpu(program, card, run)
                                               : vgpu::execute_on_card(program, card);

  add_exec_json(execution, report);
  if (!report.as_json()) {
    fmt::print(stderr, "{}", execution.process.errors);
    fmt::print("{}", execution.process.output);
  }
  if (!execution.launches.empty()) say_launches(execution.launches, options.lines, report);
  for (const vgpu::Finding& finding : execution.findings)
    report.say("\n{}:{}: {}: {}", finding.place.file, finding.place.line,
               vgpu::kFindingNames.at(static_cast<std::size_t>(finding.kind)), finding.message);
  if (execution.reads_time)
    report.warn(
        "The program measures time. On the virtual GPU, times and speeds say nothing about a card. "
        "Compare the counters instead.");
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
