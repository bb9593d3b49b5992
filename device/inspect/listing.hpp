// One kernel as source, PTX and SASS, with the lines that tie the three together.
#pragma once

#include <cstdint>
#include <map>

#include "device/compile/program.hpp"

namespace spillway::gpu {

struct SourcePlace {
  int file = 0;  // in Listing::files
  int line = 0;  // from 1

  auto operator<=>(const SourcePlace&) const = default;
};

// Local memory holds spills, and arrays that could not stay in registers.
enum class LocalAccess : std::uint8_t { kNone, kLoad, kStore };

struct CodeLine {
  std::string text;
  std::string opcode = {};  // without its modifiers; empty for a label or a directive
  // The source line, then each line that it was inlined into, out to the kernel's own.
  std::vector<SourcePlace> origin = {};
  LocalAccess local = LocalAccess::kNone;
  int live_registers = 0;  // SASS only
};

// Of the SASS that comes from a line, or from the functions that it calls.
struct Cost {
  int instructions = 0;
  int local_loads = 0;
  int local_stores = 0;
  int live_registers = 0;  // the most at any one instruction

  void add(const CodeLine& instruction);
  bool operator==(const Cost&) const = default;
};

struct SourceFile {
  std::string name;
  std::vector<std::string> lines;
};

struct Listing {
  KernelReport kernel;
  std::vector<SourceFile> files;  // the kernel's own first; the toolkit's headers are left out
  std::vector<CodeLine> ptx;
  std::vector<CodeLine> sass;
  std::map<SourcePlace, Cost> costs;
  Cost total;

  [[nodiscard]] std::string name_of(SourcePlace place) const;  // "pair.cuh:42"
};

// Runs nvdisasm. Throws Error.
Listing make_listing(const Program& program, const KernelReport& kernel);

}  // namespace spillway::gpu
