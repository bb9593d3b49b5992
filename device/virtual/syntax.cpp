#include "device/virtual/syntax.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdlib>

#include "base/failure.hpp"
#include "base/text.hpp"

namespace spillway::vgpu::syntax {
namespace {

struct Token {
  std::string_view text;
  std::size_t place;  // an index into Tokens::places
};

struct Tokens {
  std::vector<Token> list;
  std::vector<SourceLine> places = {{}};
};

// clang writes after each .loc:  // inner.h:7:3 @[ outer.cu:14:89 ]
std::optional<SourceLine> place_in(std::string_view comment) {
  for (std::string_view rest = comment; !rest.empty(); rest = text_after(rest, " @[ ")) {
    std::string_view entry = rest.substr(0, rest.find(" @[ "));
    entry = entry.substr(0, entry.find_last_not_of(" ]") + 1);
    std::string_view file = entry.substr(0, entry.rfind(':'));
    // Without a column, the one number is the line.
    const std::size_t colon = file.rfind(':');
    const bool has_column =
        colon != std::string_view::npos &&
        file.find_first_not_of("0123456789", colon + 1) == std::string_view::npos;
    if (has_column) file = file.substr(0, colon);
    const int line = leading_int(entry.substr(std::min(file.size() + 1, entry.size())));
    if (line > 0 && !file.starts_with(kBuiltInFolder)) return SourceLine{std::string(file), line};
  }
  return std::nullopt;
}

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || has("_$%.", {&c, 1});
}

std::size_t token_length(std::string_view text) {
  if (text[0] == '"') return std::min(text.find('"', 1), text.size() - 1) + 1;
  std::size_t length = 0;
  while (length < text.size()) {
    if (text.substr(length).starts_with("::") && length > 0) {
      length += 2;
    } else if (is_word_character(text[length])) {
      ++length;
    } else {
      break;
    }
  }
  return std::max<std::size_t>(length, 1);
}

Tokens tokens_of(std::string_view text) {
  Tokens tokens;
  for (std::string_view line : lines_of(text)) {
    line = trimmed(line);
    const std::string_view first = line.substr(0, line.find_first_of(" \t"));
    if (first == ".loc") {
      if (const auto place = place_in(text_after(line, "// "))) tokens.places.push_back(*place);
      continue;
    }
    if (has(" .file .version .target .address_size ", fmt::format(" {} ", first))) continue;
    for (; !line.empty() && !line.starts_with("//"); line = trimmed(line)) {
      const std::size_t length = token_length(line);
      tokens.list.push_back({line.substr(0, length), tokens.places.size() - 1});
      line.remove_prefix(length);
    }
  }
  return tokens;
}

Operand list_of(std::vector<Operand> parts) {
  return {.kind = Operand::Kind::kList,
          .list = std::make_shared<const std::vector<Operand>>(std::move(parts))};
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(tokens_of(text)) {}

  Module module() {
    Module module;
    while (!peek().empty()) {
      if (accept(".visible") || accept(".extern") || accept(".weak") || accept(".common")) continue;
      if (accept(".section")) {
        skip_past("}");
      } else if (accept(".pragma") || accept(".alias")) {
        skip_past(";");
      } else if (peek() == ".entry" || peek() == ".func") {
        module.functions.push_back(function());
      } else {
        module.variables.push_back(variable());
        expect(";");
      }
    }
    return module;
  }

 private:
  [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const {
    return next_ + ahead < tokens_.list.size() ? tokens_.list[next_ + ahead].text : "";
  }
  [[nodiscard]] const SourceLine& place() const {
    return tokens_.places[next_ < tokens_.list.size() ? tokens_.list[next_].place : 0];
  }
  [[noreturn]] void fail() const {
    throw Error(
        {Cause::kGpuRefused, fmt::format("{}:{}: the virtual GPU cannot read the PTX at '{}'.",
                                         place().file, place().line, peek())});
  }
  std::string take() {
    if (peek().empty()) fail();
    return std::string(tokens_.list[next_++].text);
  }
  bool accept(std::string_view text) {
    if (peek() != text) return false;
    ++next_;
    return true;
  }
  void expect(std::string_view text) {
    if (!accept(text)) fail();
  }
  void skip_past(std::string_view text) {
    while (!accept(text)) take();
  }

  Operand number() {
    const bool is_negative = accept("-");
    const std::string text = take();
    const std::uint64_t sign = is_negative ? 1 : 0;
    if (text.starts_with("0f") || text.starts_with("0F"))
      return {Operand::Kind::kFloat32, {}, std::strtoull(&text[2], nullptr, 16) ^ sign << 31U};
    if (text.starts_with("0d") || text.starts_with("0D"))
      return {Operand::Kind::kFloat64, {}, std::strtoull(&text[2], nullptr, 16) ^ sign << 63U};
    if (has(text, ".")) {
      const auto bits = std::bit_cast<std::uint64_t>(std::strtod(text.c_str(), nullptr));
      return {Operand::Kind::kFloat64, {}, bits ^ sign << 63U};
    }
    const std::uint64_t value = std::strtoull(text.c_str(), nullptr, 0);
    return {Operand::Kind::kInteger, {}, is_negative ? -value : value};
  }

  [[nodiscard]] bool at_number() const {
    return peek() == "-" ||
           (!peek().empty() && std::isdigit(static_cast<unsigned char>(peek()[0])) != 0);
  }

  // NOLINTBEGIN(misc-no-recursion): lists hold operands
  std::vector<Operand> operands_until(std::string_view end) {
    std::vector<Operand> operands;
    while (!accept(end)) {
      if (!operands.empty()) expect(",");
      operands.push_back(operand());
    }
    return operands;
  }

  Operand operand() {
    if (at_number()) return number();
    if (accept("{")) return list_of(operands_until("}"));
    if (accept("(")) return list_of(operands_until(")"));
    if (accept("[")) {
      const std::vector<Operand> inside = operands_until("]");
      if (inside.size() != 1) return list_of(inside);
      return {Operand::Kind::kAddress, inside[0].name, inside[0].bits};
    }
    Operand named{.is_negated = accept("!")};
    named.name = take();
    if (named.name == "generic" && accept("(")) {
      named.name = take();
      expect(")");
    }
    if (accept("+") || peek() == "-") named.bits = number().bits;
    if (accept("|")) return list_of({named, operand()});
    return named;
  }
  // NOLINTEND(misc-no-recursion)

  void read_qualifiers(Variable& variable) {
    while (peek().starts_with('.')) {
      const std::string word = take();
      if (word == ".align") {
        variable.alignment = number().bits;
      } else if (word == ".pred") {
        variable.element_bytes = 4;
      } else if (const int bits = leading_int(word.substr(2)); bits >= 8) {
        variable.element_bytes = bits / 8 * (word.ends_with("x2") ? 2 : 1);
      }
    }
  }

  void read_name_and_size(Variable& variable) {
    variable.name = take();
    variable.is_numbered = accept("<");
    if (variable.is_numbered) skip_past(">");
    while (accept("[")) {
      variable.elements *= peek() == "]" ? 0 : number().bits;
      expect("]");
    }
  }

  Variable variable() {
    if (!peek().starts_with('.')) fail();
    Variable variable;
    variable.space = take().substr(1);
    read_qualifiers(variable);
    if (variable.element_bytes == 0) fail();
    variable.alignment = std::max(variable.alignment, variable.element_bytes);
    read_name_and_size(variable);
    if (accept("="))
      variable.initial_values = accept("{") ? operands_until("}") : std::vector{operand()};
    return variable;
  }

  std::vector<Variable> parameters() {
    std::vector<Variable> list;
    if (!accept("(")) return list;
    while (!accept(")")) {
      if (!list.empty()) expect(",");
      list.push_back(variable());
    }
    return list;
  }

  void read_statement(std::vector<Statement>& body) {
    using Kind = Statement::Kind;
    const SourceLine& here = place();
    if (accept(".pragma") || peek(2) == ".callprototype") {
      skip_past(";");
    } else if (peek(1) == ":") {
      Statement label{.kind = Kind::kLabel, .name = take()};
      expect(":");
      if (accept(".branchtargets")) {
        label.kind = Kind::kBranchTargets;
        label.operands = operands_until(";");
      }
      body.push_back(label);
    } else if (peek().starts_with('.')) {
      body.push_back({.kind = Kind::kVariable, .variable = variable()});
      while (accept(",")) {
        body.push_back(body.back());
        read_name_and_size(body.back().variable);
      }
      expect(";");
    } else {
      Statement instruction{.place = here};
      if (accept("@")) {
        instruction.guard.is_negated = accept("!");
        instruction.guard.name = take();
      }
      instruction.name = take();
      instruction.operands = operands_until(";");
      body.push_back(std::move(instruction));
    }
  }

  Function function() {
    Function function;
    function.is_kernel = take() == ".entry";
    function.results = parameters();
    function.name = take();
    function.parameters = parameters();
    while (peek() != "{" && peek() != ";") take();  // such as .maxntid 128
    function.has_body = take() == "{";
    for (int depth = function.has_body ? 1 : 0; depth > 0;) {
      if (accept("{")) {
        function.body.push_back({Statement::Kind::kOpen});
        ++depth;
      } else if (accept("}")) {
        if (--depth > 0) function.body.push_back({Statement::Kind::kClose});
      } else if (!accept(";")) {
        read_statement(function.body);
      }
    }
    return function;
  }

  Tokens tokens_;
  std::size_t next_ = 0;
};

}  // namespace

Module parse_ptx(std::string_view text) {
  if (!has(text.substr(0, text.find(".version")), "Generated by LLVM NVPTX Back-End"))
    throw bad_input("The virtual GPU runs only PTX that clang has compiled.");
  return Parser(text).module();
}

}  // namespace spillway::vgpu::syntax
