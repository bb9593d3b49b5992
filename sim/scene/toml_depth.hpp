#pragma once

#include <string>
#include <string_view>

namespace spillway {

// Each part of a dotted key is a table inside a table, and toml++ visits those by recursion. It
// limits the depth of brackets but not of keys, so a very long key would overflow the stack. Throws
// Error for such a key, naming the file and the line.
void require_shallow_keys(std::string_view toml_text, const std::string& name);

}  // namespace spillway
