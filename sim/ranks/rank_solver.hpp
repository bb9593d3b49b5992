// A solver whose particles are spread over the ranks of a communicator.
#pragma once

#include "sim/rank_control.hpp"
#include "sim/ranks/communicator.hpp"

namespace spillway::ranks {

// It holds the model's initial state. Without an axis, cut_axis_of() chooses one. Collective, and
// throws Error.
std::unique_ptr<Solver> make_rank_solver(Communicator& ranks, const Model& model, Backend backend,
                                         const Settings& settings, std::optional<int> axis);

}  // namespace spillway::ranks
