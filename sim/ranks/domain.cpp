#include "sim/ranks/domain.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/rounding.hpp"
#include "sim/divergence.hpp"
#include "sim/scene/open_boundaries.hpp"
#include "sim/scene/step_limits.hpp"

namespace spillway::ranks {
namespace {

// The cuts move when the imbalance is over the first number, and has grown by the second since they
// last moved. Whole layers of particles can make a better balance impossible.
constexpr double kToleratedImbalance = 0.03;
constexpr double kGrowthOfImbalance = 0.01;

}  // namespace

std::vector<NumberedParticle> sent_to_ranks(
    Communicator& ranks, std::vector<NumberedParticle> particles,
    const std::function<int(const NumberedParticle&)>& rank_of) {
  std::vector<std::int64_t> counts(ranks.size());
  for (const NumberedParticle& particle : particles) ++counts[rank_of(particle)];
  std::vector<std::int64_t> next(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), next.begin(), std::int64_t{0});
  std::vector<NumberedParticle> sorted(particles.size());
  for (const NumberedParticle& particle : particles) sorted[next[rank_of(particle)]++] = particle;
  particles = std::vector<NumberedParticle>();  // frees the memory
  return ranks.exchange(ranks.route(counts), sorted);
}

Domain::Domain(Communicator& ranks, const Model& model, int axis, std::unique_ptr<Slab> slab)
    : ranks_(ranks),
      model_(model),
      bins_(model, axis),
      slab_(std::move(slab)),
      cuts_(model, bins_, std::vector<std::int64_t>(bins_.count), ranks.size()) {}

IndexRange Domain::block_of(int rank) const {
  const std::int64_t size = divide_up(model_.fluid_count, ranks_.size());
  return {std::min(rank * size, model_.fluid_count),
          std::min((rank + 1) * size, model_.fluid_count)};
}

void Domain::load(State block) {
  block.progress.dt = std::ranges::min(ranks_.gather(allowed_step(model_, block)));
  progress_ = block.progress;
  traffic_ = {};

  std::vector<NumberedParticle> particles;
  particles.reserve(block.particles.size());
  std::int64_t id = block_of(ranks_.rank()).begin;
  for (const Particle& particle : std::exchange(block.particles, std::vector<Particle>())) {
    if (!particle.removed) particles.push_back({id, particle});
    ++id;
  }
  distribute(std::move(block), std::move(particles));
}

State Domain::block() {
  const std::int64_t size = block_of(0).size();
  const std::vector<NumberedParticle> arrived = sent_to_ranks(
      ranks_, slab_->own_particles(),
      [&](const NumberedParticle& particle) { return static_cast<int>(particle.id / size); });
  const IndexRange ids = block_of(ranks_.rank());
  State state{progress_, std::vector<Particle>(ids.size(), {.removed = true}),
              slab_->solver().bodies()};
  for (const auto& [id, particle] : arrived) {
    Particle& place = state.particles.at(id - ids.begin);
    SPILLWAY_ASSERT(place.removed);  // or else two particles have the same id
    place = particle;
  }
  return state;
}

// A GPU computes while the host waits for the messages. A CPU computes between sending and waiting.
void Domain::exchange(Message message, const Route& route, const std::function<void()>& meanwhile) {
  const std::size_t bytes = bytes_of(message);
  slab_->pack(message);
  const bool is_queued = slab_->queues_work();
  if (is_queued && meanwhile) meanwhile();
  const double waited = ranks_.seconds_waited();
  const void* outgoing = slab_->outgoing();
  ranks_.exchange(route, bytes, outgoing, slab_->incoming(route.total_received() * bytes),
                  is_queued ? nullptr : meanwhile);
  if (Timings* timings = slab_->timings())
    timings->add("messages", 1000 * (ranks_.seconds_waited() - waited));
  slab_->unpack(message, route.total_received());
  if (message == Message::kMigrants) {
    traffic_.migrants += route.total_sent();
  } else {
    traffic_.halo_bytes += route.total_sent() * static_cast<std::int64_t>(bytes);
  }
}

