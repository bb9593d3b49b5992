#include "app/session/children.hpp"

#include <sys/prctl.h>

#include <csignal>
#include <limits>

#include "app/session/json.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "sim/io/checkpoint.hpp"

namespace spillway::app {
namespace {

// `answer` is what the child printed, parsed.
Failure failure_of(const Finished& child, const Json& answer) {
  if (!answer.contains("error")) {
    return {Cause::kGpuRefused,
            fmt::format("The child process ended with status {}, and no answer. {}",
                        child.exit_code, child.errors)};
  }
  const Json& error = answer["error"];
  Failure failure{static_cast<Cause>(child.exit_code), error.value("message", ""),
                  error.value("cuda_error", ""), error.value("kernel", "")};
  for (const Json& finding : answer.value("findings", Json::array())) {
    const auto* const kind =
        std::ranges::find(vgpu::kFindingNames, finding["kind"].get<std::string>());
    failure.findings.push_back({static_cast<vgpu::FindingKind>(kind - vgpu::kFindingNames.begin()),
                                {finding["file"], finding["line"]},
                                finding["message"],
                                {finding.value("other_file", ""), finding.value("other_line", 0)}});
  }
  return failure;
}

void add_backend_words(std::vector<std::string>& words, Backend backend,
                       const VirtualGpuSettings& settings) {
  if (backend != Backend::kVirtual) return;
  words.insert(words.end(), {"--backend", "virtual", "--seed", std::to_string(settings.seed)});
  if (!settings.arch.empty()) words.insert(words.end(), {"--arch", settings.arch});
  if (!settings.checks) words.emplace_back("--no-checks");
}

Trial trial_of(const Finished& child) {
  const Json answer = Json::parse(child.output, nullptr, false);
  if (!answer.contains("verdict")) {
    return {answer.contains("error") ? Verdict::kRefused : Verdict::kCrashed,
            failure_of(child, answer)};
  }
  const auto* const verdict =
      std::ranges::find(kVerdictNames, answer["verdict"].get<std::string>());
  Trial trial{static_cast<Verdict>(verdict - kVerdictNames.begin())};
  if (trial.verdict != Verdict::kPassed) trial.failure = failure_of(child, answer);
  for (const Json& check : answer["checks"]) {
    const Json& error = check["error"];
    trial.checks.push_back(
        {check["name"],
         error.is_null() ? std::numeric_limits<double>::quiet_NaN() : error.get<double>(),
         check["tolerance"]});
  }
  return trial;
}

}  // namespace

Trial try_in_child(const Scene& scene, const Tuning& tuning, const State& state,
                   const Settings& settings, double most_seconds, const std::stop_token& stop,
                   Backend backend) {
  // The child gets a copy of the text, since the user's files may be saved again meanwhile.
  const TemporaryFolder folder;
  Settings copied = settings;
  if (settings.kernels) {
    copied.kernels = std::make_shared<const KernelFiles>(
        KernelFiles{folder / "kernels", settings.kernels->text});
    write_kernel_files(*copied.kernels, copied.kernels->folder);
  }
  write_checkpoint(folder / "state", make_model(scene), state);

  std::vector<std::string> words = {kThisProgram,        "try",   "--resume", folder / "state",
                                    "--in-this-process", "--json"};
  std::ranges::copy(scene_words(scene), std::back_inserter(words));
  std::ranges::copy(flag_words(copied), std::back_inserter(words));
  add_backend_words(words, backend, settings.virtual_gpu);
  if (tuning.viscosity && *tuning.viscosity != scene.kinematic_viscosity)
    words.push_back(fmt::format("--viscosity={}", *tuning.viscosity));
  if (tuning.tilt != glm::dvec2()) {
    words.push_back(scene.dimension == 3 ? fmt::format("--tilt={},{}", tuning.tilt.x, tuning.tilt.y)
                                         : fmt::format("--tilt={}", tuning.tilt.x));
  }
  const Finished child = run_program(words, most_seconds, stop);
  return child.killed ? too_slow_trial(most_seconds) : trial_of(child);
}

gpu::FaultRun provoke_in_child(const gpu::Fault& fault, const std::stop_token& stop,
                               Backend backend, const std::string& arch) {
  std::vector<std::string> words = {kThisProgram, "fault", std::string(fault.name),
                                    "--in-this-process", "--json"};
  add_backend_words(words, backend, {arch});
  const Finished child = run_program(words, 60, stop);
  const Json answer = Json::parse(child.output, nullptr, false);
  if (!answer.contains("steps")) throw Error(failure_of(child, answer));

  gpu::FaultRun run{
      {}, answer["cuda_error"].is_null() ? "" : answer["cuda_error"], answer["provoked"]};
  for (const Json& step : answer["steps"]) run.steps.push_back({step["call"], step["result"]});
  return run;
}

void end_with_parent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

}  // namespace spillway::app
