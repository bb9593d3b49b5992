// Splitting, parsing and quoting text. The views point into the argument.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spillway {

std::string_view trimmed(std::string_view text);

// The parts between separators, trimmed. Empty ones are kept.
std::vector<std::string_view> split(std::string_view text, char separator);

// Without their line ends, of either kind.
std::vector<std::string_view> lines_of(std::string_view text);

std::string lowered(std::string text);

bool has(std::string_view text, std::string_view part);

// What follows the first `label`; nothing if it is not there.
std::string_view text_after(std::string_view text, std::string_view label);

// The whole number that the text starts with, after any blanks; zero if there is none.
int leading_int(std::string_view text);

// The whole text as a number from `low` to `high`. Else throws Error, which starts with `expected`.
int parse_int(std::string_view text, int low, int high, std::string_view expected);

// Splits at blanks outside quotes, as a shell would. Nothing is expanded.
std::vector<std::string> split_words(std::string_view text);

// The reverse: a line that can be pasted into a shell.
std::string shell_line(std::span<const std::string> words);

// As one field of a CSV file, in quotes.
std::string csv_text(std::string_view text);

// With an apostrophe before whatever a spreadsheet would run as a formula, so that it stays text.
std::string without_formulas(std::string_view text);

// "_Z3addPfi" gives "add(float*, int)". Any other text is returned as it is.
std::string demangled(const std::string& symbol);

}  // namespace spillway
