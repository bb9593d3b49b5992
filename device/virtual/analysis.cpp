#include "device/virtual/analysis.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "device/virtual/memory_access.hpp"

namespace spillway::vgpu {
namespace {

using Index = std::uint32_t;
using Edges = std::vector<std::vector<Index>>;

// The function's instructions are the nodes, counted from zero. The last one is its only way out.
Edges edges_of(const Code& code, const Function& function) {
  Edges edges;
  for (Index pc = function.begin; pc < function.end; ++pc) {
    edges.push_back(code.successors(pc));
    for (Index& next : edges.back()) next -= function.begin;
  }
  return edges;
}

Edges reversed(const Edges& edges) {
  Edges back(edges.size());
  for (Index from = 0; from < edges.size(); ++from) {
    for (const Index to : edges[from]) back[to].push_back(from);
  }
  return back;
}

// The nodes that can be reached from `root`, each after all that were found through it.
std::vector<Index> postorder(const Edges& edges, Index root) {
  std::vector<Index> order;
  std::vector<bool> is_seen(edges.size());
  std::vector<std::pair<Index, std::size_t>> stack = {{root, 0}};
  is_seen[root] = true;
  while (!stack.empty()) {
    auto& [node, next] = stack.back();
    if (next == edges[node].size()) {
      order.push_back(node);
      stack.pop_back();
    } else if (const Index child = edges[node][next++]; !is_seen[child]) {
      is_seen[child] = true;
      stack.emplace_back(child, 0);
    }
  }
  return order;
}

// Lanes that leave a kernel early never come back, so the others must not wait for them at its end.
// An edge that leads straight out is therefore dropped, unless it is a node's only way out.
Edges without_early_exits(const Code& code, const Function& function, const Edges& all) {
  const auto leads_straight_out = [&](Index node) {
    for (int hops = 0; hops < 4 && all[node].size() == 1 &&
                       code.instructions[function.begin + node].flow == Flow::kBranch;
         ++hops)
      node = all[node][0];
    return code.instructions[function.begin + node].flow == Flow::kExit && all[node].empty();
  };
  Edges edges = all;
  for (std::vector<Index>& next : edges) {
    if (next.size() > 1) std::erase_if(next, leads_straight_out);
  }
  std::vector<bool> has_way_out(edges.size());
  for (const Index node : postorder(reversed(edges), edges.size() - 1)) has_way_out[node] = true;
  for (Index node = 0; node < edges.size(); ++node) {
    if (!has_way_out[node]) edges[node] = all[node];
  }
  return edges;
}

// After Cooper, Harvey and Kennedy 2001. kNowhere for a node that has no way out.
std::vector<Index> post_dominators(const Edges& edges) {
  const Index last = edges.size() - 1;
  const std::vector<Index> order = postorder(reversed(edges), last);
  std::vector<Index> rank(edges.size());
  for (Index k = 0; k < order.size(); ++k) rank[order[k]] = k;
  std::vector<Index> dominator(edges.size(), kNowhere);
  dominator[last] = last;
  const auto common = [&](Index a, Index b) {
    while (a != b) {
      Index& deeper = rank[a] < rank[b] ? a : b;
      deeper = dominator[deeper];
    }
    return a;
  };
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (auto node = order.rbegin() + 1; node != order.rend(); ++node) {
      Index found = kNowhere;
      for (const Index next : edges[*node]) {
        if (dominator[next] != kNowhere) found = found == kNowhere ? next : common(found, next);
      }
      has_changed |= std::exchange(dominator[*node], found) != found;
    }
  }
  return dominator;
}

template <class Visit>
void for_registers(std::span<Operand> operands, Visit visit) {
  for (Operand& operand : operands) {
    if (operand.file == Operand::kRegisters) visit(operand);
  }
}

template <class Visit>
void for_registers_read(Instruction& instruction, Visit visit) {
  for_registers({&instruction.guard, 1}, visit);
  for_registers(instruction.inputs, visit);
}

std::span<Instruction> body_of(Code& code, const Function& function) {
  return std::span(code.instructions).subspan(function.begin, function.end - function.begin);
}

// From the first to the last instruction at which a register may be live.
struct Lifetime {
  Index first = kNowhere;
  Index last = 0;
  std::uint8_t slots = 0;
  std::vector<Index> readers = {};
  Index slot = 0;

