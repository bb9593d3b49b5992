// How much of the host's memory this process may use.
#pragma once

#include <filesystem>
#include <string>

namespace spillway {

// What the system and this process's control group leave free.
double available_host_bytes();
// The same, from the folders proc/ and sys/ in `root`.
double available_host_bytes_under(const std::filesystem::path& root);

// "1.5 GiB"
std::string format_bytes(double bytes);

}  // namespace spillway
