// What every back end can do.
#pragma once

#include <cstdint>
#include <functional>
#include <glm/vec4.hpp>
#include <limits>
#include <memory>
#include <span>

#include "base/failure.hpp"
#include "base/timings.hpp"
#include "device/settings_text.hpp"
#include "sim/paint.hpp"
#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

namespace gpu {
class GpuControl;
}
namespace ranks {
class RankControl;
}

// Where to stop: at whichever comes first. Both count from the start of the simulation. Steps are
// never shortened, so the time may be passed by less than one step.
struct Goal {
  std::int64_t step = std::numeric_limits<std::int64_t>::max();
  double time = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool reached(const Progress& progress) const {
    return progress.step >= step || progress.time >= time;
  }
  // Of the way from `start`.
  [[nodiscard]] double fraction(const Progress& start, const Progress& now) const;
};

// It stirs all the water near a line.
struct Hand {
  glm::vec3 point{};
  glm::vec3 sight{0, 1, 0};  // the line's direction, a unit vector
  glm::vec3 velocity{};
  float radius = 0;
  float pull = 0;  // m/s toward the line; negative pushes
};

class Solver {
 public:
  explicit Solver(Model model) : model_(std::move(model)) {}
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] virtual Backend backend() const = 0;
  [[nodiscard]] virtual Progress progress() const = 0;
  [[nodiscard]] virtual State state() const = 0;
  // With every "auto" decided.
  [[nodiscard]] virtual Settings settings_in_use() const { return {}; }
  [[nodiscard]] virtual std::size_t device_bytes() const { return 0; }
  // Null unless the solver runs on a GPU.
  [[nodiscard]] virtual gpu::GpuControl* gpu_control() { return nullptr; }
  [[nodiscard]] virtual const gpu::GpuControl* gpu_control() const { return nullptr; }
  // Null unless several processes share the particles.
  [[nodiscard]] virtual ranks::RankControl* rank_control() { return nullptr; }
  [[nodiscard]] virtual const ranks::RankControl* rank_control() const { return nullptr; }

  // State::bodies, without the cost of copying the water.
  [[nodiscard]] virtual std::vector<BodyState> bodies() const { return state().bodies; }
  // The particles in any of the boxes, in the state's order, and without their rates.
  [[nodiscard]] virtual std::vector<Particle> particles_in(std::span<const Box> boxes);
  // The state as it is now, for another thread to fetch while this one goes on. Until that has
  // returned, do not call this again or destroy the solver.
  [[nodiscard]] virtual std::function<State()> state_later();
  // What else the coming steps' last bits depend on. Only the same back end can read it.
  [[nodiscard]] virtual std::string memory_of_the_run() const { return {}; }

  // Throws Error if the state is not of this model. A time step that is too long is shortened.
  void load(const State& state);
  // The same, after which the run goes on to the same bits as the one that left `memory`.
  void resume(const State& state, std::string_view memory);

  // With `timings`, each kernel is waited for and timed, which is slower. A refused step leaves the
  // state as it was. After divergence the state is finite, but of no further use.
  [[nodiscard]] Status advance(Goal goal, Timings* timings = nullptr);

  // One (x, y, z, value) per fluid particle, in any order, valid until the next call.
  [[nodiscard]] virtual std::span<const glm::vec4> picture(Paint paint) = 0;

  // Between steps; touch.hpp uses them within safe bounds. All throw Error, and then change
  // nothing. `grip` is the share of the way that velocities go toward the hand's.
  virtual void stir(const Hand& hand, float grip);
  virtual void calm(float most_density_offset, float most_speed);
  void steer(std::size_t mover, const Glide& glide);
  // Gives a free body new velocities.
  void push(std::size_t body, glm::vec3 velocity, glm::vec3 angular_velocity);
  // The GPU waits for the compiler if that takes other kernels.
  void retune(glm::dvec3 gravity, double kinematic_viscosity);

 protected:
  [[nodiscard]] Failure divergence() const;
  // Unless the scene has chosen one. The caller must then shorten the time step.
  void use_integrator(Integrator integrator);

 private:
  virtual void replace_state(const State& state) = 0;
  virtual void replace_bodies(std::span<const BodyState> bodies);
  // Ignores a memory that is not of its kind.
  virtual void recall(const State& /*state*/, std::string_view /*memory*/) {}
  // The model has just changed.
  virtual void follow_motion() {}
  virtual void follow_physics();
  // Moves toward the goal, by as many steps as suit the back end, and never past it.
  [[nodiscard]] virtual Status take_steps(Goal goal, Timings* timings) = 0;

  Model model_;
};

// A solver holding the model's initial state. Throws Error if it would not fit in memory. Only the
// GPU and the virtual GPU have a use for the settings.
std::unique_ptr<Solver> make_solver(const Model& model, Backend backend, const Settings& settings);

// The GPU if there is a usable one, else the CPU.
Backend default_backend();

}  // namespace spillway
