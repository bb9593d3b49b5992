// A slab on the CPU. The solver's state holds the own particles, then the ghosts, and then removed
// ones. That solver sorts in every step, so the halo is chosen again in every step too.
#include <algorithm>

#include "base/bytes.hpp"
#include "sim/cpu/cpu_solver.hpp"
#include "sim/ranks/slab.hpp"
#include "sim/scene/step_limits.hpp"

namespace spillway::ranks {

class CpuSlab final : public Slab {
 public:
  [[nodiscard]] Solver& solver() const override { return *solver_; }

  void load(const Model& part, State state, std::span<const NumberedParticle> own) override {
    solver_.reset();
    solver_ = std::make_unique<cpu::CpuSolver>(part);
    state.particles.resize(part.fluid_count, {.removed = true});
    solver_->state_ = std::move(state);
    ids_.clear();
    ghosts_ = removed_ = 0;
    add(own);
  }

  void move_to(const Model& part) override {
    load(part, {solver_->progress(), {}, solver_->bodies()}, own_particles());
  }

  [[nodiscard]] std::int64_t own_count() const override { return std::ssize(ids_) - removed_; }

  [[nodiscard]] std::vector<NumberedParticle> own_particles() override {
    std::vector<NumberedParticle> own;
    own.reserve(ids_.size());
    for_own([&](std::size_t i) { own.push_back({ids_[i], particles()[i]}); });
    return own;
  }

  [[nodiscard]] std::vector<Particle> particles_in(std::span<const Box> boxes) override {
    return solver_->particles_in(boxes);
  }

  [[nodiscard]] std::vector<int> histogram(const Bins& bins) override {
    std::vector<int> counts(bins.count);
    for_own([&](std::size_t i) { ++counts[bins.of(particles()[i].position[bins.axis])]; });
    return counts;
  }

  [[nodiscard]] std::vector<int> used_ids(std::int64_t first, int count,
                                          std::int64_t id_count) override {
    std::vector<int> used(count);
    for_own([&](std::size_t i) {
      if (const std::int64_t k = (ids_[i] - first + id_count) % id_count; k < count) used[k] = 1;
    });
    return used;
  }

  [[nodiscard]] double skin() const override {
    return 0.501 * kLongestMove * model().smoothing_length;  // as far as the midstep
  }

  void drop_ghosts() override {
    const std::size_t end = ids_.size() + ghosts_;
    std::size_t kept = 0;
    for_own([&](std::size_t i) {
      particles()[kept] = particles()[i];
      ids_[kept++] = ids_[i];
    });
    std::fill_n(particles().data() + kept, end - kept, Particle{.removed = true});
    ids_.resize(kept);
    ghosts_ = removed_ = 0;
  }

  [[nodiscard]] std::int64_t room() const override {
    return model().fluid_count - std::ssize(ids_);
  }

  void add(std::span<const NumberedParticle> more) override {
    for (const auto& [id, particle] : more) {
      particles().at(ids_.size()) = particle;
      ids_.push_back(id);
    }
  }

  [[nodiscard]] std::vector<std::int64_t> select(std::span<const Zone> zones) override {
    selected_.clear();
    std::vector<std::int64_t> counts;
    for (const Zone& zone : zones) {
      const std::int64_t before = std::ssize(selected_);
      for_own([&](std::size_t i) {
        const glm::vec3 p = particles()[i].position;
        if (zone.everywhere.holds(p[zone.axis]) ||
            (zone.near_solids.holds(p[zone.axis]) && cpu::touches_solid(model(), p, zone.reach)))
          selected_.push_back(i);
      });
      counts.push_back(std::ssize(selected_) - before);
    }
    return counts;
  }

  void expect_ghosts(std::int64_t count) override { ghosts_ = count; }

  void find_neighbors() override {
    is_edge_.assign(ids_.size(), false);
    for (const std::size_t i : selected_) is_edge_[i] = true;
  }

  void pack(Message message) override {
    outgoing_.clear();
    for (const std::size_t i : selected_) {
      Particle& particle = particles()[i];
      if (message == Message::kDensityRates) {
        put(outgoing_, solver_->rates_[i].density_rate);
      } else if (message == Message::kStates) {
        put(outgoing_, Ghost{particle.position, particle.density_offset, particle.velocity});
      } else {
        put(outgoing_, NumberedParticle{ids_[i], std::exchange(particle, {.removed = true})});
        ++removed_;
      }
    }
  }