  void include(Index node) {
    first = std::min(first, node);
    last = std::max(last, node);
  }
};

// A register is live on every way back from a reader to an instruction that sets it.
std::map<Index, Lifetime> lifetimes_of(Code& code, const Function& function) {
  const std::span<Instruction> body = body_of(code, function);
  std::map<Index, Lifetime> lifetimes;
  for (Index node = 0; node < body.size(); ++node) {
    const auto note = [&](const Operand& operand) -> Lifetime& {
      Lifetime& lifetime = lifetimes[operand.slot];
      lifetime.include(node);
      lifetime.slots = std::max(lifetime.slots, operand.slots);
      return lifetime;
    };
    for_registers(body[node].outputs, note);
    for_registers_read(body[node],
                       [&](const Operand& operand) { note(operand).readers.push_back(node); });
  }

  const Edges before = reversed(edges_of(code, function));
  std::vector<Index> visited_for(body.size(), kNowhere);
  for (auto& [number, lifetime] : lifetimes) {
    const auto is_it = [&](const Operand& output) {
      return output.file == Operand::kRegisters && output.slot == number;
    };
    while (!lifetime.readers.empty()) {
      const Index node = lifetime.readers.back();
      lifetime.readers.pop_back();
      for (const Index earlier : before[node]) {
        if (std::exchange(visited_for[earlier], number) == number) continue;
        lifetime.include(earlier);
        const bool sets_it =
            body[earlier].guard.slots == 0 && std::ranges::any_of(body[earlier].outputs, is_it);
        if (!sets_it) lifetime.readers.push_back(earlier);
      }
    }
  }
  return lifetimes;
}

// A compare-and-swap loop starts with a plain load of its word, and many programs test a value
// before they call atomicMax(). Such a load is meant to run beside other threads' atomics. It is
// recognised by being shortly before the atomic, and by giving the value that is compared or
// tested.
void mark_loads_that_feed(std::span<Instruction> body, std::size_t node) {
  constexpr std::size_t kLookBack = 24;
  Instruction& atomic = body[node];
  const auto operation = static_cast<Atomic>(atomic.detail);
  const bool is_swap = operation == Atomic::kCompareAndSwap;
  if (!is_swap && operation != Atomic::kMin && operation != Atomic::kMax) return;
  std::set<Index> needed;
  const auto need = [&](const Operand& operand) { needed.insert(operand.slot); };
  if (is_swap) for_registers({&atomic.inputs[1], 1}, need);
  for (std::size_t back = 1;
       back <= std::min(kLookBack, node) && body[node - back].flow != Flow::kBarrier; ++back) {
    Instruction& earlier = body[node - back];
    if (!is_swap) for_registers({&earlier.guard, 1}, need);
    if (earlier.outputs[0].slots == 0 || !needed.contains(earlier.outputs[0].slot)) continue;
    if (earlier.run == run_load) {
      earlier.transfer.feeds_atomic = earlier.transfer.bytes() == atomic.transfer.bytes();
    } else {
      for_registers(earlier.inputs, need);
    }
  }
}

}  // namespace

void find_reconvergence(Code& code, const Function& function) {
  const std::vector<Index> dominators =
      post_dominators(without_early_exits(code, function, edges_of(code, function)));
  for (Index node = 0; node < dominators.size(); ++node) {
    if (dominators[node] != kNowhere)
      code.instructions[function.begin + node].reconvergence = function.begin + dominators[node];
  }
}

void classify_atomics(Code& code, const Function& function) {
  const std::span<Instruction> body = body_of(code, function);
  std::set<Index> read;
  for (Instruction& instruction : body)
    for_registers_read(instruction, [&](const Operand& operand) { read.insert(operand.slot); });
  for (std::size_t node = 0; node < body.size(); ++node) {
    Instruction& atomic = body[node];
    if (atomic.run != run_atomic) continue;
    atomic.transfer.is_result_used =
        atomic.outputs[0].slots != 0 && read.contains(atomic.outputs[0].slot);
    mark_loads_that_feed(body, node);
  }
}

// Linear scan: the registers are taken in the order in which they become live.
void allocate_slots(Code& code, Function& function) {
  std::map<Index, Lifetime> lifetimes = lifetimes_of(code, function);
  std::vector<Lifetime*> by_start;
  by_start.reserve(lifetimes.size());
  for (auto& [number, lifetime] : lifetimes) by_start.push_back(&lifetime);
  std::ranges::stable_sort(by_start, {}, &Lifetime::first);

  std::array<std::vector<Index>, 3> free_slots;  // by the number of slots
  std::multimap<Index, const Lifetime*> live;    // by `last`
  for (Lifetime* lifetime : by_start) {
    for (; !live.empty() && live.begin()->first < lifetime->first; live.erase(live.begin()))
      free_slots.at(live.begin()->second->slots).push_back(live.begin()->second->slot);
    std::vector<Index>& free = free_slots.at(lifetime->slots);
    if (free.empty())
      free.push_back(std::exchange(function.slots, function.slots + lifetime->slots));
    lifetime->slot = free.back();
    free.pop_back();
    live.emplace(lifetime->last, lifetime);
  }

  for (Instruction& instruction : body_of(code, function)) {
    const auto assign = [&](Operand& operand) { operand.slot = lifetimes[operand.slot].slot; };
    for_registers(instruction.outputs, assign);
    for_registers_read(instruction, assign);
  }
}

bool can_reach(const Code& code, std::uint32_t from, std::uint32_t to) {
  std::set<Index> seen = {from};
  for (std::vector<Index> open = {from}; !open.empty() && !seen.contains(to);) {
    const Index pc = open.back();
    open.pop_back();
    for (const Index next : code.successors(pc)) {
      if (seen.insert(next).second) open.push_back(next);
    }
  }
  return seen.contains(to);
}

}  // namespace spillway::vgpu
