// One rank's particles, on the CPU or on a GPU, and the parts of a step that need no other rank.
// domain.hpp calls these in order, and carries the messages. kernels/ghosts.cuh has the words.
#pragma once

#include <memory>

#include "sim/ranks/cuts.hpp"
#include "sim/solver.hpp"
#include "sim/step_summary.hpp"

namespace spillway::ranks {

enum class Message : std::uint8_t { kMigrants, kStates, kDensityRates };

constexpr std::size_t bytes_of(Message message) {
  if (message == Message::kMigrants) return sizeof(kernels::Migrant);
  return message == Message::kStates ? sizeof(kernels::GhostState) : sizeof(float);
}

static_assert(sizeof(NumberedParticle) == sizeof(kernels::Migrant));

// The edge is the particles of which other ranks have ghosts. The inside is the other own ones.
enum class Part : std::uint8_t { kEdge, kInside, kAll };

// All of these may throw Error.
class Slab {
 public:
  Slab() = default;
  Slab(const Slab&) = delete;
  Slab& operator=(const Slab&) = delete;
  virtual ~Slab() = default;

  // The solver of this rank's part of the model. It knows the time and the bodies.
  [[nodiscard]] virtual Solver& solver() const = 0;
  [[nodiscard]] virtual std::size_t device_bytes() const { return 0; }
  // Times each kernel, until it is set to null again.
  void time_with(Timings* timings) { timings_ = timings; }
  [[nodiscard]] Timings* timings() const { return timings_; }

  // Starts again, with another part of the model and with no ghosts. `state` has no particles.
  virtual void load(const Model& part, State state, std::span<const NumberedParticle> own) = 0;
  // The same with its present water. It forgets what was selected.
  virtual void move_to(const Model& part) = 0;

  // ---- Between two steps.

  [[nodiscard]] virtual std::int64_t own_count() const = 0;
  [[nodiscard]] virtual std::vector<NumberedParticle> own_particles() = 0;
  // With the ghosts, and without the rates.
  [[nodiscard]] virtual std::vector<Particle> particles_in(std::span<const Box> boxes) = 0;
  [[nodiscard]] virtual std::vector<int> histogram(const Bins& bins) = 0;
  // A 1 for each of `count` ids from `first` on that an own particle has. Ids wrap at `id_count`.
  [[nodiscard]] virtual std::vector<int> used_ids(std::int64_t first, int count,
                                                  std::int64_t id_count) = 0;

  // ---- Choosing a new halo.

  // Whether one halo can serve several steps, and whether it must be replaced now.
  [[nodiscard]] virtual bool keeps_halo() const { return false; }
  [[nodiscard]] virtual bool is_halo_stale() const { return true; }
  // No particle moves further than this while the next halo is in use.
  [[nodiscard]] virtual double skin() const = 0;

  virtual void drop_ghosts() = 0;
  // How many more particles it can take.
  [[nodiscard]] virtual std::int64_t room() const = 0;
  virtual void add(std::span<const NumberedParticle> particles) = 0;
  // Selects the own particles in each zone, and returns how many those are.
  [[nodiscard]] virtual std::vector<std::int64_t> select(std::span<const Zone> zones) = 0;
  // The selection becomes the edge, and so many ghosts will arrive.
  virtual void expect_ghosts(std::int64_t count) = 0;
  // Once they have arrived.
  virtual void find_neighbors() = 0;

  // ---- Messages. They hold the selected particles. Migrants are removed when they are packed.

  // Whether work is only queued. If so, the inside is queued before a message is waited for.
  [[nodiscard]] virtual bool queues_work() const { return false; }
  virtual void pack(Message message) = 0;
  [[nodiscard]] virtual const void* outgoing() = 0;
  [[nodiscard]] virtual void* incoming(std::size_t bytes) = 0;
  virtual void unpack(Message message, std::int64_t count) = 0;

  // ---- A step, in this order. Adams-Bashforth has no midstep, and its second pass only moves.

  virtual void start_step() = 0;
  [[nodiscard]] virtual std::vector<float> inlet_densities() = 0;
  virtual void first_pass(Part part) = 0;
  virtual void go_to_midstep() = 0;
  // For each particle of the free bodies: the water's force on it, or zero if it is in another
  // slab.
  [[nodiscard]] virtual std::vector<glm::vec3> reactions(int axis, const Interval& slab) = 0;
  virtual void move_bodies(std::span<const glm::vec3> reactions) = 0;
  virtual void second_pass(Part part) = 0;
  [[nodiscard]] virtual StepSummary summary() = 0;
  // Takes the summary of all ranks. A margin_used over 1 makes the halo stale.
  virtual void end_step(const StepSummary& summary) = 0;

 private:
  Timings* timings_ = nullptr;
};

// Each must be loaded before any other use.
std::unique_ptr<Slab> make_cpu_slab();
// With `sends_from_device`, the messages stay in the GPU's memory. Otherwise they are in pinned
// host memory. Throws Error for settings that cannot run on several ranks.
std::unique_ptr<Slab> make_gpu_slab(Backend backend, const Settings& settings,
                                    bool sends_from_device);

}  // namespace spillway::ranks