  [[nodiscard]] const void* outgoing() override { return outgoing_.data(); }

  [[nodiscard]] void* incoming(std::size_t bytes) override {
    incoming_.resize(bytes);
    return incoming_.data();
  }

  void unpack(Message message, std::int64_t count) override {
    std::string_view bytes = incoming_;
    for (std::int64_t k = 0; k < count; ++k) {
      if (message == Message::kDensityRates) {
        solver_->rates_[ids_.size() + k].density_rate = take<float>(bytes);
      } else if (message == Message::kStates) {
        const auto ghost = take<Ghost>(bytes);
        particles()[ids_.size() + k] = {ghost.position, ghost.density_offset, ghost.velocity};
      } else {
        const auto migrant = take<NumberedParticle>(bytes);
        add({&migrant, 1});
      }
    }
  }

  // A body's particle in this slab needs its pressure even if only ghosts are near it.
  void start_step() override {
    solver_->start_step(timings(), ids_.size() + (model().rigid_bodies.empty() ? 0 : ghosts_));
  }

  [[nodiscard]] std::vector<float> inlet_densities() override { return solver_->inlet_densities(); }

  void first_pass(Part part) override {
    const cpu::PairLoops& loops = solver_->loops_;
    const bool is_leapfrog = model().is_leapfrog();
    timed(timings(), "forces", [&] {
      solver_->find_rates(is_leapfrog ? loops.rates_without_pressure : loops.fluid_rates,
                          !is_leapfrog, members_of(part));
      if (part != Part::kInside) solver_->steer_buffers();
    });
  }

  void go_to_midstep() override {
    timed(timings(), "midstep_walls", [&] {
      solver_->find_reactions(solver_->loops_.rates_without_pressure);
      solver_->go_to_midstep();
      solver_->extrapolate_walls();
      solver_->find_reactions(solver_->loops_.pressure_rates);
    });
  }

  [[nodiscard]] std::vector<glm::vec3> reactions(int axis, const Interval& slab) override {
    std::vector<glm::vec3> own = solver_->reactions_;
    auto i = static_cast<int>(solver_->walls_.bodies.front().particles.begin);
    for (glm::vec3& reaction : own) {
      if (!slab.holds(static_cast<float>(model().wrapped(solver_->position_of(i++))[axis])))
        reaction = {};
    }
    return own;
  }

  void move_bodies(std::span<const glm::vec3> reactions) override {
    solver_->reactions_.assign(reactions.begin(), reactions.end());
    step_ = solver_->step_with_bodies();
  }

  void second_pass(Part part) override {
    if (model().is_leapfrog()) {
      timed(timings(), "pressure_force", [&] {
        solver_->find_rates(solver_->loops_.pressure_rates, true, members_of(part));
        solver_->steer_inflow();
      });
    }
    timed(timings(), "integrate", [&] { summary_ = solver_->move_water(step_, ids_.size()); });
    removed_ += summary_.escaped + summary_.left;
  }

  [[nodiscard]] StepSummary summary() override { return summary_; }
  void end_step(const StepSummary& summary) override { solver_->end_step(step_, summary); }

 private:
  struct Ghost {
    glm::vec3 position;
    float density_offset;
    glm::vec3 velocity;
  };
  static_assert(sizeof(Ghost) == bytes_of(Message::kStates));

  [[nodiscard]] const Model& model() const { return solver_->model(); }
  [[nodiscard]] std::vector<Particle>& particles() { return solver_->state_.particles; }

  template <class Visit>
  void for_own(Visit visit) {
    for (std::size_t i = 0; i < ids_.size(); ++i) {
      if (!particles()[i].removed) visit(i);
    }
  }

  [[nodiscard]] std::function<bool(int)> members_of(Part part) const {
    return [this, part](int i) {
      return std::cmp_less(i, ids_.size()) &&
             (part == Part::kAll || is_edge_[i] == (part == Part::kEdge));
    };
  }

  std::unique_ptr<cpu::CpuSolver> solver_;
  std::vector<std::int64_t> ids_;  // of the own particles
  std::int64_t removed_ = 0;       // among those
  std::int64_t ghosts_ = 0;
  std::vector<std::size_t> selected_;
  std::vector<bool> is_edge_;
  std::string outgoing_;
  std::string incoming_;
  cpu::Step step_;
  StepSummary summary_;
};

std::unique_ptr<Slab> make_cpu_slab() { return std::make_unique<CpuSlab>(); }

}  // namespace spillway::ranks
