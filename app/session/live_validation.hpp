// The window's check of one step against the reference, which works in the background.
#pragma once

#include <future>
#include <optional>

#include "app/session/small_copy.hpp"
#include "app/session/water_task.hpp"
#include "sim/measure/step_check.hpp"

namespace spillway::app {

class LiveValidation {
 public:
  struct Result {
    std::vector<Check> checks;
    std::size_t particles_checked = 0;
    std::int64_t step = 0;
    int scene = 0;
    std::vector<glm::vec4> picture;   // w: log10 of the particle's error
    Backend backend = Backend::kGpu;  // that took the step
    CopySize size = {};
  };

  // Both pause the water, so that the errors can be drawn where they were found. This one checks
  // the kernels. If they do not move the water, they take a step of a small copy, on the virtual
  // GPU.
  void start(Session& session);
  // This one takes a step of the water, on whichever back end moves it.
  void start_on_own_backend(Session& session);
  // Once a frame.
  void update(Session& session);

  [[nodiscard]] bool running() const {
    return stepping_.pending() || future_.valid() || is_on_virtual_gpu_;
  }
  [[nodiscard]] const std::optional<Result>& result() const { return result_; }
  // Whether the water is still as the result found it.
  [[nodiscard]] bool is_current(const Session& session) const;

 private:
  Ticket stepping_;
  std::future<Result> future_;
  WaterTask<Result> virtual_step_;
  bool is_on_virtual_gpu_ = false;
  std::optional<Result> result_;
};

}  // namespace spillway::app
