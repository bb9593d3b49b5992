#include "base/toml_section.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/failure.hpp"
#include "base/spelling.hpp"

namespace spillway {
namespace {

std::optional<double> as_number(const toml::node& node) {
  if (const auto* integer = node.as_integer()) return static_cast<double>(integer->get());
  if (const auto* real = node.as_floating_point()) return real->get();
  return std::nullopt;
}

}  // namespace

TomlSection::TomlSection(const toml::table& table, std::string file, std::string title,
                         const Keys& known)
    : table_(&table), file_(std::move(file)), title_(std::move(title)) {
  for (const auto& [key, value] : table) {
    if (std::ranges::find(known, key.str()) == known.end()) {
      fail(key.str(), fmt::format("is not a known key.{} Known here: {}",
                                  did_you_mean(key.str(), known), fmt::join(known, ", ")));
    }
  }
}

void TomlSection::fail(std::string_view key, std::string_view problem) const {
  const toml::node* node = table_->get(key);
  const toml::source_region& source = (node != nullptr ? node : table_)->source();
  // A value that apply_change() has put in has no line in the file.
  const std::string place = source.path && *source.path != file_
                                ? *source.path
                                : fmt::format("{}:{}", file_, std::max(source.begin.line, 1U));
  throw bad_input("{}: '{}'{}{} {}.", place, key, title_.empty() ? "" : " in ", title_, problem);
}

std::optional<double> TomlSection::number(std::string_view key, Range range) const {
  if (!has(key)) return std::nullopt;
  const std::optional<double> value = as_number(table_->at(key));
  if (!value) fail(key, "must be a number, with no quotes or unit");
  if (!(*value >= range.low && *value <= range.high)) {
    fail(key, fmt::format("is {}, but must be from {} to {}", *value, range.low, range.high));
  }
  return value;
}

std::optional<bool> TomlSection::flag(std::string_view key) const {
  if (has(key) && !table_->at(key).is_boolean()) fail(key, "must be true or false, with no quotes");
  return (*table_)[key].value<bool>();
}

std::optional<std::string> TomlSection::text(std::string_view key) const {
  if (has(key) && !table_->at(key).is_string()) fail(key, "must be text, in quotes");
  return (*table_)[key].value<std::string>();
}

int TomlSection::vector_length(std::string_view key) const {
  if (!has(key)) fail(key, "is missing");
  const toml::array* array = table_->at(key).as_array();
  if (array == nullptr || array->size() < 2 || array->size() > 3) {
    fail(key, "must be a list of 2 or 3 numbers, such as [0.0, 0.5]");
  }
  return static_cast<int>(array->size());
}

void TomlSection::require_length(std::string_view key, int dimension) const {
  if (const int length = vector_length(key); length != dimension) {
    fail(key, fmt::format("has {} numbers, but the tank's 'min' has {}, which makes the scene {}D",
                          length, dimension, dimension));
  }
}

std::optional<std::size_t> TomlSection::choice(std::string_view key,
                                               std::span<const std::string_view> names) const {
  const std::optional<std::string> word = text(key);
  if (!word) return std::nullopt;
  const auto found = std::ranges::find(names, *word);
  if (found == names.end()) {
    fail(key, fmt::format(R"(is "{}".{} Choose from: "{}")", *word, did_you_mean(*word, names),
                          fmt::join(names, R"(", ")")));
  }
  return found - names.begin();
}

std::vector<std::string> TomlSection::texts(std::string_view key) const {
  std::vector<std::string> words;
  if (!has(key)) return words;
  if (!is_list(key)) fail(key, R"(must be a list, such as ["x"])");
  for (const toml::node& element : *table_->at(key).as_array()) {
    if (!element.is_string()) fail(key, R"(must hold text in quotes, such as ["x"])");
    words.push_back(element.value_or(std::string()));
  }
  return words;
}

Formula TomlSection::formula_in(const toml::node& node, std::string_view key,
                                std::string_view variables) const {
  if (const std::optional<double> value = as_number(node); value && std::isfinite(*value))
    return *value;
  if (!node.is_string()) fail(key, "must hold finite numbers, or formulas in quotes");
  try {
    return {node.value_or(std::string()), variables};
  } catch (const std::invalid_argument& error) {
    std::string names(variables);
    std::erase(names, '-');
    fail(key, fmt::format("has a formula that cannot be read. {} It may use pi and {}",
                          error.what(), fmt::join(names, ", ")));
  }
}

Formula TomlSection::formula(std::string_view key, std::string_view variables) const {
  return has(key) ? formula_in(table_->at(key), key, variables) : Formula();
}

VectorFormula TomlSection::formulas(std::string_view key, int dimension,
                                    std::string_view variables) const {
  if (!has(key)) return {};
  require_length(key, dimension);
  const toml::array& parts = *table_->at(key).as_array();
  return {formula_in(parts.front(), key, variables),
          dimension == 3 ? formula_in(parts[1], key, variables) : Formula(),
          formula_in(parts.back(), key, variables)};
}

glm::dvec3 TomlSection::vector(std::string_view key, int dimension) const {
  require_length(key, dimension);
  std::vector<double> values;
  for (const toml::node& element : *table_->at(key).as_array()) {
    const std::optional<double> value = as_number(element);
    if (!value || !std::isfinite(*value)) fail(key, "must hold finite numbers, with no quotes");
    values.push_back(*value);
  }
  return {values.front(), dimension == 3 ? values[1] : 0.0, values.back()};
}

std::vector<glm::dvec2> TomlSection::pairs(std::string_view key) const {
  constexpr std::string_view kForm = "must be a list of pairs of numbers, such as [[0, 0], [1, 2]]";
  if (!is_list(key)) fail(key, kForm);
  std::vector<glm::dvec2> pairs;
  for (const toml::node& element : *table_->at(key).as_array()) {
    const toml::array* pair = element.as_array();
    if (pair == nullptr || pair->size() != 2) fail(key, kForm);
    pairs.emplace_back(as_number(pair->front()).value_or(NAN),
                       as_number(pair->back()).value_or(NAN));
    if (!std::isfinite(pairs.back().x + pairs.back().y)) fail(key, kForm);
  }
  return pairs;
}

std::optional<TomlSection> TomlSection::section(std::string_view key, const Keys& known) const {
  if (!has(key)) return std::nullopt;
  const toml::table* table = table_->at(key).as_table();
  if (table == nullptr) fail(key, fmt::format("must be one table, headed [{}]", key));
  return TomlSection(*table, file_, fmt::format("[{}]", key), known);
}

std::vector<TomlSection> TomlSection::sections(std::string_view key, const Keys& known) const {
  std::vector<TomlSection> found;
  if (!has(key)) return found;
  const toml::array* array = table_->at(key).as_array();
  if (array == nullptr || !(array->empty() || array->is_array_of_tables())) {
    fail(key, fmt::format("must be headed [[{}]], with double brackets", key));
  }
  for (const toml::node& element : *array) {
    found.emplace_back(*element.as_table(), file_, fmt::format("[[{}]]", key), known);
  }
  return found;
}

}  // namespace spillway
