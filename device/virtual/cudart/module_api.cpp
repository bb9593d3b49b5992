// What clang makes a program call at its start and at its end. The program names its kernels and
// variables first. The PTX is decoded after that, when the places of managed variables are known.
#include <fmt/format.h>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "device/virtual/cudart/host_access.hpp"
#include "device/virtual/cudart/program_state.hpp"

// include/spillway/managed.h puts these labels into the program.
extern "C" [[gnu::weak, gnu::visibility("default")]] const char spillway_managed_begin;
extern "C" [[gnu::weak, gnu::visibility("default")]] const char spillway_managed_end;

namespace {

// By the address that host code has for each kernel and variable.
std::map<const void*, std::string>& registered_symbols() {
  static std::map<const void*, std::string> symbols;
  return symbols;
}

}  // namespace

using spillway::vgpu::address_of;
using spillway::vgpu::program;
using spillway::vgpu::ProgramState;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): clang calls these names
void** __cudaRegisterFatBinary(void* /*binary*/) {
  static void* module = &program();
  return &module;
}

int __cudaRegisterFunction(void** /*module*/, const void* kernel, const char* symbol) {
  registered_symbols()[kernel] = symbol;
  return 0;
}

void __cudaRegisterVar(void** /*module*/, void* variable, const char* symbol, const char* /*name*/,
                       int /*is_extern*/, size_t bytes) {
  if (address_of(variable) < address_of(&spillway_managed_begin) ||
      address_of(variable) >= address_of(&spillway_managed_end)) {
    registered_symbols()[variable] = symbol;
    return;
  }
  ProgramState& state = program();
  const std::string name =
      fmt::format("the __managed__ variable '{}'", spillway::demangled(symbol));
  spillway::vgpu::Region* region = map_watched(state.memory, variable, bytes, name);
  if (region == nullptr) state.refuse({.lacking = "There is too little memory for " + name + "."});
  region->is_on_host = false;
  state.variables[variable] = state.managed_variables[symbol] = region;
}

void __cudaRegisterFatBinaryEnd(void** /*module*/) {
  ProgramState& state = program();
  try {
    state.code = decode_module(spillway::vgpu::read_job_file(spillway::vgpu::kPtxFile),
                               state.memory, state.managed_variables);
  } catch (const spillway::Error& error) {
    state.refuse({.lacking = error.what()});
  }
  for (const auto& [address, symbol] : registered_symbols()) {
    if (const spillway::vgpu::Function* function = state.code.kernel(symbol))
      state.kernels.try_emplace(address, *function, state.job.kernels.at(symbol));
    if (const auto found = state.code.variables.find(symbol); found != state.code.variables.end())
      state.variables[address] = found->second;
  }
}

// The program is ending. Its queued kernels still run, so that their bugs are found, but a card may
// drop what they print.
void __cudaUnregisterFatBinary(void** /*module*/) {
  program().captures.clear();
  (void)cudaDeviceSynchronize();
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
