#include "device/inspect/stack_advice.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "device/compile/ptx.hpp"

namespace spillway::gpu {
namespace {

constexpr const char* kUnrollAdvice =
    "An array stays in registers only if every index is a constant, so unroll its loops.";

// sinf and its relatives reduce a very large angle with a table of the bits of 2/pi. That takes an
// array of this size for a float. For a double, the array is in a function of its own.
constexpr int kFloatReductionBytes = 28;
constexpr std::string_view kFloatTable = "__cudart_i2opi_f";
constexpr std::string_view kDoubleTable = "__cudart_i2opi_d";

// The bytes that the PTX keeps in local memory, by their cause.
struct LocalMemory {
  std::int64_t arrays = 0;
  std::int64_t printf_arguments = 0;
  bool float_angles = false;
  bool double_angles = false;
  bool calls_printf = false;
};

LocalMemory local_memory_of(std::string_view ptx, std::string_view kernel) {
  LocalMemory local;
  for (const std::string_view symbol : call_tree(ptx, kernel)) {
    const std::string_view function = ptx_function(ptx, symbol);
    int bytes = local_array_bytes(function);
    if (has(function, kDoubleTable)) {
      local.double_angles = true;
      continue;
    }
    if (has(function, kFloatTable)) {
      local.float_angles = true;
      const int alignment = std::max(leading_int(text_after(function, ".local .align")), 1);
      bytes = std::max(bytes - kFloatReductionBytes, 0) / alignment * alignment;
    }
    // Local memory that is written and never read here is only handed to printf.
    const bool prints = has(function, "vprintf");
    const bool only_prints =
        prints && !has(function, "ld.local") && call_tree(ptx, symbol).size() == 2;
    (only_prints ? local.printf_arguments : local.arrays) += bytes;
    local.calls_printf = local.calls_printf || prints;
  }
  // Before CUDA 13, the function for doubles gives one int back through the stack.
  if (local.double_angles && local.arrays <= 4) local.arrays = 0;
  return local;
}

Advice maths_on_stack(const LocalMemory& local) {
  const char* message =
      local.float_angles
          ? "sinf, cosf, tanf and sincosf keep 28 bytes on the stack, and use them only for an "
            "angle above about 100,000. Ordinary angles never touch that memory. sinpif, __sinf "
            "and --use_fast_math need no stack."
          : "sin, cos, tan and sincos keep 40 bytes on the stack for a double, and use them only "
            "for an angle above about 2e9. Ordinary angles never touch that memory. sinpi needs no "
            "stack.";
  return {"maths_on_stack", message};
}

// A log gives only the whole stack, of which spills can explain no more than was stored.
std::vector<Advice> advice_from_log(const Card& card, const KernelReport& report) {
  const int bytes = report.stack_bytes - report.spill_store_bytes;
  if (bytes <= 0 || (report.spill_store_bytes > 0 && bytes < 8)) return {};
  const bool log_hides_spills =
      (report.arch != 0 ? report.arch : card.arch) < kFermi && report.spill_store_bytes == 0;
  return {{"array_on_stack",
           fmt::format("{} bytes a thread are in local memory, which is as slow as global. A log "
                       "does not say why: {}an array indexed at run time, something whose address "
                       "is taken, the arguments of printf, or the 32 to 40 bytes that sinf, cosf "
                       "and tanf seldom use. {}",
                       bytes, log_hides_spills ? "spills, " : "", kUnrollAdvice)}};
}

}  // namespace

std::vector<Advice> stack_advice(const Card& card, const KernelReport& report,
                                 std::string_view ptx) {
  if (ptx_function(ptx, report.symbol).empty()) return advice_from_log(card, report);
  std::vector<Advice> all;
  if (report.stack_bytes == 0) return all;  // ptxas can remove what the PTX keeps there

  const LocalMemory local = local_memory_of(ptx, report.symbol);
  if (local.arrays > 0) {
    all.push_back(
        {"array_on_stack",
         fmt::format("{} bytes a thread are in local memory, which is as slow as global: an array "
                     "indexed at run time, {}or something whose address is taken. {}",
                     std::min<std::int64_t>(local.arrays, report.stack_bytes),
                     local.calls_printf ? "the arguments of printf, " : "", kUnrollAdvice)});
  }
  if (local.float_angles || local.double_angles) all.push_back(maths_on_stack(local));
  if (local.printf_arguments > 0) {
    all.push_back(
        {"printf_on_stack", fmt::format("printf takes its arguments through {} bytes of the stack.",
                                        local.printf_arguments)});
  }
  return all;
}

}  // namespace spillway::gpu
