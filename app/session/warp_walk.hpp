// A position in the trace of one warp, which moves forward and back. The walk stops once at each
// line that the warp ran, or once for each of the line's memory accesses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "sim/gpu/step_sample.hpp"

namespace spillway::app {

class WarpWalk {
 public:
  enum class Target : std::uint8_t {
    kAccess,      // a load, a store or an atomic
    kDivergence,  // a lane that ran the stop before does not run this one
    kNewLine,     // the warp has not run this line before, so this jump leaves a loop
  };

  // The trace must have a step. The walk starts where the warp first reads a particle.
  explicit WarpWalk(std::shared_ptr<const gpu::StepSample> sample);

  [[nodiscard]] std::size_t size() const { return stops_.size(); }
  [[nodiscard]] std::size_t at() const { return at_; }
  // These stay within the trace.
  void go_to(std::size_t stop);
  void move_by(std::ptrdiff_t stops);

  // The next such stop after this one.
  [[nodiscard]] std::optional<std::size_t> next(Target target) const;
  // This one goes on from the start when it reaches the end.
  [[nodiscard]] std::optional<std::size_t> next_on(const vgpu::SourceLine& place) const;

  [[nodiscard]] const vgpu::TraceStep& step() const { return *stops_[at_].step; }
  // Null if the line does not use memory.
  [[nodiscard]] const vgpu::TracedAccess* access() const { return stops_[at_].access; }
  // That of this stop, or else of the last stop that had one. Null before the first.
  [[nodiscard]] const vgpu::TracedAccess* latest_access() const {
    return stops_[at_].latest_access;
  }
  // The lanes that have a thread, and those that run this line or a later one.
  [[nodiscard]] std::uint32_t existing_lanes() const { return stops_.front().step->lanes; }
  [[nodiscard]] std::uint32_t unfinished_lanes() const { return stops_[at_].unfinished_lanes; }
  [[nodiscard]] bool ever_runs(const vgpu::SourceLine& place) const {
    return first_stops_.contains(place);
  }

  // The particles that these lanes got from the warp's latest load of particles.
  [[nodiscard]] std::vector<std::size_t> particles_just_read(std::uint32_t lanes = ~0U) const;
  // Every particle that the warp reads, and the stop at which it first does.
  [[nodiscard]] const std::map<std::size_t, std::size_t>& first_reads() const {
    return first_reads_;
  }

 private:
  struct Stop {
    const vgpu::TraceStep* step;
    const vgpu::TracedAccess* access;
    const vgpu::TracedAccess* latest_access = nullptr;
    const vgpu::TracedAccess* latest_particle_load = nullptr;
    std::uint32_t unfinished_lanes = 0;
  };

  void list_stops();
  void follow_accesses();
  [[nodiscard]] bool diverges_at(std::size_t stop) const;

  std::shared_ptr<const gpu::StepSample> sample_;  // the stops point into it
  std::vector<Stop> stops_;
  std::map<vgpu::SourceLine, std::size_t> first_stops_;
  std::map<std::size_t, std::size_t> first_reads_;
  std::size_t at_ = 0;
};

}  // namespace spillway::app
