#pragma once

#include <span>
#include <string>

#include "sim/measure/sweep.hpp"

namespace spillway {

// A header and a line a row (RFC 4180). What a row does not have is left empty.
std::string sweep_csv(std::span<const SweepRow> rows);

}  // namespace spillway
