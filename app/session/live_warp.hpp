// One warp that the user has chosen, traced on the virtual GPU during the water's next step.
//
// The water is paused while the warp is visible, so that its particles can be shown where they are.
// If the user lets the water move, the warp is traced again at the next pause.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/session/small_copy.hpp"
#include "app/session/warp_walk.hpp"
#include "app/session/water_task.hpp"

namespace spillway::app {

class LiveWarp {
 public:
  struct Traced {
    std::shared_ptr<const gpu::StepSample> sample;
    gpu::Launch launch;
    vgpu::WarpChoice choice;
    CopySize size;
    float spacing = 0;                  // of the copy's particles
    std::optional<WarpWalk> walk = {};  // empty if the sample failed before the warp ran

    [[nodiscard]] int warps_per_block() const;
  };

  // Once a frame.
  void update(Session& session, bool is_visible);

  // An empty name stands for the force kernel. A block or a warp that the launch does not have is
  // replaced by its last one.
  void choose(const gpu::WarpRequest& request);
  // Chooses the warp that computes the forces on this particle of the latest trace, or its pressure
  // if it is a wall particle.
  void choose_owner_of(std::size_t particle);

  // The latest trace of this scene. Null if there is none.
  [[nodiscard]] Traced* traced() const { return traced_.get(); }
  [[nodiscard]] const Status& failure() const { return failure_; }
  [[nodiscard]] bool running() const { return is_running_ || is_new_choice_; }
  // The trace, if it is visible and the water is still as the trace found it. Else null.
  [[nodiscard]] const Traced* in_the_water(const Session& session) const;

 private:
  void follow_visibility(Session& session, bool is_visible);
  void start(Session& session);

  gpu::WarpRequest request_;
  bool is_new_choice_ = true;

  bool is_visible_ = false;
  bool has_paused_the_water_ = false;
  int scene_ = 0;
  int plans_ = 0;
  std::int64_t step_ = 0;

  WaterTask<Traced> task_;
  bool is_running_ = false;
  std::shared_ptr<Traced> traced_;
  std::int64_t traced_step_ = 0;
  Status failure_;
};

}  // namespace spillway::app