void Domain::take_passes() {
  if (!model_.is_leapfrog()) {
    slab_->first_pass(Part::kAll);
    slab_->move_bodies({});
    slab_->second_pass(Part::kAll);
    if (slab_->keeps_halo()) exchange(Message::kStates, halo_);
    return;
  }
  slab_->first_pass(Part::kEdge);
  exchange(Message::kDensityRates, halo_, [&] { slab_->first_pass(Part::kInside); });
  slab_->go_to_midstep();

  // Only one rank has a force that is not zero, so the sum has the same bits on all of them.
  std::vector<glm::vec3> reactions;
  if (model_.free_body_particles() > 0) {
    reactions = slab_->reactions(bins_.axis, cuts_.slab(ranks_.rank()));
    ranks_.sum({&reactions.front().x, 3 * reactions.size()});
  }
  slab_->move_bodies(reactions);

  if (slab_->keeps_halo()) {
    slab_->second_pass(Part::kEdge);
    exchange(Message::kStates, halo_, [&] { slab_->second_pass(Part::kInside); });
  } else {
    slab_->second_pass(Part::kAll);  // the next halo brings the states
  }
}

StepSummary Domain::summary_of_all() {
  struct OfRank {
    StepSummary summary;
    std::int64_t particles = 0;
  };
  const StepSummary own = slab_->summary();
  StepSummary all;
  std::vector<std::int64_t> counts;
  for (const auto& [summary, particles] : ranks_.gather(OfRank{own, slab_->own_count()})) {
    all.add(summary);
    counts.push_back(particles);
  }
  traffic_.imbalance = imbalance_of(counts);
  traffic_.worst_imbalance = std::max(traffic_.worst_imbalance, traffic_.imbalance);
  if (!all.diverged) return all;

  // Only a rank that has the particles can find the cause.
  ranks_.agree([&] {
    if (!own.diverged) return;
    State state{progress_, {}, {}};
    for (const NumberedParticle& one : slab_->own_particles())
      state.particles.push_back(one.particle);
    throw Error(divergence_in(model_, state));
  });
  return all;
}

// The new particles get the ids that one process would give them: the next ones that are free.
std::vector<NumberedParticle> Domain::numbered(std::span<const Particle> entering) {
  constexpr std::int64_t kMostAtOnce = 1 << 22;
  const std::int64_t id_count = model_.fluid_count;
  std::vector<NumberedParticle> all;
  std::int64_t asked = std::ssize(entering);
  for (std::int64_t tried = 0; all.size() < entering.size() && tried < id_count; tried += asked) {
    asked = std::min({4 * asked, kMostAtOnce, id_count - tried});
    std::vector<int> used = slab_->used_ids(progress_.next_id, static_cast<int>(asked), id_count);
    ranks_.sum(used);
    for (std::size_t k = 0; k < used.size() && all.size() < entering.size(); ++k) {
      if (used[k] == 0) all.push_back({progress_.next_id, entering[all.size()]});
      progress_.next_id = (progress_.next_id + 1) % id_count;
    }
  }
  return all;
}

void Domain::take_step(Timings* timings) {
  slab_->time_with(timings);
  slab_->start_step();
  std::vector<Particle> entering;
  if (particles_entered(model_, progress_.time + progress_.dt) >
      particles_entered(model_, progress_.time))
    entering = entering_particles(model_, progress_, slab_->inlet_densities());
  take_passes();

  StepSummary summary = summary_of_all();
  std::vector<NumberedParticle> entered = numbered(entering);
  progress_.entered += std::ssize(entered);
  if (!entering.empty()) {
    // A new particle's density is right only on the rank whose slab it is in.
    std::erase_if(entered, [&](const NumberedParticle& one) {
      return cuts_.owner_of(one.particle.position[bins_.axis]) != ranks_.rank();
    });
    float speed = 0;
    for (const auto& one : entered) speed = std::max(speed, extra_speed(model_, one.particle));
    summary.add({.speed = std::ranges::max(ranks_.gather(speed))});
  }
  imbalance_left_ = std::min(imbalance_left_, traffic_.imbalance);
  const bool moves_cuts =
      traffic_.imbalance > std::max(kToleratedImbalance, imbalance_left_ + kGrowthOfImbalance);
  if (moves_cuts || !entering.empty()) summary.add({.margin_used = 2});
  slab_->end_step(summary);

  const Progress now = slab_->solver().progress();
  progress_ = {now.step,
               now.time,
               now.dt,
               now.previous_dt,
               progress_.escaped + summary.escaped,
               progress_.blocked_moves + summary.blocked_moves,
               progress_.entered,
               progress_.left + summary.left,
               progress_.next_id};
  ++traffic_.steps;
  if (slab_->is_halo_stale()) regroup(entered, moves_cuts);
  slab_->time_with(nullptr);
}

}  // namespace spillway::ranks
