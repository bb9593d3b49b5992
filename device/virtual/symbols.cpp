#include "device/virtual/symbols.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "base/rounding.hpp"
#include "base/text.hpp"

namespace spillway::vgpu {
namespace {

using Kind = syntax::Operand::Kind;

std::uint32_t rounded_up(std::uint64_t value, std::uint32_t unit) {
  return static_cast<std::uint32_t>(round_up(static_cast<std::int64_t>(value), unit));
}

// "_ZZ3sumPfE4tile" gives "tile".
std::string variable_name(const std::string& symbol) {
  const std::string whole = demangled(symbol);
  const std::size_t colon = whole.rfind(':');
  return colon == std::string::npos ? whole : whole.substr(colon + 1);
}

std::uint64_t number_bits(const syntax::Operand& number, unsigned bytes) {
  if (number.kind != Kind::kFloat64 || bytes == 8) return number.bits;
  return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(number.bits)));
}

}  // namespace

Symbols::Symbols(const syntax::Module& module, Code& code, AddressSpace& memory,
                 const std::map<std::string, Region*>& placed)
    : code_(code), memory_(memory), regions_(placed) {
  code.shared_variables.push_back(memory.find(memory.dynamic_shared_base()));
  for (const syntax::Function& function : module.functions) {
    if (!function.has_body) continue;
    Region& region =
        memory.reserve(Space::kFunction, 0, "the function " + demangled(function.name));
    region.index = code.functions.size();
    regions_[function.name] = &region;
    code.functions.push_back({.name = function.name, .is_kernel = function.is_kernel});
  }
  for (const syntax::Variable& variable : module.variables) {
    if (!placed.contains(variable.name)) add_variable(variable);
  }
  // A value can be the address of a later variable.
  for (const syntax::Variable& variable : module.variables) initialise(variable);
}

void Symbols::add_variable(const syntax::Variable& variable) {
  const std::string name = variable_name(variable.name);
  Region*& region = regions_[variable.name];
  if (variable.space == "shared" && variable.elements == 0) {
    region = memory_.find(memory_.dynamic_shared_base());
  } else if (variable.space == "shared") {
    region = &memory_.reserve(Space::kShared, variable.bytes(),
                              fmt::format("the shared variable '{}'", name));
    region->index = code_.shared_variables.size();
    code_.shared_variables.push_back(region);
  } else {
    const bool is_constant = variable.space == "const";
    region = &memory_.allocate(
        is_constant ? Space::kConstant : Space::kGlobal, variable.bytes(),
        fmt::format("the {} variable '{}'", is_constant ? "__constant__" : "__device__", name));
    std::ranges::fill(region->owned_data, std::byte{0});
    region->mark_initialised(region->begin, region->bytes);
    code_.variables[variable.name] = region;
  }
}

void Symbols::initialise(const syntax::Variable& variable) {
  std::byte* next = regions_.at(variable.name)->data;
  if (variable.initial_values.size() > variable.elements)
    throw Lacking{"the values of " + variable.name};
  for (const syntax::Operand& value : variable.initial_values) {
    std::uint64_t bits = number_bits(value, variable.element_bytes);
    // A function that the module does not define keeps the address zero, and a call of it is
    // refused.
    if (value.kind == Kind::kName && regions_.contains(value.name))
      bits += regions_.at(value.name)->begin;
    std::memcpy(next, &bits, std::min<std::size_t>(variable.element_bytes, sizeof bits));
    next += variable.element_bytes;
  }
}

FrameRange Symbols::add_to_frame(const syntax::Variable& variable) {
  const FrameRange range{rounded_up(frame_end_, variable.alignment),
                         static_cast<std::uint32_t>(variable.bytes())};
  frame_end_ = range.offset + range.bytes;
  std::uint32_t& frame_bytes = code_.functions[function_].frame_bytes;
  frame_bytes = std::max(frame_bytes, rounded_up(frame_end_, 16));
  return frame_[variable.name] = range;
}

void Symbols::enter(const syntax::Function& source, std::uint32_t index) {
  function_ = index;
  registers_.clear();
  register_families_.clear();
  frame_.clear();
  kernel_parameters_.clear();
  frame_end_ = 0;
  Function& function = code_.functions[index];
  for (const syntax::Variable& result : source.results) function.result = add_to_frame(result);
  std::uint32_t end = 0;
  for (const syntax::Variable& parameter : source.parameters) {
    if (source.is_kernel) {
      const FrameRange range{rounded_up(end, parameter.alignment),
                             static_cast<std::uint32_t>(parameter.bytes())};
      end = range.offset + range.bytes;
      function.parameters.push_back(kernel_parameters_[parameter.name] = range);
    } else {
      function.parameters.push_back(add_to_frame(parameter));
    }
  }
}

