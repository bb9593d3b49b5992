// Four ranks find their densities, with halos of several depths. The host chooses the particles of
// each message here. In the exercise, a kernel does.
#include "slab.cuh"

void send_between(const std::vector<float2>& water, const Slab& slab, Side side, float from,
                  float to) {
  std::vector<float2> chosen;
  for (const float2 p : water)
    if (p.x >= from && p.x < to) chosen.push_back(p);
  if (chosen.empty()) return;
  const DeviceArray<float2> message(chosen);
  send(slab, side, message.get(), static_cast<int>(chosen.size()));
}

int main() {
  const std::vector<float2> water = random_water(2000);
  std::printf("Depth (supports)   Sent   Wrong densities   Largest error\n");
  for (const float supports : {0.0F, 0.5F, 1.0F, 2.0F}) {
    const Tank tank(water, {0, 0.25F, 0.5F, 0.75F, 1});
    const float depth = supports * kSupport;
    for (const Slab& slab : tank.slabs) {
      send_between(water, slab, kLeft, slab.low, slab.low + depth);
      send_between(water, slab, kRight, slab.high - depth, slab.high);
    }
    for (const Slab& slab : tank.slabs) {
      float2* ghosts = slab.particles + slab.own_count;
      int ghost_count = receive(slab, kLeft, ghosts);
      ghost_count += receive(slab, kRight, ghosts + ghost_count);
      find_densities(slab, ghost_count, slab.low, slab.high);
    }
    int wrong = 0;
    double largest = 0;
    tank.for_each_error([&](const Slab&, float2, double error) {
      wrong += error < 1e-4 ? 0 : 1;
      largest = std::max(largest, error);
    });
    std::printf("%16.1f %6d %17d %14.0f%%\n", supports, particles_sent, wrong, 100 * largest);
  }
}
