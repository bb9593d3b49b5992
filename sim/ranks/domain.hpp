// One simulation on several ranks: the order of a step and of its messages, and who owns which
// particle. docs/ranks.md explains the method. Every function that is not const is collective.
#pragma once

#include "sim/ranks/communicator.hpp"
#include "sim/ranks/slab.hpp"

namespace spillway::ranks {

// Since the water was loaded.
struct Traffic {
  std::int64_t steps = 0;
  std::int64_t halo_bytes = 0;  // these two are what this rank has sent
  std::int64_t migrants = 0;
  std::int64_t halos = 0;  // how often one was chosen
  std::int64_t rebalances = 0;
  std::int64_t resizes = 0;  // of this rank's arrays and walls
  double imbalance = 0;      // see imbalance_of()
  double worst_imbalance = 0;
};

class Domain {
 public:
  // The model must outlive it. It holds no water until load().
  Domain(Communicator& ranks, const Model& model, int axis, std::unique_ptr<Slab> slab);

  [[nodiscard]] Communicator& ranks() const { return ranks_; }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] Slab& slab() const { return *slab_; }
  [[nodiscard]] Cuts cuts() const { return cuts_; }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }
  [[nodiscard]] std::int64_t ghost_count() const { return halo_.total_received(); }

  // Files and totals need the particles in the order of their ids. For those, each rank takes an
  // equal block of ids.
  [[nodiscard]] IndexRange block_of(int rank) const;
  // The state has this rank's block. A time step that is too long for any block is shortened.
  void load(State block);
  [[nodiscard]] State block();

  void take_step(Timings* timings);

 private:
  void exchange(Message message, const Route& route, const std::function<void()>& meanwhile = {});
  void take_passes();
  [[nodiscard]] StepSummary summary_of_all();
  [[nodiscard]] std::vector<NumberedParticle> numbered(std::span<const Particle> entering);

  // In domain_regroup.cpp.
  void distribute(State state, std::vector<NumberedParticle> particles);
  [[nodiscard]] Model part_with_room(std::int64_t own, std::int64_t ghosts);
  [[nodiscard]] Route route_to(std::span<const int> others, std::span<const Zone> zones,
                               bool are_ghosts);
  void rebalance();
  void migrate(const Interval& held);
  void choose_halo();
  void regroup(std::span<const NumberedParticle> entered, bool moves_cuts);

  Communicator& ranks_;
  const Model& model_;
  Bins bins_;
  std::unique_ptr<Slab> slab_;
  Cuts cuts_;
  Interval window_{};  // the slab has the walls and the cells for this
  Route halo_;
  Progress progress_;
  Traffic traffic_;
  double imbalance_left_ = 0;  // by the last choice of the cuts
};

// Sends each particle to the rank that rank_of() names, and returns those that arrive. Collective.
std::vector<NumberedParticle> sent_to_ranks(
    Communicator& ranks, std::vector<NumberedParticle> particles,
    const std::function<int(const NumberedParticle&)>& rank_of);

}  // namespace spillway::ranks
