// What the virtual GPU does for a session that has no card.
#include <bit>

#include "app/session/heat.hpp"
#include "app/session/live_counts.hpp"
#include "app/session/live_sweep.hpp"
#include "app/session/live_validation.hpp"
#include "app/session/live_warp.hpp"
#include "base/text.hpp"
#include "sim/scene/particles.hpp"
#include "tests/app/session/session_fixture.hpp"

namespace spillway::test {
namespace {

std::string source_at(const Settings& settings, const vgpu::SourceLine& place) {
  const KernelFiles& files = settings.kernels ? *settings.kernels : built_in_kernel_files();
  const std::string name = std::filesystem::path(place.file).filename();
  return std::string(lines_of(files.text.at(name)).at(place.line - 1));
}

class SessionCounts : public Session {
 protected:
  const app::LiveCounts::Result& count_with(const Settings& settings) {
    session.change(settings);
    finish_work();
    finish_work([&] {
      counts.update(session, true);
      return counts.is_current();
    });
    require(counts.failure());
    return *counts.result();
  }

  app::LiveCounts counts;
};

TEST_F(SessionCounts, FollowTheBlockSizeTheMemoryAndTheCap) {
  ask_for_steps(5);
  const State before = water();
  const vgpu::Counters usual = count_with(all_pairs(64)).now.total;
  EXPECT_FALSE(counts.result()->before);
  EXPECT_FALSE(counts.result()->size.is_coarser());
  EXPECT_GT(app::lanes_per_instruction(usual).value_or(0), 28);
  EXPECT_EQ(usual.bus_bytes, 0U);

  // Every second warp has one thread.
  const vgpu::Counters odd = count_with(all_pairs(33)).now.total;
  EXPECT_LT(app::lanes_per_instruction(odd).value_or(32), 17);
  EXPECT_EQ(counts.result()->before.value_or(app::LiveCounts::Counted{}).total, usual);

  const Status refusal = count_with(all_pairs(2048)).now.sample.failure;
  EXPECT_TRUE(refusal);
  EXPECT_EQ(refusal.value_or(Failure{}).cuda_error,
            session.prediction().value_or(Failure{}).cuda_error);

  // Settings that were refused are never the earlier ones.
  Settings on_host = all_pairs(33);
  on_host.memory = Memory::kZeroCopy;
  EXPECT_GT(count_with(on_host).now.total.bus_bytes, 0U);
  EXPECT_EQ(counts.result()->before.value_or(app::LiveCounts::Counted{}).total, odd);

  Settings capped = on_host;
  capped.max_registers = 24;
  const app::LiveCounts::Counted now = count_with(capped).now;
  const app::LiveCounts::Counted earlier =
      counts.result()->before.value_or(app::LiveCounts::Counted{});
  EXPECT_EQ(now.total, earlier.total);
  EXPECT_GT(now.subject.force_kernel.report.spill_store_bytes,
            earlier.subject.force_kernel.report.spill_store_bytes);
  EXPECT_TRUE(water() == before);

  const app::Metric& bus = app::metric_of(app::MetricName::kBusBytes);
  const app::Heat heat = app::heat_of(now.sample, "forces_all_pairs", bus);
  EXPECT_TRUE(contains(source_at(capped, heat.hottest_lines.at(0).place), "read(world.particles."));
  EXPECT_EQ(heat.files.at(0).place.file, "kernels/neighbors.cuh");
  EXPECT_LT(heat.total.bus_bytes, now.total.bus_bytes);
  EXPECT_EQ(app::heat_of(now.sample, "", bus).total, now.total);
}

class SessionWarp : public Session {
 protected:
  app::LiveWarp::Traced& trace() {
    finish_work([&] {
      warp.update(session, true);
      return !warp.running();
    });
    require(warp.failure());
    return *warp.traced();
  }

