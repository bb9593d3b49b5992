#include "device/virtual/narrow_loads.hpp"

#include <fmt/format.h>

#include <map>

#include "base/text.hpp"

namespace spillway::vgpu {
namespace {

using Mentions = std::map<std::string, int>;  // of each register

// The indices of the elements whose registers some other instruction names too.
std::vector<std::size_t> used_elements(const syntax::Statement& load, const Mentions& mentions) {
  const std::vector<syntax::Operand> elements = load.operands.front().parts();
  std::vector<std::size_t> used;
  for (std::size_t k = 0; k < elements.size(); ++k) {
    if (elements[k].name != "_" && mentions.at(elements[k].name) > 1) used.push_back(k);
  }
  return used;
}

// The same load, of `count` elements from the element `first` on.
syntax::Statement part_of_load(syntax::Statement load, std::size_t first, std::size_t count) {
  const std::vector<syntax::Operand> elements = load.operands.front().parts();
  load.name.replace(load.name.find(fmt::format(".v{}", elements.size())), 3,
                    count == 2 ? ".v2" : "");
  if (count == 1) {
    load.operands.front() = elements[first];
  } else {
    load.operands.front().list = std::make_shared<const std::vector<syntax::Operand>>(
        std::vector{elements[first], elements[first + 1]});
  }
  load.operands.at(1).bits += first * (load.name.ends_with("64") ? 8 : 4);
  return load;
}

bool is_plain_vector_load(const syntax::Statement& statement) {
  const std::string& name = statement.name;
  return statement.kind == syntax::Statement::Kind::kInstruction && name.starts_with("ld.") &&
         (has(name, ".v2.") || has(name, ".v4.")) &&
         (name.ends_with("32") || name.ends_with("64")) && !has(name, ".volatile") &&
         !has(name, ".param");
}

}  // namespace

void narrow_loads(syntax::Function& function) {
  Mentions mentions;
  for (const syntax::Statement& statement : function.body) {
    for (const syntax::Operand& operand : statement.operands) {
      for (const syntax::Operand& part : operand.parts()) ++mentions[part.name];
    }
  }
  std::vector<syntax::Statement> body;
  for (syntax::Statement& statement : function.body) {
    const auto used = is_plain_vector_load(statement) ? used_elements(statement, mentions)
                                                      : std::vector<std::size_t>();
    if (used.empty() || 2 * used.size() > statement.operands.front().parts().size()) {
      body.push_back(std::move(statement));
    } else if (used.size() == 2 && used[0] / 2 == used[1] / 2) {
      body.push_back(part_of_load(statement, used[0], 2));
    } else {
      for (const std::size_t element : used) body.push_back(part_of_load(statement, element, 1));
    }
  }
  function.body = std::move(body);
}

}  // namespace spillway::vgpu
