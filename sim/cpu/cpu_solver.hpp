// The solver for machines with no GPU: float32, OpenMP threads, and the widest vectors that the
// processor has. A particle's sums never depend on the thread that made them, so any number of
// threads gives the same bits.
#pragma once

#include <array>

#include "sim/cells.hpp"
#include "sim/cpu/bodies.hpp"
#include "sim/cpu/moves.hpp"
#include "sim/cpu/near_water.hpp"
#include "sim/cpu/pair_loops.hpp"
#include "sim/scene/wall_law.hpp"
#include "sim/solver.hpp"
#include "sim/step_summary.hpp"
#include "sim/threads.hpp"

namespace spillway::ranks {
class CpuSlab;
}

namespace spillway::cpu {

class CpuSolver final : public Solver {
 public:
  explicit CpuSolver(const Model& model, const PairLoops& loops = supported_pair_loops().front());

  [[nodiscard]] Backend backend() const override { return Backend::kCpu; }
  [[nodiscard]] Progress progress() const override { return state_.progress; }
  [[nodiscard]] State state() const override { return state_; }
  [[nodiscard]] std::vector<BodyState> bodies() const override { return state_.bodies; }
  [[nodiscard]] std::span<const glm::vec4> picture(Paint paint) override;

 private:
  friend class ranks::CpuSlab;  // it calls the parts of a step, and exchanges particles between
                                // them

  void replace_state(const State& state) override { state_ = state; }
  [[nodiscard]] Status take_steps(Goal goal, Timings* timings) override;

  // Only the walls near the first `count` particles get a pressure.
  void start_step(Timings* timings, std::size_t count);
  void sort_fluid();
  void move_walls();
  void extrapolate_walls();
  void find_rates(decltype(PairLoops::fluid_rates) pass, bool with_body_force,
                  const std::function<bool(int id)>& is_wanted = {});
  void go_to_midstep();
  [[nodiscard]] Step step_with_bodies();
  [[nodiscard]] StepSummary move_water(const Step& step, std::size_t count);
  void end_step(const Step& step, const StepSummary& summary);
  [[nodiscard]] Status integrate(std::span<const Particle> entering);

  // In cpu_solver_bodies.cpp.
  void place_bodies(float seconds);
  void find_reactions(decltype(PairLoops::fluid_rates) pass);
  [[nodiscard]] std::vector<BodyState> moved_bodies();

  // In cpu_solver_open.cpp.
  [[nodiscard]] glm::vec3 mean_velocity_at(glm::vec3 point, glm::vec3 own) const;
  void steer_buffers();
  void steer_inflow();
  [[nodiscard]] std::vector<float> inlet_densities() const;
  void admit(std::span<const Particle> entering);

  [[nodiscard]] glm::dvec3 position_of(int i) const {
    return {position_[0][i], position_[1][i], position_[2][i]};
  }
  [[nodiscard]] glm::dvec3 body_force(glm::dvec3 position) const;
  [[nodiscard]] glm::dvec3 own_acceleration(glm::dvec3 body_force, glm::dvec3 velocity) const;
  void set_boundary_velocity(int wall);
  void set_density(std::size_t i, float density_offset);
  [[nodiscard]] Neighborhood neighborhood() const;

  PairLoops loops_;
  ParticleRanges ranges_;  // of the arrays behind Columns
  State state_;
  ThreadTuner tuner_;

  CellLayout layout_;
  std::vector<int> keys_;
  CellTable table_;
  SortedWalls walls_;
  NearWater near_water_;
  std::vector<char> is_near_wall_;  // for each particle of the sorted copy

  // The arrays behind Columns: a sorted copy of the state, made anew in each step.
  std::array<std::vector<float>, 3> position_;
  std::array<std::vector<float>, 3> velocity_;
  std::vector<float> density_offset_;
  std::vector<float> pressure_term_;

  MotionSample now_;  // at the time of those arrays
  float margin_ = 0;  // how far their particles have moved since the sort
  std::array<Float3, kMostMovers> mover_offsets_{};
  std::vector<WallState> wall_states_;
  std::vector<Rates> rates_;  // in the state's order
  std::vector<glm::vec4> picture_;

  WallLaw wall_law_ = wall_law_of(model());
  std::vector<float> eddy_viscosity_;  // of the sorted copy, in a rough scene
  std::vector<char> is_in_buffer_;     // the same, in the second pass of a scene with outlets
  std::vector<BodyState> poses_;       // of all rigid bodies, at the time of the sorted copy
  std::vector<BodyGrid> body_grids_;
  std::vector<glm::vec3> reactions_;  // of the free bodies' particles: the force, over the mass
};

}  // namespace spillway::cpu
