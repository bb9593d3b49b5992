#include "app/session/warp_walk.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "app/session/access_layout.hpp"
#include "base/assert.hpp"

namespace spillway::app {

namespace {

std::vector<std::size_t> particles_of(const gpu::StepSample& sample,
                                      const vgpu::TracedAccess& access, std::uint32_t lanes) {
  std::vector<std::size_t> particles;
  for (int lane = 0; lane < gpu::kWarpSize; ++lane) {
    if (!has_lane(lanes, lane)) continue;
    const std::optional<std::size_t> particle = sample.particle_of(access, lane);
    if (particle && std::ranges::find(particles, *particle) == particles.end())
      particles.push_back(*particle);
  }
  return particles;
}

}  // namespace

WarpWalk::WarpWalk(std::shared_ptr<const gpu::StepSample> sample) : sample_(std::move(sample)) {
  SPILLWAY_ASSERT(!sample_->trace.steps.empty());
  list_stops();
  follow_accesses();
  const auto first_read = std::ranges::find_if(stops_, &Stop::latest_particle_load);
  if (first_read != stops_.end()) at_ = first_read - stops_.begin();
}

void WarpWalk::follow_accesses() {
  const vgpu::TracedAccess* latest = nullptr;
  const vgpu::TracedAccess* latest_particle_load = nullptr;
  for (std::size_t k = 0; k < size(); ++k) {
    Stop& stop = stops_[k];
    first_stops_.try_emplace(stop.step->place, k);
    if (stop.access != nullptr) latest = stop.access;
    if (stop.access != nullptr && !stop.access->is_store) {
      for (const std::size_t particle : particles_of(*sample_, *stop.access, ~0U)) {
        first_reads_.try_emplace(particle, k);
        latest_particle_load = stop.access;
      }
    }
    stop.latest_access = latest;
    stop.latest_particle_load = latest_particle_load;
  }
}

void WarpWalk::list_stops() {
  for (const vgpu::TraceStep& one : sample_->trace.steps) {
    if (one.accesses.empty()) stops_.push_back({&one, nullptr});
    for (const vgpu::TracedAccess& use : one.accesses) stops_.push_back({&one, &use});
  }
  // Any lane may run again after the end of a trace that was cut short.
  std::uint32_t later = sample_->trace.is_cut_short ? stops_.front().step->lanes : 0;
  for (Stop& stop : stops_ | std::views::reverse) stop.unfinished_lanes = later |= stop.step->lanes;
}

void WarpWalk::go_to(std::size_t stop) { at_ = std::min(stop, size() - 1); }

void WarpWalk::move_by(std::ptrdiff_t stops) {
  go_to(std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(at_) + stops, 0));
}

bool WarpWalk::diverges_at(std::size_t stop) const {
  return (stops_[stop - 1].step->lanes & ~stops_[stop].step->lanes) != 0;
}

std::optional<std::size_t> WarpWalk::next(Target target) const {
  std::optional<std::size_t> found;
  if (target == Target::kNewLine) {
    for (const auto& [place, first] : first_stops_) {
      if (first > at_) found = std::min(found.value_or(first), first);
    }
    return found;
  }
  for (std::size_t stop = at_ + 1; stop < size() && !found; ++stop) {
    if (target == Target::kAccess ? stops_[stop].access != nullptr : diverges_at(stop))
      found = stop;
  }
  return found;
}

std::optional<std::size_t> WarpWalk::next_on(const vgpu::SourceLine& place) const {
  for (std::size_t ahead = 1; ahead <= size(); ++ahead) {
    const std::size_t stop = (at_ + ahead) % size();
    if (stops_[stop].step->place == place) return stop;
  }
  return std::nullopt;
}

std::vector<std::size_t> WarpWalk::particles_just_read(std::uint32_t lanes) const {
  const vgpu::TracedAccess* load = stops_[at_].latest_particle_load;
  return load != nullptr ? particles_of(*sample_, *load, lanes) : std::vector<std::size_t>();
}

}  // namespace spillway::app
