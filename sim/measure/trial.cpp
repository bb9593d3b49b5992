#include "sim/measure/trial.hpp"

#include "sim/gpu/address_check.hpp"
#include "sim/gpu/gpu_solver.hpp"
#include "sim/gpu/virtual_gpu.hpp"
#include "sim/measure/step_check.hpp"

namespace spillway {
namespace {

constexpr int kStepsBetweenChecks = 40;
constexpr double kMostSecondsBetweenChecks = 0.5;

void check_a_step(Solver& solver, Trial& trial) {
  trial.checks = check_next_step(solver).checks;
  for (const Check& check : trial.checks) {
    if (check.passed()) continue;
    throw Error({Cause::kCheckFailed,
                 fmt::format("It disagrees with the reference: the error in {} is {:.2g}, and the "
                             "limit is {:g}.",
                             check.name, check.error, check.tolerance)});
  }
}

void exercise(Solver& solver, const State& state, Trial& trial) {
  solver.load(state);
  require(set_in_motion(solver));
  check_a_step(solver, trial);
  const Stopwatch stopwatch;
  for (int k = 0; k < kStepsBetweenChecks && stopwatch.seconds() < kMostSecondsBetweenChecks; ++k) {
    require(solver.advance({.step = solver.progress().step + 1}));
  }
  (void)solver.picture(Paint::kSpeed);
  check_a_step(solver, trial);
}

// `has_crashed`: a kernel has faulted, and the device is of no further use.
Verdict verdict_on(const Failure& failure, bool has_crashed) {
  if (failure.cuda_error.starts_with("NVRTC")) return Verdict::kDoesNotCompile;
  if (failure.cuda_error == "cudaErrorIllegalAddress") return Verdict::kOutOfBounds;
  if (has_crashed) return Verdict::kCrashed;
  const bool wrong = failure.cause == Cause::kCheckFailed || failure.cause == Cause::kDiverged;
  return wrong ? Verdict::kWrong : Verdict::kRefused;
}

Verdict virtual_verdict_on(const Failure& failure) {
  if (failure.cuda_error == "cudaErrorLaunchTimeout") return Verdict::kTooSlow;  // a deadlock
  if (failure.cuda_error == "cudaErrorNotSupported") return Verdict::kNotRun;
  return verdict_on(failure, !failure.findings.empty() && !failure.cuda_error.empty());
}

// The solver's own message blames the scene, but here the kernels are at fault.
Failure without_advice_on_divergence(const Failure& failure,
                                     const std::optional<gpu::GpuSolver>& solver) {
  if (failure.cause != Cause::kDiverged) return failure;
  return {Cause::kCheckFailed,
          fmt::format("The water diverged in step {}.", solver ? solver->progress().step + 1 : 0)};
}

}  // namespace

const char* headline_of(Verdict verdict) {
  constexpr std::array<const char*, kVerdictNames.size()> kHeadlines = {
      "Your edit agrees with the reference.",
      "Your edit does not compile.",
      "Your edit cannot be launched.",
      "Your edit is wrong.",
      "Your edit reaches out of bounds.",
      "Your edit crashed.",
      "Your edit did not finish.",
      "Your edit compiles, but it has not been run."};
  return kHeadlines.at(static_cast<std::size_t>(verdict));
}

std::optional<Trial> judge_unlaunched(const gpu::Card& card, const gpu::Plan& plan) {
  try {
    const auto program = gpu::request_program(plan.variant).get();
    if (Status refusal = gpu::predict_refusal(card, plan, *program))
      return Trial{Verdict::kRefused, refusal};
  } catch (const Error& error) {
    return Trial{Verdict::kDoesNotCompile, error.failure()};
  }
  return std::nullopt;
}

Trial too_slow_trial(double seconds) {
  return {Verdict::kTooSlow,
          Failure{Cause::kGpuRefused,
                  fmt::format("The trial had not ended after {:g} s, and was stopped. Does a loop "
                              "never end? If the kernels are only slow, raise --time-limit.",
                              seconds)}};
}

Trial try_on_virtual_gpu(const Model& model, const State& state, const Settings& settings,
                         const std::stop_token& stop) {
  std::optional<gpu::GpuSolver> solver;
  Trial trial;
  try {
    exercise(solver.emplace(model, settings, gpu::make_virtual_gpu(settings.virtual_gpu, stop)),
             state, trial);
  } catch (const Error& error) {
    trial.verdict = virtual_verdict_on(error.failure());
    trial.failure = without_advice_on_divergence(error.failure(), solver);
  }
  return trial;
}

Trial try_settings(const Model& model, const State& state, const Settings& settings) {
  const gpu::AddressCheck addresses;
  std::optional<gpu::GpuSolver> solver;
  Trial trial;
  try {
    exercise(solver.emplace(model, settings), state, trial);
  } catch (const Error& error) {
    trial.verdict = verdict_on(error.failure(), gpu::AddressCheck::gpu_has_crashed());
    trial.failure = without_advice_on_divergence(error.failure(), solver);
    if (trial.verdict == Verdict::kOutOfBounds || trial.verdict == Verdict::kCrashed) {
      trial.failure->message =
          fmt::format("In its trial, {} ended with {}.",
                      error.failure().kernel.empty() ? "a kernel" : error.failure().kernel,
                      error.failure().cuda_error);
    }
  }
  // A stray access explains a wrong result better than the result does.
  const Status stray = addresses.violation();
  if (stray) return {Verdict::kOutOfBounds, stray};
  return trial;
}

}  // namespace spillway
