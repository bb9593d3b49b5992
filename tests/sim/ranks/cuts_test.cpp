// Slabs, halos and blocks of ids. None of this needs MPI.
#include "sim/ranks/cuts.hpp"

#include <random>

#include "sim/io/scene_request.hpp"
#include "sim/scene/particles.hpp"
#include "tests/support/scene_text.hpp"

namespace spillway::test {
namespace {

using ranks::Bins;
using ranks::Cuts;

Cuts cuts_for(const Model& model, std::span<const Particle> particles, int count) {
  const Bins bins(model, ranks::cut_axis_of(model, {}));
  std::vector<std::int64_t> histogram(bins.count);
  for (const Particle& particle : particles) ++histogram[bins.of(particle.position[bins.axis])];
  return {model, bins, histogram, count};
}

TEST(Cuts, ShareTheWaterEqually) {
  const Model model = model_of("dam-break-400", 20000);
  State state = initial_state(model);
  std::mt19937 random(state.particles.size());
  for (Particle& particle : state.particles)
    particle.position.x = std::normal_distribution(0.1F, 0.3F)(random);  // some lie outside
  for (const int count : {1, 2, 7}) {
    const Cuts cuts = cuts_for(model, state.particles, count);
    std::vector<std::int64_t> owned(count);
    for (const Particle& particle : state.particles) {
      const int owner = cuts.owner_of(particle.position.x);
      ++owned.at(owner);
      for (int rank = 0; rank < count; ++rank)
        ASSERT_EQ(cuts.slab(rank).holds(particle.position.x), rank == owner);
    }
    EXPECT_LT(ranks::imbalance_of(owned), 0.03) << count;
  }
  EXPECT_DOUBLE_EQ(ranks::imbalance_of(std::array<std::int64_t, 3>{1, 2, 3}), 0.5);
}

TEST(Cuts, GiveADryTankEqualWidths) {
  const Cuts cuts = cuts_for(model_of("dam-break-400"), {}, 4);
  for (int rank = 0; rank < 4; ++rank)
    EXPECT_NEAR(cuts.in_tank(rank).high - cuts.in_tank(rank).low, 0.3, 1e-6);
}

TEST(Cuts, AreAlongTheLongestAxisThatIsNotVertical) {
  const Model model = model_of_text(R"(spacing = 0.1
tank = {min = [0, 0, 0], max = [1, 2, 3]}
fluid = [{min = [0, 0, 0], max = [1, 2, 1]}])");
  EXPECT_EQ(ranks::cut_axis_of(model, {}), 1);
  EXPECT_EQ(ranks::cut_axis_of(model, 0), 0);
  EXPECT_TRUE(contains(failure_of([&] { ranks::cut_axis_of(model, 2); }).message, "vertical"));
}

TEST(Cuts, AHaloAndItsWallsReachAcrossAPeriodicSeam) {
  const Model model = model_of("poiseuille", 20000);
  const State state = initial_state(model);
  const std::vector<glm::vec3> walls = wall_positions(model);
  const Cuts cuts = cuts_for(model, state.particles, 5);
  std::mt19937 random(state.particles.size());
  for (int rank = 0; rank < 5; ++rank) {
    const double depth = std::uniform_real_distribution(0.0, 0.6 * model.period.x)(random);
    const ranks::Interval slab = cuts.in_tank(rank);
    const ranks::Interval around = cuts.around(rank, depth);
    const auto is_near = [&](glm::vec3 p) {
      const double from_middle = model.wrapped({p.x - (slab.low + slab.high) / 2, 0, 0}).x;
      return std::abs(from_middle) < (slab.high - slab.low) / 2 + depth;
    };
    for (const Particle& particle : state.particles)
      ASSERT_EQ(around.holds(particle.position.x), is_near(particle.position));
    const std::vector<glm::vec3> own = wall_positions(ranks::part_of(model, 0, {&around, 1}, 100));
    EXPECT_EQ(std::ssize(own), std::ranges::count_if(walls, is_near));
    EXPECT_TRUE(std::ranges::all_of(own, is_near));
  }
}

TEST(Blocks, TogetherAreTheInitialState) {
  for (const char* text : kScenesWithParts) {
    const Model model = model_of_text(text);
    std::vector<Particle> joined;
    for (std::int64_t first = 0; first < model.fluid_count; first += 37) {
      const State part = initial_part(model, {first, std::min(first + 37, model.fluid_count)});
      joined.insert(joined.end(), part.particles.begin(), part.particles.end());
    }
    EXPECT_TRUE(joined == initial_state(model).particles);
  }
}

TEST(Blocks, HaveIdsBeyond32Bits) {
  const std::string text = R"(spacing = 0.0005
tank = {min = [0, 0, 0], max = [1, 1, 1.5]}
fluid = [{min = [0, 0, 0], max = [1, 1, 1]}])";
  EXPECT_TRUE(contains(failure_of([&] { model_of_text(text); }).message, "limit"));
  const Model model = make_model(requested_scene({.name = "cube", .text = text, .processes = 64}));
  ASSERT_EQ(model.fluid_count, 8'000'000'000);
  const std::int64_t id = (1500LL * 2000 + 20) * 2000 + 7;
  const glm::dvec3 position = initial_part(model, {id, id + 1}).particles.at(0).position;
  EXPECT_EQ(model.site_of(position), glm::ivec3(7, 20, 1500));
}

}  // namespace
}  // namespace spillway::test
