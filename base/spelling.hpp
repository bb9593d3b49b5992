// Suggests the name that a misspelt word probably means.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace spillway {

// " Did you mean 'x'?", or nothing if no candidate is close.
std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace spillway
