#include "device/virtual/code.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "device/virtual/analysis.hpp"
#include "device/virtual/instruction_decoder.hpp"
#include "device/virtual/narrow_loads.hpp"
#include "device/virtual/whole_warp.hpp"

namespace spillway::vgpu {
namespace {

using StatementKind = syntax::Statement::Kind;

class LineTable {
 public:
  explicit LineTable(Code& code) : lines_(code.lines) {}

  std::uint32_t index_of(const SourceLine& place) {
    const auto [found, is_new] = indices_.emplace(place, lines_.size());
    if (is_new) lines_.push_back(place);
    // The history of a word has 16 bits for this index.
    if (lines_.size() > 1U << 16U) throw Lacking{"device code of more than 65,536 lines"};
    return found->second;
  }

 private:
  std::vector<SourceLine>& lines_;
  std::map<SourceLine, std::uint32_t> indices_;
};

Labels labels_of(const syntax::Function& source, Code& code) {
  Labels labels;
  auto pc = static_cast<std::uint32_t>(code.instructions.size());
  for (const syntax::Statement& statement : source.body) {
    if (statement.kind == StatementKind::kInstruction) ++pc;
    if (statement.kind == StatementKind::kLabel) labels.instructions[statement.name] = pc;
  }
  labels.way_out = pc;
  for (const syntax::Statement& statement : source.body) {
    if (statement.kind != StatementKind::kBranchTargets) continue;
    labels.tables[statement.name] = code.branch_tables.size();
    std::vector<std::uint32_t>& table = code.branch_tables.emplace_back();
    for (const syntax::Operand& label : statement.operands) {
      if (!labels.instructions.contains(label.name)) throw Lacking{"the label " + label.name};
      table.push_back(labels.instructions.at(label.name));
    }
  }
  return labels;
}

// Every `ret` becomes a branch to one last instruction, which is then the function's only way out.
void decode_function(const syntax::Function& source, Symbols& symbols, LineTable& lines,
                     Code& code) {
  const std::uint32_t index = symbols.function_named(source.name);
  Function& function = code.functions[index];
  function.begin = code.instructions.size();
  const Labels labels = labels_of(source, code);
  symbols.enter(source, index);
  std::uint32_t line = lines.index_of({});
  for (const syntax::Statement& statement : source.body) {
    if (statement.kind == StatementKind::kVariable) symbols.declare(statement.variable);
    if (statement.kind == StatementKind::kOpen) symbols.open_scope();
    if (statement.kind == StatementKind::kClose) symbols.close_scope();
    if (statement.kind != StatementKind::kInstruction) continue;
    code.instructions.push_back(decode_instruction(statement, labels, symbols, code));
    code.instructions.back().line = line = lines.index_of(statement.place);
  }
  code.instructions.push_back(
      {.flow = source.is_kernel ? Flow::kExit : Flow::kReturn, .line = line});
  function.end = code.instructions.size();

  find_reconvergence(code, function);
  classify_atomics(code, function);
  allocate_slots(code, function);
}

}  // namespace

const Function* Code::kernel(std::string_view symbol) const {
  const auto found = std::ranges::find(functions, symbol, &Function::name);
  return found != functions.end() && found->is_kernel ? &*found : nullptr;
}

std::vector<std::uint32_t> Code::successors(std::uint32_t pc) const {
  const Instruction& instruction = instructions[pc];
  if (instruction.flow == Flow::kExit || instruction.flow == Flow::kReturn) return {};
  if (instruction.flow == Flow::kIndexedBranch) return branch_tables[instruction.detail];
  if (instruction.flow != Flow::kBranch) return {pc + 1};
  if (instruction.guard.slots == 0) return {instruction.target};
  return {instruction.target, pc + 1};
}

Code decode_module(std::string_view ptx, AddressSpace& memory) try {
  syntax::Module module = syntax::parse_ptx(ptx);
  for (syntax::Function& function : module.functions) narrow_loads(function);
  Code code;
  Symbols symbols(module, code, memory);
  LineTable lines(code);
  for (const syntax::Function& function : module.functions) {
    if (function.has_body) decode_function(function, symbols, lines, code);
  }
  use_whole_warp_handlers(code);
  return code;
} catch (const Lacking& lacking) {
  throw Error({Cause::kGpuRefused, fmt::format("The virtual GPU does not have {}.", lacking.what)});
}

}  // namespace spillway::vgpu
