#include "sim/io/checkpoint.hpp"

#include "tests/support/command.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

TEST(Checkpoint, KeepsEveryBitAndRefusesWhatIsNotWhole) {
  const Scratch folder;
  const Model model = model_of("dam-break-400");
  State state = stirred_state(model);
  state.progress = {7, 0.25, 1e-4F, 2e-4F, 1, 3};
  state.particles[5] = {.removed = true};
  save_checkpoint(folder.path("a"), model, {state, "memory"});
  EXPECT_TRUE(read_checkpoint(folder.path("a"), model) == state);
  EXPECT_EQ(load_checkpoint(folder.path("a"), model).memory, "memory");

  const auto refusal = [&](const std::string& bytes, const Model& into) {
    return failure_of([&] { (void)read_checkpoint(folder.write("b", bytes), into); }).message;
  };
  const std::string whole = folder.read("a");
  const auto with_byte_changed = [&](std::size_t at) {
    return std::string(whole).replace(at, 1, 1, static_cast<char>(whole[at] + 1));
  };
  EXPECT_TRUE(contains(refusal(whole.substr(0, whole.size() / 2), model), "cut short"));
  EXPECT_TRUE(contains(refusal(with_byte_changed(whole.size() / 2), model), "damaged"));
  EXPECT_TRUE(contains(refusal(with_byte_changed(8), model), "version 7"));
  EXPECT_TRUE(contains(refusal("", model), "not a Spillway checkpoint"));
  EXPECT_TRUE(contains(refusal(whole, model_of("dam-break-400", 1600)), "its spacing is 0.02"));
}

// Each sample holds the same state in one version's format, and must never be made again.
TEST(Checkpoint, EveryVersionOpensWhole) {
  const Scratch folder;
  copy_samples(folder);
  const Model model = make_model(load_scene(folder.path("one_drop.toml")));
  const State saved{{7, 0.25, 0.5F, 2, 0, 3},
                    {{{0.25F, 0, -0.25F}, 5, {1, 0, 2}, false, {3, 0, 4}, 6}}};
  for (const char* name :
       {"version-1.checkpoint", "version-2.checkpoint", "version-3.checkpoint",
        "version-4.checkpoint", "version-5.checkpoint", "version-6.checkpoint"}) {
    EXPECT_TRUE(read_checkpoint(folder.path(name), model) == saved) << name;
    EXPECT_EQ(spacing_of_checkpoint(folder.path(name)), 0.1);
    EXPECT_EQ(integrator_of_checkpoint(folder.path(name)) == Integrator::kLeapfrog,
              has(name, "4") || has(name, "5") || has(name, "6"));
  }
  const Checkpoint second = load_checkpoint(folder.path("version-2.checkpoint"), model);
  EXPECT_EQ(second.memory, "memory");
  EXPECT_EQ(second.schedule.goal.step, 9);
  EXPECT_EQ(
      glm::dvec3(second.schedule.goal.time, second.schedule.every, second.schedule.probe_every),
      glm::dvec3(8, 4, 2));
}

}  // namespace
}  // namespace spillway::test
