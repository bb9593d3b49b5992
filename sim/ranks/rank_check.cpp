#include "sim/ranks/rank_check.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "sim/measure/step_check.hpp"
#include "sim/scene/step_limits.hpp"

namespace spillway::ranks {
namespace {

// In supports. Each of the two passes reaches one support to the walls, and one more from there. An
// outlet's buffer reaches one further.
constexpr double kCheckedDepth = 5.5;

// What the reference needs to find the step of this rank's particles, and of all free bodies.
std::vector<Interval> intervals_of(const Domain& domain, const Cuts& cuts, int rank,
                                   std::span<const BodyState> bodies) {
  const Model& model = domain.model();
  const double depth = kCheckedDepth * model.support();
  std::vector<Interval> intervals = {cuts.around(rank, depth)};
  for (std::size_t k = 0; k < bodies.size(); ++k) {
    const float centre = bodies[k].position[cuts.axis()];
    const auto reach = static_cast<float>(model.rigid_bodies[k].shape->radius + depth);
    intervals.push_back({centre - reach, centre + reach, intervals.front().period});
  }
  return intervals;
}

// Sends a copy of a particle to each rank for which is_wanted(rank, particle) is true.
template <class IsWanted>
std::vector<NumberedParticle> copies_of(Communicator& ranks, std::span<const NumberedParticle> own,
                                        IsWanted is_wanted) {
  std::vector<NumberedParticle> outgoing;
  std::vector<std::int64_t> counts;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    const std::int64_t before = std::ssize(outgoing);
    std::ranges::copy_if(own, std::back_inserter(outgoing), [&](const NumberedParticle& one) {
      return is_wanted(rank, one.particle);
    });
    counts.push_back(std::ssize(outgoing) - before);
  }
  return ranks.exchange(ranks.route(counts), outgoing);
}

// The time step depends on three maxima over all ranks, so the particles that have them are added.
void add_extremes(const Domain& domain, std::span<const NumberedParticle> own, State& after) {
  const auto add = [&](auto value_of) {
    const auto largest = std::ranges::max_element(
        own, {}, [&](const NumberedParticle& one) { return value_of(one.particle); });
    std::ranges::copy(
        domain.ranks().gather(own.empty() ? Particle{.removed = true} : largest->particle),
        std::back_inserter(after.particles));
  };
  add([&](const Particle& p) { return extra_speed(domain.model(), p); });
  add([](const Particle& p) { return glm::length(p.acceleration); });
  add([](const Particle& p) { return std::abs(p.density_rate); });
}

// Adds the particles that have entered this rank's slab, in their order, and expects only those.
void add_entered(const Domain& domain, const Cuts& cuts, std::span<const NumberedParticle> own,
                 Expectation& expected, State& after) {
  const std::int64_t id_count = domain.model().fluid_count;
  const auto order_of = [&](const NumberedParticle& one) {
    return (one.id - expected.progress.next_id + id_count) % id_count;
  };
  std::vector<NumberedParticle> entered =
      copies_of(domain.ranks(), own, [](int /*rank*/, const Particle& p) {
        return p.acceleration == glm::vec3() && p.density_rate == 0;
      });
  std::ranges::sort(entered, {}, order_of);
  expected.progress.next_id = std::ssize(after.particles);
  std::vector<reference::FluidParticle> in_slab;
  for (std::size_t k = 0; k < expected.entering.size(); ++k) {
    const reference::FluidParticle& right = expected.entering[k];
    if (cuts.owner_of(static_cast<float>(right.position[cuts.axis()])) != domain.ranks().rank()) {
      ++expected.progress.entered;
      continue;
    }
    in_slab.push_back(right);
    if (k < entered.size()) after.particles.push_back(entered[k].particle);
  }
  expected.entering = std::move(in_slab);
}

}  // namespace

std::vector<Check> check_step_on_ranks(Domain& domain, const std::function<void()>& take_step) {
  Communicator& ranks = domain.ranks();
  const Model& model = domain.model();
  const Cuts cuts = domain.cuts();  // the step may move them
  State before{domain.progress(), {}, domain.slab().solver().bodies()};
  std::vector<std::vector<Interval>> intervals(ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank)
    intervals[rank] = intervals_of(domain, cuts, rank, before.bodies);
  const auto add_others = [&](std::vector<NumberedParticle>& own) {
    const auto others = copies_of(ranks, own, [&](int rank, const Particle& particle) {
      return rank != ranks.rank() && std::ranges::any_of(intervals[rank], [&](const Interval& one) {
               return one.holds(particle.position[cuts.axis()]);
             });
    });
    own.insert(own.end(), others.begin(), others.end());
  };

  std::vector<NumberedParticle> water = domain.slab().own_particles();
  const std::size_t own_count = water.size();
  add_others(water);
  for (const NumberedParticle& one : water) before.particles.push_back(one.particle);
  const Model part = part_of(model, cuts.axis(), intervals[ranks.rank()], std::ssize(water));
  const bool is_sampled = std::cmp_greater(model.fluid_count, kMostCheckedInFull);
  Expectation expected = expect_step_of_first(part, before, own_count, is_sampled);
  std::vector<std::int64_t> checked_ids;
  for (std::size_t& place : expected.ids) {
    checked_ids.push_back(water[place].id);
    place = checked_ids.size() - 1;
  }
  before = {};

  take_step();
  water = domain.slab().own_particles();
  State after{domain.progress(), std::vector<Particle>(checked_ids.size(), {.removed = true}),
              domain.slab().solver().bodies()};
  add_extremes(domain, water, after);
  if (!model.inlets.empty()) add_entered(domain, cuts, water, expected, after);
  add_others(water);
  std::ranges::sort(water, {}, &NumberedParticle::id);
  for (std::size_t k = 0; k < checked_ids.size(); ++k) {
    const auto found = std::ranges::lower_bound(water, checked_ids[k], {}, &NumberedParticle::id);
    if (found != water.end() && found->id == checked_ids[k]) after.particles[k] = found->particle;
  }

  std::vector<Check> checks = judge_part(model, expected, after, [&](std::span<double> values) {
                                ranks.sum(values);
                              }).checks;
  // Each rank has its own error of the bodies and of the inlets. The largest counts.
  for (Check& check : checks) {
    for (const double error : ranks.gather(check.error)) {
      if (std::isnan(error) || error > check.error) check.error = error;
    }
  }
  return checks;
}

}  // namespace spillway::ranks
