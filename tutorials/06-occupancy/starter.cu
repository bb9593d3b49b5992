// Lesson 6: write the occupancy calculator. The check compares it with NVIDIA's.
#include "cards.cuh"

// How many such blocks fit on one SM; 0 if not even one does. `threads` is from 1 to 1,024.
// TODO: this is the rule of thumb that the forums give. It is often wrong.
int blocks_per_sm([[maybe_unused]] const Card& card, int threads, int registers,
                  [[maybe_unused]] int shared_bytes) {
  return kRegisters / (threads * registers);
}
