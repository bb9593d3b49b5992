// Strict reading of one TOML table: every complaint names the file, the line and the key.
#pragma once

#include <toml++/toml.h>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/formula.hpp"

namespace spillway {

class TomlSection {
 public:
  using Keys = std::vector<std::string_view>;
  struct Range {
    double low;
    double high;
  };

  // `title` is how messages name the table: "[tank]". Keys outside `known` are refused.
  TomlSection(const toml::table& table, std::string file, std::string title, const Keys& known);

  [[nodiscard]] bool has(std::string_view key) const { return table_->contains(key); }
  [[nodiscard]] std::optional<double> number(std::string_view key, Range range) const;
  [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  [[nodiscard]] std::optional<std::size_t> choice(std::string_view key,
                                                  std::span<const std::string_view> names) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
  [[nodiscard]] bool is_list(std::string_view key) const { return (*table_)[key].is_array(); }
  // A number or a formula, or a vector of either; zero if the key is missing.
  [[nodiscard]] Formula formula(std::string_view key, std::string_view variables) const;
  [[nodiscard]] VectorFormula formulas(std::string_view key, int dimension,
                                       std::string_view variables) const;
  [[nodiscard]] int vector_length(std::string_view key) const;  // 2 or 3
  [[nodiscard]] glm::dvec3 vector(std::string_view key, int dimension) const;
  [[nodiscard]] std::vector<glm::dvec2> pairs(std::string_view key) const;  // [[a, b], [c, d], ...]
  [[nodiscard]] std::optional<TomlSection> section(std::string_view key, const Keys& known) const;
  [[nodiscard]] std::vector<TomlSection> sections(std::string_view key, const Keys& known) const;

  // Blames the key's line if the key is there, else the table's.
  [[noreturn]] void fail(std::string_view key, std::string_view problem) const;

 private:
  void require_length(std::string_view key, int dimension) const;
  [[nodiscard]] Formula formula_in(const toml::node& node, std::string_view key,
                                   std::string_view variables) const;
  const toml::table* table_;
  std::string file_;
  std::string title_;
};

}  // namespace spillway
