// One particle that the user has clicked, and its search for neighbours, followed as it moves.
#pragma once

#include "app/session/session.hpp"
#include "render/camera.hpp"
#include "sim/gpu/shares.hpp"

namespace spillway::app {

class LivePick {
 public:
  // Pauses the water, and picks the first particle on the ray, on the visible side of `cut`.
  void pick(Session& session, const render::Ray& ray, glm::vec4 cut);
  void clear();
  // After the frame's steps have been asked for.
  void update(Session& session);

  [[nodiscard]] const std::optional<gpu::Search>& search() const { return search_; }

 private:
  using Choice = std::function<std::optional<std::size_t>(const State&)>;
  void look(Session& session, Choice choose);

  std::optional<std::size_t> particle_;
  std::optional<gpu::Search> search_;
  Ticket job_;
  int round_ = 0;  // counts the picks, so that the result of an earlier one is dropped
  int scene_ = 0;
  std::pair<std::int64_t, int> seen_;  // the step, and the count of plans
  Stopwatch since_look_;
  double look_seconds_ = 0;
};

}  // namespace spillway::app
