// SPILLWAY_ASSERT(condition) states an invariant: something that is true unless Spillway itself has
// a mistake. It is checked in every build, so keep it out of loops over pairs of particles. Bad
// input is no such mistake, and throws bad_input() instead.
#pragma once

#include <source_location>

namespace spillway {

// Throws std::logic_error, which the program reports as an internal error.
[[noreturn]] void fail_assertion(const char* condition,
                                 std::source_location where = std::source_location::current());

}  // namespace spillway

#define SPILLWAY_ASSERT(condition) ((condition) ? void() : ::spillway::fail_assertion(#condition))
