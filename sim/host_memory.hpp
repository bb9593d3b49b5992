// Linux grants almost any allocation and kills the process later, so sizes are checked beforehand.
#pragma once

#include <filesystem>
#include <string>

#include "sim/scene/model.hpp"

namespace spillway {

// What the system and this process's control group leave free.
double available_host_bytes();
// The same, from the folders proc/ and sys/ in `root`.
double available_host_bytes_under(const std::filesystem::path& root);

// Throws Error unless `bytes` are free.
void require_host_memory(const Model& model, double bytes);

// The advice that ends every message about a size that does not fit.
std::string too_large_message(const Model& model, double needed, double available,
                              std::string_view where);

// "1.5 GiB"
std::string format_bytes(double bytes);

}  // namespace spillway
