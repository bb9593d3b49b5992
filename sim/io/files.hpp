// Whole files in and out. Both throw Error, naming the path and the system's reason.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace spillway {

// Refuses files of more than `most_bytes`, and text that is not UTF-8 by its byte-order mark.
std::string read_text(const std::filesystem::path& path, std::size_t most_bytes);

// The file appears whole or not at all, and a failure leaves an older one as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

// For long commands, which should learn of a bad path before the work and not after.
void require_writable(const std::filesystem::path& path);

}  // namespace spillway
