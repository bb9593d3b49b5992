// One step of several ranks against the reference. Each rank checks its own particles. For that it
// fetches the water around its slab once more, so the check does not rely on the halo.
#pragma once

#include "base/check.hpp"
#include "sim/ranks/domain.hpp"

namespace spillway::ranks {

// The checks are those of judge_step(). Collective.
std::vector<Check> check_step_on_ranks(Domain& domain, const std::function<void()>& take_step);

}  // namespace spillway::ranks
