// The parts of Domain that place the cuts, give each particle to its owner, and choose the halo.
#include <algorithm>

#include "sim/ranks/domain.hpp"

namespace spillway::ranks {
namespace {

// In supports. It covers the deepest halo, and the moves of the particles in it.
constexpr double kWindowDepth = 3;

std::int64_t count_in(const Bins& bins, std::span<const std::int64_t> histogram,
                      const Interval& interval) {
  std::int64_t count = 0;
  for (int bin = 0; bin < bins.count; ++bin) {
    if (interval.holds(bins.start + (static_cast<float>(bin) + 0.5F) / bins.per_metre))
      count += histogram[bin];
  }
  return count;
}

}  // namespace

// A new part takes long to set up. So it has more room and more walls than the slab needs now. A
// GPU needs room for the old ghosts and the new ones together.
Model Domain::part_with_room(std::int64_t own, std::int64_t ghosts) {
  const auto width_of = [&](int rank) {
    const Interval slab = cuts_.in_tank(std::clamp(rank, 0, ranks_.size() - 1));
    return slab.high - slab.low;
  };
  const int rank = ranks_.rank();
  const float narrowest = std::min({width_of(rank - 1), width_of(rank), width_of(rank + 1)});
  const double spare = std::max(0.25 * narrowest, model_.support());
  window_ = cuts_.around(rank, kWindowDepth * model_.support() + spare);
  const std::int64_t needed = own + 2 * ghosts;
  ++traffic_.resizes;
  return part_of(model_, bins_.axis, {&window_, 1}, needed + needed / 8 + 256);
}

void Domain::distribute(State state, std::vector<NumberedParticle> particles) {
  const auto coordinate = [&](const NumberedParticle& one) {
    return one.particle.position[bins_.axis];
  };
  std::vector<std::int64_t> histogram(bins_.count);
  for (const NumberedParticle& one : particles) ++histogram[bins_.of(coordinate(one))];
  ranks_.sum(histogram);
  cuts_ = Cuts(model_, bins_, histogram, ranks_.size());
  particles = sent_to_ranks(ranks_, std::move(particles), [&](const NumberedParticle& one) {
    return cuts_.owner_of(coordinate(one));
  });

  const Zone halo = halo_zone(model_, cuts_, ranks_.rank(), 0.2 * model_.support());
  const std::int64_t own = std::ssize(particles);
  const std::int64_t ghosts =
      std::max<std::int64_t>(count_in(bins_, histogram, halo.everywhere) - own, 0);
  ranks_.agree([&] { slab_->load(part_with_room(own, ghosts), std::move(state), particles); });
  traffic_.resizes = 0;
  imbalance_left_ = traffic_.imbalance = traffic_.worst_imbalance =
      imbalance_of(ranks_.gather(own));
  choose_halo();
  traffic_.halo_bytes = traffic_.halos = 0;
}

// Selects the particles for each of the other ranks, and makes room for those that will arrive.
Route Domain::route_to(std::span<const int> others, std::span<const Zone> zones, bool are_ghosts) {
  const std::vector<std::int64_t> counts = slab_->select(zones);
  std::vector<std::int64_t> sent(ranks_.size());
  for (std::size_t k = 0; k < others.size(); ++k) sent[others[k]] = counts[k];
  Route route = ranks_.route(std::move(sent));

  const std::int64_t arriving = route.total_received();
  const Interval needed = cuts_.around(ranks_.rank(), kWindowDepth * model_.support());
  const bool has_left_window = needed.low < window_.low || needed.high > window_.high;
  if (arriving > slab_->room() || (are_ghosts && has_left_window)) {
    slab_->move_to(are_ghosts ? part_with_room(slab_->own_count(), arriving)
                              : part_with_room(slab_->own_count() + arriving, ghost_count()));
    (void)slab_->select(zones);  // the same particles, in their new places
  }
  return route;
}

void Domain::rebalance() {
  const std::vector<int> own = slab_->histogram(bins_);
  std::vector<std::int64_t> histogram(own.begin(), own.end());
  ranks_.sum(histogram);
  cuts_ = Cuts(model_, bins_, histogram, ranks_.size());
  ++traffic_.rebalances;
}

// Only the slabs that meet `held` can get particles from this rank. Their zones grow until they
// leave no gap. A particle that has jumped further is then passed on the next time.
void Domain::migrate(const Interval& held) {
  std::vector<int> others;
  std::vector<Zone> zones;
  float low = cuts_.slab(0).low;
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    const bool is_other = rank != ranks_.rank();
    if (is_other && !meet(held, cuts_.around(rank, 0))) continue;
    const float high = cuts_.slab(rank).high;
    if (is_other) {
      others.push_back(rank);
      zones.push_back({bins_.axis, {low, high, 0}, {}, 0});
    }
    low = high;
  }
  if (!others.empty() && others.back() > ranks_.rank())
    zones.back().everywhere.high = cuts_.slab(ranks_.size() - 1).high;
  exchange(Message::kMigrants, route_to(others, zones, false));
}

void Domain::choose_halo() {
  std::vector<int> others;
  std::vector<Zone> zones;
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    const Zone zone = halo_zone(model_, cuts_, rank, slab_->skin());
    if (rank == ranks_.rank() || !meet(zone.near_solids, cuts_.around(ranks_.rank(), 0))) continue;
    others.push_back(rank);
    zones.push_back(zone);
  }
  halo_ = route_to(others, zones, true);
  slab_->expect_ghosts(halo_.total_received());
  exchange(Message::kStates, halo_);
  slab_->find_neighbors();
  ++traffic_.halos;
}

void Domain::regroup(std::span<const NumberedParticle> entered, bool moves_cuts) {
  slab_->drop_ghosts();
  if (std::ssize(entered) > slab_->room())
    slab_->move_to(part_with_room(slab_->own_count() + std::ssize(entered), ghost_count()));
  slab_->add(entered);
  const Interval held = cuts_.around(ranks_.rank(), model_.support());
  if (moves_cuts) rebalance();
  migrate(held);
  if (moves_cuts) imbalance_left_ = imbalance_of(ranks_.gather(slab_->own_count()));
  choose_halo();
}

}  // namespace spillway::ranks
