// Changes one value in a TOML file that has been parsed.
#pragma once

#include <toml++/toml.h>

#include <string_view>

namespace spillway {

// `change` is KEY=VALUE. The key's parts are joined by dots. A table in a list is chosen by its
// `name` or by its index from zero, unless it is the only one. A value that is not TOML is taken
// as text. Missing tables are added. Throws Error.
void apply_change(toml::table& root, std::string_view change);

}  // namespace spillway
