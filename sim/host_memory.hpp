// Linux grants almost any allocation and kills the process later, so sizes are checked beforehand.
#pragma once

#include <filesystem>
#include <string>

#include "base/memory.hpp"
#include "sim/scene/model.hpp"

namespace spillway {

// Throws Error unless `bytes` are free.
void require_host_memory(const Model& model, double bytes);

// The advice that ends every message about a size that does not fit.
std::string too_large_message(const Model& model, double needed, double available,
                              std::string_view where);

}  // namespace spillway
