// A number in a file that may be written as a formula: "0.1 * sin(2 * pi * t)".
#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <memory>
#include <string>

namespace spillway {

class Formula {
 public:
  // Implicit, since a plain number is the usual case.
  Formula(double constant = 0) : constant_(constant) {}

  // Each letter of `variables` names one of operator()'s three arguments; '-' leaves one unnamed.
  // Throws std::invalid_argument, with the cause.
  Formula(const std::string& text, std::string_view variables);

  // Safe from any thread.
  [[nodiscard]] double operator()(glm::dvec3 arguments) const;
  [[nodiscard]] bool is_zero() const { return !parsed_ && constant_ == 0; }

 private:
  struct Parsed;

  double constant_ = 0;
  std::shared_ptr<Parsed> parsed_;
};

using VectorFormula = std::array<Formula, 3>;

inline glm::dvec3 evaluate(const VectorFormula& vector, glm::dvec3 arguments) {
  return {vector[0](arguments), vector[1](arguments), vector[2](arguments)};
}

}  // namespace spillway