void Symbols::declare(const syntax::Variable& variable) {
  const std::uint8_t slots = variable.element_bytes > 4 ? 2 : 1;
  if (variable.space == "reg" && variable.element_bytes > 8) return;  // a use of it is refused
  if (variable.space == "reg" && variable.is_numbered) {
    register_families_[variable.name] = slots;
  } else if (variable.space == "reg") {
    registers_[variable.name] = {register_count_++, Operand::kRegisters, slots};
  } else if (variable.space == "local" || variable.space == "param") {
    (void)add_to_frame(variable);
  } else {
    add_variable(variable);
    initialise(variable);
  }
}

void Symbols::close_scope() {
  frame_end_ = scope_ends_.back();
  scope_ends_.pop_back();
}

std::optional<Operand> Symbols::register_named(const std::string& name) {
  if (const auto found = registers_.find(name); found != registers_.end()) return found->second;
  const auto family =
      register_families_.find(name.substr(0, name.find_last_not_of("0123456789") + 1));
  if (family == register_families_.end()) return std::nullopt;
  return registers_[name] = {register_count_++, Operand::kRegisters, family->second};
}

Address Symbols::address_of(const std::string& name) {
  if (const FrameRange* parameter = kernel_parameter(name))
    return memory_.parameter_base() + parameter->offset;
  const auto found = regions_.find(name);
  if (found == regions_.end()) throw Lacking{fmt::format("'{}'", demangled(name))};
  const Region& region = *found->second;
  if (region.space == Space::kShared)
    code_.functions[function_].shared_variables.push_back(region.index);
  return region.begin;
}

Operand Symbols::constant(std::uint64_t bits) {
  const auto [found, is_new] = constants_.emplace(bits, code_.constants.size());
  if (is_new) {
    code_.constants.emplace_back().lanes.fill(static_cast<std::uint32_t>(bits));
    code_.constants.emplace_back().lanes.fill(bits >> 32U);
  }
  return {found->second, Operand::kConstants, 2};
}

Operand Symbols::input(const syntax::Operand& operand, unsigned bytes, bool is_float) {
  if (operand.kind == Kind::kList || operand.kind == Kind::kAddress || operand.is_negated ||
      (is_float && operand.kind == Kind::kInteger && operand.bits != 0))
    throw Lacking{};
  if (operand.kind != Kind::kName) return constant(number_bits(operand, bytes));
  const std::optional<Operand> named = register_named(operand.name);
  if (!named && bytes != 8) throw Lacking{};
  if (named && named->slots < bytes / 4) throw Lacking{};
  return named ? *named : constant(address_of(operand.name) + operand.bits);
}

Operand Symbols::output(const syntax::Operand& operand) {
  if (operand.kind != Kind::kName) throw Lacking{};
  if (operand.name == "_") return {register_count_++, Operand::kRegisters, 2};
  const std::optional<Operand> named = register_named(operand.name);
  if (!named) throw Lacking{};
  return *named;
}

void Symbols::set_address(const syntax::Operand& operand, Instruction& instruction) {
  if (operand.kind != Kind::kAddress) throw Lacking{};
  instruction.transfer.offset = static_cast<std::int64_t>(operand.bits);
  if (const FrameRange* variable = in_frame(operand.name)) {
    instruction.transfer.is_in_frame = true;
    instruction.inputs[0] = constant(memory_.local_base() + variable->offset);
  } else {
    instruction.inputs[0] = operand.name.empty() ? constant(0) : input({.name = operand.name}, 8);
  }
}

const FrameRange* Symbols::in_frame(const std::string& name) const {
  return frame_.contains(name) ? &frame_.at(name) : nullptr;
}

const FrameRange* Symbols::kernel_parameter(const std::string& name) const {
  return kernel_parameters_.contains(name) ? &kernel_parameters_.at(name) : nullptr;
}

std::uint32_t Symbols::function_named(const std::string& name) const {
  const auto found = regions_.find(name);
  return found != regions_.end() && found->second->space == Space::kFunction ? found->second->index
                                                                             : kNowhere;
}

}  // namespace spillway::vgpu
