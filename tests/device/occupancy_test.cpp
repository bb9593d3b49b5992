#include "device/inspect/occupancy.hpp"

#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

TEST(Occupancy, MatchesCasesWorkedByHand) {
  struct Case {
    const char* arch;
    gpu::Demand demand;
    int blocks;
    const char* limiter;
  };
  const std::vector<Case> cases = {
      {"sm_90", {256, 32}, 8, "warps"},
      {"sm_90", {32, 32}, 32, "blocks"},
      {"sm_90", {256, 33}, 6, "registers"},  // 33 is allotted as 40
      {"sm_90", {400, 128}, 1, "registers"},
      {"sm_90", {400, 129}, 0, "registers"},
      {"sm_90", {1024, 64}, 1, "registers"},
      {"sm_90", {1024, 65}, 0, "registers"},
      {"sm_90", {32, 256}, 0, "registers"},
      {"sm_90", {1025, 16}, 0, "block_size"},
      {"sm_90", {0, 16}, 0, "block_size"},
      {"sm_90", {128, 32, 60000}, 3, "shared_memory"},
      {"sm_90", {128, 32, 240000}, 0, "shared_memory"},
      {"sm_75", {256, 32}, 4, "warps"},
      {"sm_86", {1024, 32}, 1, "warps"},
      {"sm_10", {256, 10}, 3, "warps"},
      {"sm_10", {256, 11}, 2, "registers"},
      {"sm_10", {400, 18}, 1, "warps"},  // 14 warps x 32 x 18 = 8064 of 8192
      {"sm_10", {400, 19}, 0, "registers"},
      {"sm_10", {513, 1}, 0, "block_size"},
      {"sm_13", {400, 36}, 1, "registers"},
      {"sm_13", {400, 37}, 0, "registers"},
      {"sm_13", {64, 8, 5000}, 3, "shared_memory"},
      {"sm_20", {256, 20}, 6, "warps"},
      {"sm_20", {256, 21}, 5, "registers"},
      {"sm_20", {400, 36}, 2, "registers"},
      {"sm_20", {400, 37}, 1, "registers"},  // 1184 a warp are allotted as 1280, not 1216
      {"sm_20", {352, 21}, 3, "registers"},
      {"sm_20", {352, 45}, 1, "registers"},
      {"sm_20", {32, 64}, 0, "registers"},
      {"sm_20", {64, 16}, 8, "blocks"},
  };
  for (const Case& c : cases) {
    SCOPED_TRACE(fmt::format("{} {} x {}", c.arch, c.demand.threads, c.demand.registers));
    const gpu::Occupancy occupancy = gpu::calculate_occupancy(gpu::card_named(c.arch), c.demand);
    EXPECT_EQ(occupancy.blocks_per_sm, c.blocks);
    EXPECT_EQ(name(occupancy.limiter), c.limiter);
  }
}

// The picture of an SM is drawn from the allotment, so it must come to the toolkit's answer.
TEST(Occupancy, AllotmentsExplainEveryAnswer) {
  for (const gpu::Card& card : gpu::known_cards()) {
    const std::int64_t slots = gpu::calculate_occupancy(card, {1}).blocks_per_sm;
    for (const int threads : {1, 33, 96, 256, 400, 512}) {
      for (int registers = 1; registers <= std::min(card.registers_per_thread, 128); ++registers) {
        const gpu::Demand demand{threads, registers, 1 + 97 * registers};
        const gpu::Allotment block = gpu::allotment_of(card, demand);
        ASSERT_EQ(std::min({slots, card.threads_per_sm / 32 / block.warps,
                            block.usable_registers / block.registers,
                            card.shared_bytes_per_sm / block.shared_bytes}),
                  gpu::calculate_occupancy(card, demand).blocks_per_sm)
            << card.name << " " << threads << " x " << registers;
      }
    }
  }
}

TEST(Occupancy, EveryCardCanBeFilled) {
  for (const gpu::Card& card : gpu::known_cards()) {
    EXPECT_EQ(gpu::calculate_occupancy(card, {256, 10}).fraction, 1) << card.name;
  }
}

}  // namespace
}  // namespace spillway::test
