// PTX text, divided into variables, functions and statements. Nothing here knows what an
// instruction does.
//
// The text must come from clang. The licence of NVIDIA's compilers does not allow their output to
// be run on another platform, so parse_ptx() refuses it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "device/virtual/results.hpp"

namespace spillway::vgpu::syntax {

struct Operand {
  enum class Kind : std::uint8_t {
    kName,     // %r1, or a variable plus `bits` bytes
    kInteger,  // in `bits`
    kFloat32,  // its bits are in `bits`
    kFloat64,
    kAddress,  // [name + bits]
    kList,     // {a, b}, (a, b) or a|b
  };
  Kind kind = Kind::kName;
  std::string name = {};
  std::uint64_t bits = 0;
  bool is_negated = false;  // !%p1
  std::shared_ptr<const std::vector<Operand>> list = {};

  // The elements of a list. Any other operand is its own only part.
  [[nodiscard]] std::vector<Operand> parts() const { return list ? *list : std::vector{*this}; }
};

struct Variable {
  std::string space;  // "reg", "param", "local", "shared", "const" or "global"
  std::string name;
  std::uint32_t element_bytes = 0;  // a predicate has 4
  std::uint64_t elements = 1;       // zero for an array whose size is given at launch
  std::uint32_t alignment = 1;
  bool is_numbered = false;  // %r<9> declares %r0 to %r8
  std::vector<Operand> initial_values;

  [[nodiscard]] std::uint64_t bytes() const { return elements * element_bytes; }
};

struct Statement {
  enum class Kind : std::uint8_t { kInstruction, kVariable, kLabel, kBranchTargets, kOpen, kClose };
  Kind kind = Kind::kInstruction;
  std::string name = {};  // "ld.global.b32", or the label
  std::vector<Operand> operands = {};
  Operand guard = {};  // its name is empty if there is none
  Variable variable = {};
  SourceLine place = {};
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool has_body = false;
  std::vector<Variable> results;  // none or one
  std::vector<Variable> parameters;
  std::vector<Statement> body;
};

struct Module {
  std::vector<Variable> variables;
  std::vector<Function> functions;
};

// Source files whose path starts with this are headers of the compiler or of the virtual GPU. Code
// that was inlined from them gets the line of its caller.
constexpr std::string_view kBuiltInFolder = "/built-in";

// Throws Error.
Module parse_ptx(std::string_view text);

}  // namespace spillway::vgpu::syntax
