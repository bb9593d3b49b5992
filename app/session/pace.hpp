// How many steps a frame takes, and what the frames cost.
//
// A frame takes the steps that keep up with real time, or as many of them as leave the window
// responsive.
#pragma once

#include <deque>
#include <string>

#include "app/session/session.hpp"

namespace spillway::app {

struct FrameTime {
  double simulation_ms = 0;
  double transfer_ms = 0;
  double drawing_ms = 0;
};

struct Marker {
  std::int64_t frame = 0;
  std::string label;
};

struct KernelTime {
  std::string name;
  double ms_per_call = 0;
  double calls_per_step = 0;

  [[nodiscard]] double ms_per_step() const { return ms_per_call * calls_per_step; }
};

class Pace {
 public:
  static constexpr std::size_t kHistory = 300;

  // Asks for the next picture's steps. The session must be idle. A script's frames each count as at
  // least a sixtieth of a second, however fast they come.
  void simulate(Session& session, bool scripted);
  // Once a picture has been drawn. Steps that outlast a frame count as one entry of the history.
  void record(double transfer_ms, double drawing_ms);

  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] const std::deque<FrameTime>& history() const { return history_; }
  [[nodiscard]] const std::deque<Marker>& markers() const { return markers_; }
  // Means over the last half second or so.
  [[nodiscard]] const std::vector<KernelTime>& kernels() const { return kernels_; }
  [[nodiscard]] double ms_per_step() const { return ms_per_step_; }
  [[nodiscard]] int steps_taken() const { return steps_taken_; }  // in the last frame

  [[nodiscard]] double real_time() const { return real_time_; }  // simulated seconds a second
  [[nodiscard]] double frames_per_second() const { return frames_per_second_; }

  std::optional<int> chosen_steps;  // by the user, for each frame
  double speed = 1;                 // the target, as a multiple of real time

 private:
  struct Tally {
    std::int64_t steps = 0;
    std::int64_t timed_steps = 0;
    std::int64_t list_builds = 0;
    double ms = 0;
  };

  // The result of one frame's steps.
  struct Stretch {
    Status failure;
    Timings timings;
    Tally tally;
    double simulated_seconds = 0;
  };

  void take_up(const Session& session, const Stretch& stretch);
  void notice_changes(const Session& session);
  [[nodiscard]] int steps_for_frame(const Session& session, double seconds);
  void publish_means(const Session& session);

  std::int64_t frames_ = 0;
  std::deque<FrameTime> history_;
  std::deque<Marker> markers_;

  int scene_ = 0;
  int plan_ = 0;
  Settings marked_settings_;
  int frames_run_ = 0;  // in this scene
  Stopwatch since_frame_;
  double owed_seconds_ = 0;  // of simulated time
  double overhead_ms_ = 0;   // a frame's transfer and drawing, smoothed
  int steps_taken_ = 0;
  double simulation_ms_ = 0;
  double latest_ms_per_step_ = 0;  // zero if unknown

  // What has been gathered since the means were published.
  Stopwatch gathering_;
  Timings timings_;
  Tally tally_;

  // The same, for the rates.
  Stopwatch counting_;
  double counted_seconds_ = 0;
  int counted_frames_ = 0;

  std::vector<KernelTime> kernels_;
  double ms_per_step_ = 0;
  double real_time_ = 0;
  double frames_per_second_ = 0;
};

}  // namespace spillway::app
