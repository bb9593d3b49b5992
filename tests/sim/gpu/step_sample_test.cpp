#include "sim/gpu/step_sample.hpp"

#include <glm/geometric.hpp>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "device/compile/kernel_files.hpp"
#include "sim/scene/particles.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

Settings on_rung(const char* rung, int block_size) {
  return {.block_size = block_size, .rung = rung, .virtual_gpu = {.arch = "sm_90"}};
}

// The first line of that file with this text.
vgpu::SourceLine line_with(const std::string& file, std::string_view part) {
  const auto lines = lines_of(built_in_kernel_files().text.at(file));
  const auto found = std::ranges::find_if(lines, [&](auto line) { return has(line, part); });
  return {"kernels/" + file, static_cast<int>(found - lines.begin()) + 1};
}

std::set<std::size_t> particles_loaded(const gpu::StepSample& sample, vgpu::Space space) {
  std::set<std::size_t> particles;
  for (const vgpu::TraceStep& step : sample.trace.steps) {
    for (const vgpu::TracedAccess& access : step.accesses) {
      for (int lane = 0; lane < gpu::kWarpSize && access.space == space && !access.is_store;
           ++lane) {
        if (const auto particle = sample.particle_of(access, lane)) particles.insert(*particle);
      }
    }
  }
  return particles;
}

TEST(StepSample, CountsEachLineOfOneStepAndFollowsAWarpThroughItsTiles) {
  const Model model = model_of("dam-break-400");
  const State state = stirred_state(model);
  const gpu::WarpRequest request{"forces_tiles", {.block = 1, .warp = 1, .most_steps = 100'000}};
  const gpu::StepSample sample = gpu::sample_step(model, state, on_rung("tiles", 64), request);
  ASSERT_TRUE(succeeded(sample.failure));
  ASSERT_EQ(sample.launches.size(), sample.plan.step.size());
  const vgpu::KernelCounts& forces = sample.launches[1];
  EXPECT_EQ(forces.launch.kernel, "forces_tiles");
  EXPECT_EQ(forces.launches, 1);

  // 13 warps have particles, and each writes a float4 for each of them.
  const vgpu::Counters& result = forces.lines.at(line_with("pair.cuh", "rates[index] = found"));
  EXPECT_EQ(result.global_store_requests, 13U);
  EXPECT_EQ(result.global_store_sectors, 400U * 16 / 32);

  // load(), store() and the operators are charged to their callers.
  EXPECT_GT(forces.lines.at(line_with("neighbors.cuh", "= load(particles, k)")).shared_requests,
            0U);
  EXPECT_FALSE(forces.lines.contains(line_with("particle.cuh", "return unpack(")));
  vgpu::Counters sum;
  for (const auto& [place, counters] : forces.lines) {
    EXPECT_NE(place.file, "kernels/vector.cuh");
    sum += counters;
  }
  EXPECT_EQ(sum, forces.counters);

  std::vector<std::size_t> own(32);
  std::iota(own.begin(), own.end(), 96);
  EXPECT_EQ(sample.own_particles, own);
  EXPECT_EQ(sample.positions.at(96), state.particles[96].position);
  EXPECT_EQ(std::ssize(particles_loaded(sample, vgpu::Space::kShared)), model.total_count());

  const gpu::StepSample refused = gpu::sample_step(model, state, on_rung("tiles", 2048), request);
  EXPECT_EQ(refused.failure.value_or(Failure{}).kernel, "wall_pressure_tiles");
  EXPECT_TRUE(refused.trace.steps.empty());

  std::stop_source stop;
  stop.request_stop();
  EXPECT_TRUE(contains(
      failure_of([&] {
        require(gpu::sample_step(model, state, on_rung("tiles", 64), {}, stop.get_token()).failure);
      }).message,
      "stopped"));
}

TEST(StepSample, HasTheSearchOnceAndAWarpThatLoadsItsNeighbours) {
  const Model model = model_of("dam-break-400");
  const gpu::StepSample sample = gpu::sample_step(model, initial_state(model), on_rung("list", 128),
                                                  gpu::WarpRequest{"forces_list", {.block = 2}});
  ASSERT_TRUE(succeeded(sample.failure));
  const std::vector<gpu::Launch> planned = sample.plan.launches();
  ASSERT_EQ(sample.launches.size(), planned.size());
  for (std::size_t k = 0; k < planned.size(); ++k) {
    EXPECT_EQ(sample.launches[k].launch.kernel, planned[k].kernel);
    EXPECT_EQ(sample.launches[k].launches, 1);
  }

  const std::set<std::size_t> loaded = particles_loaded(sample, vgpu::Space::kGlobal);
  EXPECT_LT(loaded.size(), sample.positions.size() / 3);
  ASSERT_FALSE(sample.own_particles.empty());
  for (const std::size_t own : sample.own_particles) {
    EXPECT_EQ(sample.plan.warp_of(static_cast<std::int64_t>(own)), 8);
    for (std::size_t other = 0; other < sample.positions.size(); ++other) {
      if (glm::distance(sample.positions[own], sample.positions[other]) < 0.99 * model.support()) {
        EXPECT_TRUE(loaded.contains(other)) << own << " misses " << other;
      }
    }
  }
}

}  // namespace
}  // namespace spillway::test
