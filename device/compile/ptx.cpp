#include "device/compile/ptx.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "base/text.hpp"

namespace spillway::gpu {
namespace {

// A directive's value: the product, if it has one for each of x, y and z.
std::optional<int> directive(std::string_view heading, std::string_view name) {
  const std::string_view rest = text_after(heading, name);
  if (rest.empty()) return std::nullopt;
  std::int64_t product = 1;
  for (const std::string_view factor : split(rest.substr(0, rest.find('\n')), ',')) {
    product =
        std::clamp<std::int64_t>(product * leading_int(factor), 0, std::numeric_limits<int>::max());
  }
  return static_cast<int>(product);
}

// The place just past the first `mark` from `at` on, or else the end of the text.
std::size_t past(std::string_view text, std::string_view mark, std::size_t at) {
  const std::size_t found = text.find(mark, at);
  return found == std::string_view::npos ? text.size() : found + mark.size();
}

// The place after the character at `at`, or after the comment or string that starts there.
std::size_t next_in_code(std::string_view code, std::size_t at) {
  const std::string_view rest = code.substr(at);
  if (rest.starts_with("//")) return past(code, "\n", at);
  if (rest.starts_with("/*")) return past(code, "*/", at + 2);
  return rest.starts_with('"') ? past(code, "\"", at + 1) : at + 1;
}

// The place after the brace that closes the one at `open`.
std::size_t end_of_scope(std::string_view code, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < code.size(); at = next_in_code(code, at)) {
    if (code[at] == '{') ++depth;
    if (code[at] == '}' && --depth == 0) return at + 1;
  }
  return code.size();
}

// "call.uni (result), name, (arguments)" gives the name. A function may have no result.
std::string_view callee_of(std::string_view call) {
  call = trimmed(call.substr(std::min(call.find_first_of(" \t\n("), call.size())));
  if (call.starts_with('(')) call = text_after(text_after(call, ")"), ",");
  return trimmed(call.substr(0, call.find(',')));
}

}  // namespace

std::string_view ptx_function(std::string_view ptx, std::string_view symbol) {
  const std::string name = " " + std::string(symbol) + "(";
  for (auto at = ptx.find(name); at != std::string_view::npos; at = ptx.find(name, at + 1)) {
    const std::size_t begin = ptx.rfind('\n', at) + 1;
    const std::string_view before = trimmed(ptx.substr(begin, at - begin));
    if (!before.starts_with('.') || !(has(before, ".entry") || has(before, ".func"))) continue;
    const std::size_t body = ptx.find_first_of("{;", at);
    if (body == std::string_view::npos || ptx[body] == ';') continue;  // only a declaration
    return ptx.substr(begin, end_of_scope(ptx, body) - begin);
  }
  return {};
}

std::vector<std::string_view> call_tree(std::string_view ptx, std::string_view symbol) {
  std::vector<std::string_view> symbols = {symbol};
  for (std::size_t k = 0; k < symbols.size(); ++k) {
    for (const std::string_view instruction :
         ptx_instructions(ptx_body(ptx_function(ptx, symbols[k])))) {
      if (!instruction.starts_with("call")) continue;
      const std::string_view callee = callee_of(instruction);
      if (std::ranges::count(symbols, callee) == 0) symbols.push_back(callee);
    }
  }
  return symbols;
}

std::vector<std::string_view> ptx_instructions(std::string_view code) {
  std::vector<std::string_view> instructions;
  for (std::size_t at = 0; at < code.size();) {
    const std::string_view rest = code.substr(at);
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n{};/"));
    const std::size_t colon = word.find(':');
    const bool is_label = colon < word.find('.');  // but st.shared::cta is an instruction
    if (word.empty()) {
      at = next_in_code(code, at);
    } else if (is_label || word.starts_with('@')) {
      at += is_label ? colon + 1 : word.size();
    } else if (word == ".loc") {  // the one directive here that has no semicolon
      at = past(code, "\n", at);
    } else {
      if (!word.starts_with('.')) instructions.push_back(rest.substr(0, rest.find(';')));
      at = past(code, ";", at);
    }
  }
  return instructions;
}

std::string_view ptx_body(std::string_view function) { return text_after(function, "{"); }

CapAttribute cap_attribute_in(std::string_view function) {
  const std::string_view heading = function.substr(0, function.find('{'));
  const std::optional<int> most_threads = directive(heading, "\n.maxntid");
  return {directive(heading, "\n.maxnreg"),
          most_threads ? most_threads : directive(heading, "\n.reqntid"),
          directive(heading, "\n.minnctapersm")};
}

int local_array_bytes(std::string_view function) {
  return std::max(leading_int(text_after(text_after(function, "__local_depot"), "[")), 0);
}

// The list names the instructions with no outside effect, so an unknown one gives no false advice.
bool has_any_effect(std::string_view function) {
  constexpr std::array<std::string_view, 28> kHarmless = {
      "ld.",  "st.local", "st.shared", "mov.", "cvt",  "add.", "sub.", "mul.", "mad.", "fma.",
      "div.", "rem.",     "shl.",      "shr.", "and.", "or.",  "xor.", "not.", "neg.", "min.",
      "max.", "setp.",    "selp.",     "bra",  "bar",  "ret",  "abs.", "shfl."};
  return std::ranges::any_of(ptx_instructions(ptx_body(function)), [&](std::string_view text) {
    return has(text, "::cluster") ||
           std::ranges::none_of(kHarmless, [&](auto start) { return text.starts_with(start); });
  });
}

}  // namespace spillway::gpu
