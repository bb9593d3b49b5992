#include "device/inspect/register_limit.hpp"

#include <fmt/format.h>

#include "device/inspect/occupancy.hpp"
#include "device/settings_text.hpp"

namespace spillway::gpu {
namespace {

// The compiler ignores a number of blocks that could never fit, and makes room for one.
RegisterLimit from_bounds(const Card& card, int threads, std::optional<int> blocks) {
  if (threads > card.threads_per_block) {
    return {
        "none", card.registers_per_thread,
        fmt::format("__launch_bounds__({}) names more threads than a block can have.", threads)};
  }
  const Demand block{threads};
  const int wished = blocks ? most_registers_for(card, block, *blocks) : 0;
  const int count = wished > 0 ? blocks.value_or(1) : 1;
  const int limit = most_registers_for(card, block, count);
  return {name(CapMethod::kLaunchBounds), limit,
          fmt::format("__launch_bounds__({}{}) allows {} registers: the most with which {} block{} "
                      "of {} threads fit{} on an SM.",
                      threads, blocks ? fmt::format(", {}", *blocks) : "", limit, count,
                      count == 1 ? "" : "s", threads, count == 1 ? "s" : "")};
}

RegisterLimit from_number(const Card& card, CapMethod method, const std::string& spelt, int cap) {
  if (cap <= card.registers_per_thread) {
    return {name(method), cap, fmt::format("{} allows {} registers.", spelt, cap)};
  }
  return {"none", card.registers_per_thread,
          fmt::format("{} is ignored: no thread can have more than {} registers.", spelt,
                      card.registers_per_thread)};
}

RegisterLimit limit_in_force(const Card& card, const CapAttribute& own, std::optional<int> flag) {
  if (own.threads) return from_bounds(card, *own.threads, own.blocks);
  if (own.maxnreg) {
    return from_number(card, CapMethod::kMaxnreg, fmt::format("__maxnreg__({})", *own.maxnreg),
                       *own.maxnreg);
  }
  if (flag) {
    return from_number(card, CapMethod::kMaxrregcount, fmt::format("--maxrregcount={}", *flag),
                       *flag);
  }
  return {"none", card.registers_per_thread, "Nothing caps it.", false};
}

}  // namespace

Cap cap_for(const Settings& settings, int block_size, const Card& card) {
  if (settings.cap_method == CapMethod::kMaxrregcount) return {.flag = settings.max_registers};
  if (settings.cap_method == CapMethod::kMaxnreg)
    return {.attribute = {.maxnreg = settings.max_registers}};

  // Bounds ask for blocks, not registers: as many as would fit under the cap, and at least one.
  const int threads = std::clamp(block_size, 1, card.threads_per_block);
  const int most = card.registers_per_thread;
  const Demand block{threads, std::min(settings.max_registers.value_or(most), most)};
  const int blocks = settings.max_registers ? calculate_occupancy(card, block).blocks_per_sm : 1;
  return {.attribute = {.threads = threads, .blocks = std::max(blocks, 1)}};
}

RegisterLimit register_limit(const Card& card, const KernelReport& kernel,
                             std::optional<int> flag) {
  RegisterLimit limit = limit_in_force(card, kernel.attribute, flag);
  if (flag && limit.winner != "none" && (kernel.attribute.threads || kernel.attribute.maxnreg)) {
    limit.explanation += fmt::format(" The attribute overrides --maxrregcount={}.", *flag);
  }
  if (kernel.registers > limit.registers) {
    limit.winner = "minimum";
    limit.registers = kernel.registers;
    limit.explanation += fmt::format(" The compiler will not go so low on this card, and took {}.",
                                     kernel.registers);
  } else if (kernel.registers < limit.registers) {
    limit.explanation += fmt::format(" The compiler chose {}.", kernel.registers);
  } else {
    limit.explanation += " The kernel uses them all.";
  }
  return limit;
}

}  // namespace spillway::gpu
