// With no card, edited kernels have their trial on the virtual GPU. No fault there can harm the
// process, so it needs no child process.
#pragma once

#include <stop_token>

#include "app/session/small_copy.hpp"
#include "sim/measure/trial.hpp"

namespace spillway::app {

// try_on_virtual_gpu() on a small copy of the water, with a time limit. Throws Error.
Trial try_on_small_copy(const Model& model, const State& state, const Settings& settings,
                        double most_seconds, const std::stop_token& stop);

}  // namespace spillway::app
