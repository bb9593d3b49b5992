// What has gone wrong in a session, in the four kinds that the window treats differently.
#pragma once

#include "base/failure.hpp"

namespace spillway::app {

// The notice about a finding that stopped the water has this in place of a kernel's name.
constexpr std::string_view kFaultAfterTrial = "(fault after the trial)";

// "The virtual GPU reports 'race' in tiles.cu, line 25." The failure must have a finding.
std::string first_finding_of(const Failure& failure);

class Failures {
 public:
  // A request that was turned down. The water goes on.
  [[nodiscard]] const Status& notice() const { return notice_; }
  // A launch that was really refused, or a divergence. The water stops.
  [[nodiscard]] const Status& stoppage() const { return stoppage_; }
  // If the water runs on the CPU: the refusal that the chosen card would give.
  [[nodiscard]] const Status& prediction() const { return prediction_; }
  // The fault that destroyed the CUDA context. Only a new process can use the GPU again.
  [[nodiscard]] const Status& loss() const { return loss_; }

  void set_notice(const Failure& failure);
  void clear_notice() { notice_.reset(); }
  void set_stoppage(const Failure& failure);
  void clear_stoppage() { stoppage_.reset(); }
  // Other settings may launch where these were refused, but cannot repair water that has diverged.
  void clear_refusal();
  void set_prediction(Status prediction) { prediction_ = std::move(prediction); }

  // Finds out whether the last CUDA error destroyed the context. Call it while no job is running.
  void check_context();

 private:
  Status notice_;
  Status stoppage_;
  Status prediction_;
  Status loss_;
  Status unchecked_;  // a CUDA error after which the context has not been checked
};

}  // namespace spillway::app
