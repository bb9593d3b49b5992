#include "base/formula.hpp"

#include <muParser.h>

#include <mutex>
#include <numbers>
#include <stdexcept>

namespace spillway {

struct Formula::Parsed {
  std::mutex mutex;
  mu::Parser parser;
  glm::dvec3 arguments{};
};

Formula::Formula(const std::string& text, std::string_view variables)
    : parsed_(std::make_shared<Parsed>()) {
  mu::Parser& parser = parsed_->parser;
  try {
    parser.DefineConst("pi", std::numbers::pi);
    for (int k = 0; k < std::ssize(variables); ++k) {
      if (variables[k] != '-')
        parser.DefineVar(std::string(1, variables[k]), &parsed_->arguments[k]);
    }
    parser.SetExpr(text);
    (void)parser.Eval();
  } catch (const mu::ParserError& error) {
    throw std::invalid_argument(error.GetMsg());
  }
  // "0,5 * t" would be read as two formulas, and the last one taken.
  if (parser.GetNumResults() != 1)
    throw std::invalid_argument("Write decimals with a point, not a comma.");
}

double Formula::operator()(glm::dvec3 arguments) const {
  if (!parsed_) return constant_;
  const std::scoped_lock lock(parsed_->mutex);
  parsed_->arguments = arguments;
  return parsed_->parser.Eval();
}

}  // namespace spillway
