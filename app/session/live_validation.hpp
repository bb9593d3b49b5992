// The window's check of one step against the reference, which works in the background.
#pragma once

#include <future>
#include <optional>

#include "app/session/session.hpp"
#include "sim/measure/step_check.hpp"

namespace spillway::app {

class LiveValidation {
 public:
  struct Result {
    std::vector<Check> checks;
    std::size_t particles_checked = 0;
    std::int64_t step = 0;
    int scene = 0;
    std::vector<glm::vec4> picture;  // w: log10 of the particle's error
  };

  // Takes one step and pauses the water, so that the errors can be drawn where they were found.
  void start(Session& session);
  // Once a frame.
  void update(Session& session);

  [[nodiscard]] bool running() const { return stepping_.pending() || future_.valid(); }
  [[nodiscard]] const std::optional<Result>& result() const { return result_; }
  // Whether the water is still as the result found it.
  [[nodiscard]] bool is_current(const Session& session) const;

 private:
  Ticket stepping_;
  std::future<Result> future_;
  std::optional<Result> result_;
};

}  // namespace spillway::app