  app::LiveWarp warp;
};

TEST_F(SessionWarp, IsSteppedLineByLineWhileTheWaterIsPaused) {
  using Target = app::WarpWalk::Target;
  // The last block has 400 - 6 * 64 = 16 particles, so half of its first warp returns at once.
  warp.choose({"", {.block = 1000}});
  app::LiveWarp::Traced& last = trace();
  EXPECT_TRUE(session.paused);
  EXPECT_EQ(warp.in_the_water(session), &last);
  EXPECT_EQ(last.launch.kernel, "forces_all_pairs");
  EXPECT_EQ(last.choice.block, 6U);
  if (!last.walk) FAIL();
  app::WarpWalk& walk = *last.walk;

  EXPECT_TRUE(contains(source_at({}, walk.step().place), "load(world.particles, i)"));
  EXPECT_EQ(walk.particles_just_read(), last.sample->own_particles);
  EXPECT_EQ(walk.particles_just_read(1U << 3U), std::vector<std::size_t>{387});
  const vgpu::SourceLine own_load = walk.step().place;

  walk.move_by(-1000);
  EXPECT_EQ(walk.step().lanes, ~0U);
  EXPECT_EQ(walk.latest_access(), nullptr);
  walk.go_to(walk.next(Target::kDivergence).value_or(0));
  EXPECT_EQ(std::popcount(walk.step().lanes), 16);

  walk.go_to(walk.size() / 2);
  walk.go_to(walk.next(Target::kAccess).value_or(0));
  ASSERT_NE(walk.access(), nullptr);
  EXPECT_EQ(walk.access()->transactions, 1U);  // all lanes load the same neighbour
  EXPECT_EQ(walk.particles_just_read().size(), 1U);
  EXPECT_EQ(walk.unfinished_lanes(), 0xffffU);
  EXPECT_GT(walk.next(Target::kNewLine).value_or(0), walk.size() * 9 / 10);
  EXPECT_LT(walk.next_on(own_load).value_or(walk.size()), walk.at());
  EXPECT_EQ(std::ssize(walk.first_reads()), session.model().total_count());

  for (const std::size_t particle : {100, 500}) {
    warp.choose_owner_of(particle);
    const app::LiveWarp::Traced& owner = trace();
    EXPECT_EQ(owner.launch.kernel, particle < 400 ? "forces_all_pairs" : "wall_pressure_all_pairs");
    EXPECT_EQ(std::ranges::count(owner.sample->own_particles, particle), 1);
  }

  session.step_once();
  finish_work();
  EXPECT_EQ(warp.in_the_water(session), nullptr);
  trace();
  EXPECT_NE(warp.in_the_water(session), nullptr);
  warp.update(session, false);
  EXPECT_FALSE(session.paused);
}

using SessionTrial = Session;

TEST_F(SessionTrial, NamesTheLineOfARaceAndOfAStrayIndex) {
  const auto finding_with = [&](const Settings& settings) {
    session.change(settings);
    finish_work();
    EXPECT_EQ(session.settings(), all_pairs());
    return session.notice().value_or(Failure{}).findings.at(0);
  };
  Settings tiles = all_pairs();
  tiles.memory = Memory::kShared;
  const Settings racy = with_edit(tiles, "tiles.cu", "__syncthreads();  // no thread reads", "//");
  const vgpu::Finding race = finding_with(racy);
  EXPECT_EQ(race.kind, vgpu::FindingKind::kRace);
  EXPECT_TRUE(
      contains(source_at(racy, race.place) + source_at(racy, race.other), "store(particles, k"));
  EXPECT_TRUE(contains(notice(), fmt::format("neighbors.cuh, line {}", race.place.line)));

  const Settings stray = with_edit(all_pairs(), "all_pairs.cu", "= start_sum<Sum>(world, i)",
                                   "(world, load(world.particles, i - 100000), i)");
  const vgpu::Finding outside = finding_with(stray);
  EXPECT_EQ(session.trial().value_or(Trial{}).verdict, Verdict::kOutOfBounds);
  EXPECT_TRUE(contains(source_at(stray, outside.place), "i - 100000"));
}

TEST_F(SessionTrial, EndsAtItsTimeLimit) {
  session.trial_seconds = 3;
  session.change(with_edit(all_pairs(), "pair.cuh", "world.spare.rates[index] = found;",
                           "for (unsigned long k = 1; k != 0; ++k) "
                           "((volatile float*)&world.spare.rates[index])[0] = k;"));
  finish_work();
  EXPECT_EQ(session.trial().value_or(Trial{}).verdict, Verdict::kTooSlow);
  EXPECT_EQ(session.settings(), all_pairs());
}

using SessionChecks = Session;

TEST_F(SessionChecks, SweepAndValidateASmallCopyOfALargeScene) {
  session.resize(6400);
  ask_for_steps(3);
  const State before = water();

  app::LiveSweep sweep;
  sweep.measure({all_pairs(32), all_pairs(2048), all_pairs(33)});
  finish_work([&] {
    if (session.idle()) sweep.update(session);
    return sweep.waiting() == 0;
  });
  ASSERT_EQ(sweep.rows().size(), 3U);
  EXPECT_TRUE(sweep.copy_size().is_coarser());
  const SweepRow& full = *sweep.find(all_pairs(32));
  const SweepRow& odd = *sweep.find(all_pairs(33));
  if (!full.counters || !odd.counters || !full.force_kernel) FAIL();
  EXPECT_FALSE(full.timed());
  EXPECT_EQ(full.force_kernel->launch.blocks, 200);  // the scene's, and not the copy's
  EXPECT_GT(odd.counters->warp_instructions, full.counters->warp_instructions * 3 / 2);
  EXPECT_EQ(sweep.find(all_pairs(2048))->status(), "refused");

  app::LiveValidation validation;
  validation.start(session);
  finish_work([&] {
    validation.update(session);
    return !validation.running();
  });
  const auto& result = validation.result();
  if (!result) FAIL() << notice();
  EXPECT_TRUE(passed(result->checks));
  EXPECT_EQ(result->backend, Backend::kVirtual);
  EXPECT_LT(result->size.copied, 6400);
  EXPECT_EQ(result->picture.size(), 6400U);
  EXPECT_TRUE(validation.is_current(session));
  EXPECT_TRUE(water() == before);
}

class SessionOnVirtual : public Session {
 protected:
  SessionOnVirtual() : Session(Backend::kVirtual) {}
};

TEST_F(SessionOnVirtual, StopsAtARefusalAndStartsAgainAfterAFault) {
  session.change(all_pairs(2048));
  finish_work();
  ask_for_steps(1);
  EXPECT_EQ(water().progress.step, 0);
  EXPECT_TRUE(session.stoppage());
  EXPECT_FALSE(session.prediction());

  // The trial ends long before that step.
  session.change(with_edit(all_pairs(), "pair.cuh", "world.spare.rates[index] =",
                           "world.spare.rates[index + (world.clock->step > 1000) * 100000] ="));
  finish_work();
  ASSERT_TRUE(succeeded(session.notice()));
  ask_for_steps(1);
  State late = water();
  EXPECT_EQ(late.progress.step, 1);
  late.progress.step = 2000;
  session.resume(late);
  ask_for_steps(1);
  EXPECT_TRUE(water() == initial_state(session.model()));
  EXPECT_TRUE(contains(notice(), "'out_of_bounds' in pair.cuh"));
  EXPECT_EQ(session.settings().kernels, nullptr);
  ask_for_steps(1);
  EXPECT_EQ(water().progress.step, 1);
}

}  // namespace
}  // namespace spillway::test
