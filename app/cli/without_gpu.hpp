// What a user with no GPU can do in place of a command that needs one.
#pragma once

#include "app/cli/command_line.hpp"
#include "base/failure.hpp"

namespace spillway::app {

// The library advises --backend cpu. For a command that refuses that flag, this replaces the
// advice.
Failure with_advice_for(const Invocation& invocation, Failure failure);

}  // namespace spillway::app
