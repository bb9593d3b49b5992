// A dam break through the library, on the GPU if there is one.
#include <algorithm>
#include <cstdio>
#include <spillway.hpp>

int main() try {
  using namespace spillway;
  const Model model = make_model(load_scene("dam-break-400"));
  const auto solver = make_solver(model, default_backend(), Settings{});
  require(solver->advance({.time = 0.2}));

  const State state = solver->state();
  double front = model.tank.min.x;
  for (const Particle& particle : state.particles)
    front = std::max<double>(front, particle.position.x);
  std::printf("After %.1f s, the front is %.1f m from the back wall.\n", state.progress.time,
              front - model.tank.min.x);
  std::printf("The top speed is %.1f m/s.\n", totals_of(model, state).top_speed);

  write_vtp("front.vtp", model, state);
  write_checkpoint("front.checkpoint", model, state);

  const bool agrees = all_passed(check_next_step(*solver).checks);
  std::printf("The next step %s with the reference.\n", agrees ? "agrees" : "disagrees");
  return agrees ? 0 : 1;
} catch (const spillway::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return static_cast<int>(error.failure().cause);
}
