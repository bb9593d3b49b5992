// The names that an instruction can use, and the operands that they stand for.
#pragma once

#include <map>
#include <string>

#include "device/virtual/code.hpp"
#include "device/virtual/syntax.hpp"

namespace spillway::vgpu {

// Thrown while an instruction is decoded. The instruction is then refused if a thread reaches it.
struct Lacking {
  std::string what;
};

class Symbols {
 public:
  // Gives every variable and function of the module its address, and the variables their values.
  Symbols(const syntax::Module& module, Code& code, AddressSpace& memory,
          const std::map<std::string, Region*>& placed);

  // Starts on the function with this index in Code::functions, and lays out its parameters.
  void enter(const syntax::Function& source, std::uint32_t index);
  void declare(const syntax::Variable& variable);
  // The arguments of one call are declared in a scope, and the next call uses their memory again.
  void open_scope() { scope_ends_.push_back(frame_end_); }
  void close_scope();

  // These throw Lacking. `bytes` is the size in which the instruction reads a number.
  [[nodiscard]] Operand input(const syntax::Operand& operand, unsigned bytes,
                              bool is_float = false);
  [[nodiscard]] Operand output(const syntax::Operand& operand);
  // Sets inputs[0], and the offset and frame of `transfer`.
  void set_address(const syntax::Operand& operand, Instruction& instruction);

  [[nodiscard]] Operand constant(std::uint64_t bits);
  // Both give null if the name is of something else.
  [[nodiscard]] const FrameRange* in_frame(const std::string& name) const;
  [[nodiscard]] const FrameRange* kernel_parameter(const std::string& name) const;
  // Its index in Code::functions, or kNowhere if the module does not define it.
  [[nodiscard]] std::uint32_t function_named(const std::string& name) const;

 private:
  void add_variable(const syntax::Variable& variable);
  void initialise(const syntax::Variable& variable);
  [[nodiscard]] FrameRange add_to_frame(const syntax::Variable& variable);
  [[nodiscard]] std::optional<Operand> register_named(const std::string& name);
  [[nodiscard]] Address address_of(const std::string& name);

  Code& code_;
  AddressSpace& memory_;
  std::map<std::string, Region*> regions_;
  std::map<std::uint64_t, std::uint32_t> constants_;

  // Of the current function.
  std::uint32_t function_ = 0;
  std::map<std::string, Operand> registers_;
  std::map<std::string, std::uint8_t> register_families_;  // "%r" and the slots of each
  std::uint32_t register_count_ = 0;
  std::map<std::string, FrameRange> frame_;
  std::map<std::string, FrameRange> kernel_parameters_;
  std::uint32_t frame_end_ = 0;
  std::vector<std::uint32_t> scope_ends_;
};

}  // namespace spillway::vgpu
