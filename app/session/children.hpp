// What may ruin a CUDA context is done by a second copy of this program, which is then thrown away.
#pragma once

#include <stop_token>

#include "device/faults.hpp"
#include "sim/measure/trial.hpp"
#include "sim/touch.hpp"

namespace spillway::app {

constexpr const char* kThisProgram = "/proc/self/exe";

// try_settings(), with a time limit. Throws Error only if no child can be started.
Trial try_in_child(const Scene& scene, const Tuning& tuning, const State& state,
                   const Settings& settings, double most_seconds, const std::stop_token& stop = {});

// Throws Error.
gpu::FaultRun provoke_in_child(const gpu::Fault& fault, const std::stop_token& stop = {});

// For a child, so that no runaway kernel outlives the one who holds its time limit.
void end_with_parent();

}  // namespace spillway::app
