// Runs your two functions on four ranks, and compares the densities with those of one rank.
#pragma once

int main() {
  const Tank tank(random_water(2000), {0, 0.25F, 0.5F, 0.75F, 1});
  for (const Slab& slab : tank.slabs) start_exchange(slab);
  for (const Slab& slab : tank.slabs) finish_exchange(slab);
  check(cudaGetLastError());
  int wrong = 0;
  tank.for_each_error([&](const Slab&, float2, double error) { wrong += error < 1e-4 ? 0 : 1; });
  std::printf("%d of 2000 densities are wrong, and %d particles were sent.\n", wrong,
              particles_sent);
}
