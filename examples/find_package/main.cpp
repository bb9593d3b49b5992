// A dam break through the library, on the GPU if there is one.
#include <sim/solver.hpp>

int main() try {
  using namespace spillway;
  const Model model = make_model(load_scene("dam-break-400"));
  const auto solver = make_solver(model, default_backend(), Settings{});
  require(solver->advance({.time = 0.2}));

  const State state = solver->state();
  double front = model.tank.min.x;
  for (const Particle& particle : state.particles)
    front = std::max<double>(front, particle.position.x);
  fmt::print("After {:.1f} s, the front is {:.1f} m from the back wall.\n", state.progress.time,
             front - model.tank.min.x);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
