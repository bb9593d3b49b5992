#pragma once

#include <string>
#include <string_view>

namespace spillway {

// Throws Error, naming the file and the line, for two kinds of text that toml++ 3.3 cannot take:
// - A key of very many dotted parts. Each is a table in a table, and the library's recursion
// through
//   them overflows the stack. It limits only the depth of brackets.
// - A character beyond ASCII outside strings and comments. TOML forbids it, but the library's test
// for
//   white space has undefined behaviour for many such characters.
void require_safe_for_toml_parser(std::string_view toml_text, const std::string& name);

}  // namespace spillway
