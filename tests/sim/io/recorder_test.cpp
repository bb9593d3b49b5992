// The recorder writes on a second thread while the solver goes on. These tests run in one process,
// so that the thread sanitizer sees both threads.
#include "sim/io/recorder.hpp"

#include <algorithm>

#include "tests/support/folders.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

class RecordedRun : public testing::Test {
 protected:
  static constexpr std::int64_t kSteps = 24;
  static constexpr double kEveryStep = 1e-9;  // seconds, far less than a step

  [[nodiscard]] std::unique_ptr<Solver> new_solver() const {
    return make_solver(model, Backend::kCpu, {});
  }

  // Asks for a frame, a row of probes and a checkpoint after every step.
  static void record(Solver& solver, const Scratch& folder, std::int64_t last_step,
                     const Observer& observer = {}) {
    Recorder(solver, folder.path(), {{.step = last_step}, kEveryStep, kEveryStep})
        .run(0, [] { return false; }, observer);
  }

  Model model = model_of("sloshing-tank", 200);
};

TEST_F(RecordedRun, EachFrameHoldsTheWaterOfItsOwnStep) {
  const Scratch folder;
  record(*new_solver(), folder, kSteps);

  const std::vector<Frame> frames = frames_in_pvd(folder.read(kSeriesName));
  ASSERT_EQ(frames.size(), kSteps + 1);
  EXPECT_EQ(std::ranges::count(folder.read(kProbesName), '\n'), kSteps + 2);  // with the heading

  const Scratch expected;
  const std::unique_ptr<Solver> solver = new_solver();
  for (std::int64_t step = 0; step <= kSteps; ++step) {
    ASSERT_TRUE(succeeded(solver->advance({.step = step})));
    write_vtp(expected.path("frame.vtp"), model, solver->state());
    EXPECT_TRUE(folder.read(frames[step].file) == expected.read("frame.vtp")) << "step " << step;
  }
  EXPECT_TRUE(read_checkpoint(folder.path(), model) == solver->state());
}

TEST_F(RecordedRun, AResumedRunWritesTheSameFiles) {
  const Scratch whole;
  record(*new_solver(), whole, kSteps);

  const Scratch resumed;
  record(*new_solver(), resumed, kSteps / 2);
  const Checkpoint checkpoint = load_checkpoint(resumed.path(), model);
  const std::unique_ptr<Solver> solver = new_solver();
  solver->resume(checkpoint.state, checkpoint.memory);
  record(*solver, resumed, kSteps);
  EXPECT_EQ(files_in(resumed), files_in(whole));
}

TEST_F(RecordedRun, AFailureOfTheWritingThreadStopsTheRun) {
  const Scratch folder;
  const std::unique_ptr<Solver> solver = new_solver();
  const auto take_the_name_of_a_later_frame = [&](auto&&...) {
    if (solver->progress().step == 1) (void)folder.write(frame_name(5), "The user's file.");
  };
  const Failure failure =
      failure_of([&] { record(*solver, folder, kSteps, take_the_name_of_a_later_frame); });

  EXPECT_TRUE(contains(failure.message, frame_name(5)));
  EXPECT_EQ(folder.read(frame_name(5)), "The user's file.");
  EXPECT_EQ(read_checkpoint(folder.path(), model).progress.step, 4);
}

}  // namespace
}  // namespace spillway::test
