#include "base/toml_change.hpp"

#include <algorithm>
#include <regex>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "base/toml_file.hpp"

namespace spillway {
namespace {

// The table has the one key "value". Its nodes carry `label` as their file's name, so that a later
// message about the value blames the change.
toml::table parse_changed_value(std::string_view text, const std::string& label) {
  try {
    toml::table parsed = parse_toml(fmt::format("value = {}", text), label);
    if (parsed.size() == 1) return parsed;
  } catch (const Error&) {
    if (has("[{\"'", text.substr(0, 1)) || has(text, "'''"))
      throw bad_input("{}: the value is not valid TOML. Are its brackets and quotes closed?",
                      label);
  }
  return parse_toml(fmt::format("value = '''{}'''", text), label);
}

bool is_index(std::string_view part) {
  return part.size() < 10 && part.find_first_not_of("0123456789") == std::string_view::npos;
}

// Null if `part` is neither a name in the list nor an index.
toml::node* chosen_item(toml::array& list, std::string_view part, const std::string& label) {
  for (toml::node& item : list) {
    if (item.is_table() && (*item.as_table())["name"].value<std::string>() == part) return &item;
  }
  if (!is_index(part)) return nullptr;
  if (toml::node* item = list.get(leading_int(part))) return item;
  throw bad_input("{}: the indices of that list go from 0 to {}.", label, std::ssize(list) - 1);
}

}  // namespace

void apply_change(toml::table& root, std::string_view change) {
  constexpr std::size_t kMostLetters = 200;
  const std::string label = fmt::format("--set {}", change);
  const std::size_t equals = change.find('=');
  const std::string key =
      std::regex_replace(std::string(change.substr(0, std::min(equals, kMostLetters))),
                         std::regex(R"(\[(\d+)\])"), ".$1");
  const std::vector<std::string_view> parts = split(key, '.');
  if (equals > kMostLetters || std::ranges::count(parts, "") > 0 ||
      trimmed(change.substr(equals + 1)).empty())
    throw bad_input("--set takes KEY=VALUE, such as physics.density=1025, not '{}'.", change);
  toml::table parsed = parse_changed_value(trimmed(change.substr(equals + 1)), label);
  toml::node& value = parsed.at("value");

  toml::node* node = &root;
  for (std::size_t k = 0; k < parts.size();) {
    const bool is_last = k + 1 == parts.size();
    if (toml::table* table = node->as_table()) {
      if (is_last) {
        table->insert_or_assign(parts[k], std::move(value), toml::preserve_source_value_flags);
        return;
      }
      if (!table->contains(parts[k]))
        table->insert(parts[k], std::move(*parse_changed_value("{}", label).get("value")));
      node = table->get(parts[k++]);
      continue;
    }
    toml::array* list = node->as_array();
    if (list == nullptr)
      throw bad_input("{}: '{}' is one value, and has no parts.", label, parts[k - 1]);
    if (toml::node* item = chosen_item(*list, parts[k], label)) {
      const auto place = std::ranges::find(*list, item, [](toml::node& one) { return &one; });
      if (is_last) {
        list->replace(place, std::move(value));
        return;
      }
      node = item;
      ++k;
    } else if (list->size() == 1) {
      node = &list->front();
    } else {
      throw bad_input(
          "{0}: '{1}' is a list of {2}, and none is named '{3}'. Choose one by its name, or by its "
          "index from zero, as in {1}.0",
          label, parts[k - 1], list->size(), parts[k]);
    }
  }
}

}  // namespace spillway
