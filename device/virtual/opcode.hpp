// The name of a PTX instruction, such as ld.global.v2.f32, divided at its dots.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace spillway::vgpu {

struct Type {
  char kind = 0;  // 'b' for bits, 's', 'u', 'f', or 'p' for a predicate
  int bits = 0;

  [[nodiscard]] bool is_float() const { return kind == 'f'; }
  [[nodiscard]] bool is_signed() const { return kind == 's'; }
};

// A decoder takes each modifier that it understands. If one is left over, the instruction is
// refused, so no modifier is ever ignored by accident.
class Opcode {
 public:
  explicit Opcode(std::string_view text) : modifiers_(split(text, '.')), name_(modifiers_.front()) {
    modifiers_.erase(modifiers_.begin());
    std::erase_if(modifiers_, [&](std::string_view word) {
      const bool is_type = word.size() > 1 && has("bsuf", word.substr(0, 1)) &&
                           word.find_first_not_of("0123456789", 1) == std::string_view::npos;
      if (is_type) types_.push_back({word[0], leading_int(word.substr(1))});
      if (word == "pred") types_.push_back({'p', 32});
      return is_type || word == "pred";
    });
  }

  [[nodiscard]] std::string_view name() const { return name_; }
  // Of the result, and for cvt then of the input. Its kind is zero if there is no such type.
  [[nodiscard]] Type type(std::size_t index = 0) const {
    return index < types_.size() ? types_[index] : Type{};
  }
  [[nodiscard]] bool is_understood() const { return modifiers_.empty(); }

  bool take(std::string_view modifier) { return std::erase(modifiers_, modifier) > 0; }
  // Returns the one that it took, or nothing.
  std::string_view take_one_of(std::initializer_list<std::string_view> choices) {
    const auto* found =
        std::ranges::find_if(choices, [&](std::string_view choice) { return take(choice); });
    return found != choices.end() ? *found : "";
  }
  // For hints that change no result.
  void ignore(std::initializer_list<std::string_view> prefixes) {
    for (const std::string_view prefix : prefixes)
      std::erase_if(modifiers_, [&](std::string_view word) { return word.starts_with(prefix); });
  }

 private:
  std::vector<std::string_view> modifiers_;
  std::string_view name_;
  std::vector<Type> types_;
};

}  // namespace spillway::vgpu
