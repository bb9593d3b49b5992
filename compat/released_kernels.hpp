// Folders that release 0.1.0 filled with its kernels. Their files use that release's names, so they
// must be compiled with that release's other files.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/embedded.hpp"

namespace spillway {
std::span<const EmbeddedFile> embedded_released_kernels();
}  // namespace spillway

namespace spillway::compat {

using TextByName = std::map<std::string, std::string>;

// The files that a user's `edited` files were copied from: `today`, or those of the release.
TextByName originals_of(const TextByName& edited, const TextByName& today);

bool is_released_kernel_file(std::string_view text);

}  // namespace spillway::compat
