// The reference equations, run as a solver. It is slow, and meant to be read and trusted.
#pragma once

#include "sim/reference/equations.hpp"
#include "sim/solver.hpp"

namespace spillway::reference {

class ReferenceSolver final : public Solver {
 public:
  explicit ReferenceSolver(const Model& model);

  [[nodiscard]] Backend backend() const override { return Backend::kReference; }
  [[nodiscard]] Progress progress() const override { return progress_; }
  [[nodiscard]] State state() const override;
  [[nodiscard]] std::vector<BodyState> bodies() const override { return bodies_; }
  [[nodiscard]] std::span<const glm::vec4> picture(Paint paint) override;

  [[nodiscard]] std::string memory_of_the_run() const override;  // the doubles

 private:
  void recall(const State& state, std::string_view memory) override;
  void replace_state(const State& state) override;
  [[nodiscard]] Status take_steps(Goal goal, Timings* timings) override;
  [[nodiscard]] Status move_all(const Step& step);

  Progress progress_;
  std::vector<FluidParticle> fluid_;
  std::vector<BodyState> bodies_;
  std::vector<WallParticle> walls_;
  std::vector<glm::vec4> picture_;
};

}  // namespace spillway::reference
