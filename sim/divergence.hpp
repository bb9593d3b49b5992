// Why a run diverged, and what to change.
#pragma once

#include <string>

#include "base/failure.hpp"
#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

// `state` is the last one that the solver reached.
std::string cause_of_divergence(const Model& model, const State& state);

// The whole message, with that cause.
Failure divergence_in(const Model& model, const State& state);

}  // namespace spillway
