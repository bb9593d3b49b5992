// Work that may destroy a CUDA context runs in a child process, which is a copy of this program.
#pragma once

#include <stop_token>

#include "device/faults.hpp"
#include "sim/measure/trial.hpp"
#include "sim/touch.hpp"

namespace spillway::app {

constexpr const char* kThisProgram = "/proc/self/exe";

// try_settings() or try_on_virtual_gpu(), with a time limit. Throws Error only if no child can be
// started.
Trial try_in_child(const Scene& scene, const Tuning& tuning, const State& state,
                   const Settings& settings, double most_seconds, const std::stop_token& stop = {},
                   Backend backend = Backend::kGpu);

// `arch` is the card that the virtual GPU behaves as. Throws Error.
gpu::FaultRun provoke_in_child(const gpu::Fault& fault, const std::stop_token& stop = {},
                               Backend backend = Backend::kGpu, const std::string& arch = {});

// A child calls this. Only its parent enforces the time limit, so it must end with the parent.
void end_with_parent();

}  // namespace spillway::app
