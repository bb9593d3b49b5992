// Trying out kernels that may be broken in any way. A fault that slips past the checks ruins the
// process that meets it, and a loop may never end, so this belongs in a process that can be thrown
// away.
#pragma once

#include <array>
#include <stop_token>

#include "base/check.hpp"
#include "sim/gpu/plan.hpp"
#include "sim/solver.hpp"

namespace spillway {

enum class Verdict : std::uint8_t {
  kPassed,
  kDoesNotCompile,
  kRefused,
  kWrong,
  kOutOfBounds,
  kCrashed,
  kTooSlow,
  kNotRun,  // it compiles, and there is no GPU, or the virtual GPU lacks something that it uses
};
constexpr std::array<std::string_view, 8> kVerdictNames = {
    "passed",        "does_not_compile", "refused",  "wrong",
    "out_of_bounds", "crashed",          "too_slow", "not_run"};

inline std::string_view name(Verdict verdict) {
  return kVerdictNames.at(static_cast<std::size_t>(verdict));
}

// "Your edit does not compile."
const char* headline_of(Verdict verdict);

struct Trial {
  Verdict verdict = Verdict::kPassed;
  Status failure = {};
  std::vector<Check> checks = {};
};

// The verdict on a plan that does not compile, or that the card would refuse; else nothing. Waits
// for the compiler, needs no GPU, and is safe in any process.
std::optional<Trial> judge_unlaunched(const gpu::Card& card, const gpu::Plan& plan);

// From `state`, checks one step against the reference, runs on until lists have been rebuilt,
// checks another, while a Guard checks every address.
Trial try_settings(const Model& model, const State& state, const Settings& settings);

// The same on the virtual GPU, where any finding fails the trial. No fault harms the process.
Trial try_on_virtual_gpu(const Model& model, const State& state, const Settings& settings,
                         const std::stop_token& stop = {});

// The verdict on a trial that was stopped after so many seconds.
Trial too_slow_trial(double seconds);

}  // namespace spillway
