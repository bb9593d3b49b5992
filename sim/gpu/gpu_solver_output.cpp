// The parts of GpuSolver that serve probes, output files and checkpoints.
#include <algorithm>
#include <cmath>

#include "base/bytes.hpp"
#include "sim/gpu/gpu_solver.hpp"

namespace spillway::gpu {
namespace {

// With lists, the order of each sum depends on when they were built. So a checkpoint has this, and
// then, unless they are stale, what the build used: the free bodies, each particle's position, and
// each particle's margin. Release 0.1.0 stores no margins, and its kernels leave them at zero. Each
// is then half of the skin. Lists that served one integrator may miss neighbours of the other, so
// each has its own tag.
std::string_view memory_tag(const Model& model) {
  return model.is_leapfrog() ? "gpulist2" : "gpulist1";
}

struct ListMemory {
  double build_time;
  float skin;
  float wall_displacement;
  std::int32_t stale;
  float lookahead;  // zero in the files of release 0.1.0
};

}  // namespace

std::vector<Particle> GpuSolver::particles_in(std::span<const Box> boxes) {
  const RuntimeScope scope(runtime_);
  // The count, and then the boxes.
  std::vector<kernels::Box> request(boxes.size() + 1);
  std::ranges::transform(boxes, request.begin() + 1, to_box);
  const std::size_t bytes = request.size() * sizeof(kernels::Box);
  if (probe_request_.bytes() < bytes) probe_request_ = Buffer(bytes, Place::kDevice);
  copy(probe_request_.as<void>(), request.data(), bytes, launcher_.stream());
  world_.request.gathered = probe_request_.as<int>();
  world_.request.boxes = probe_request_.as<kernels::Box>() + 1;
  world_.request.box_count = static_cast<int>(boxes.size());
  launch_per_particle("gather");

  int count = 0;
  copy(&count, world_.request.gathered, sizeof count, launcher_.stream());
  return particles_->download_spare(count, launcher_.stream());
}

ParticleArrays GpuSolver::particle_arrays() const {
  // A pair destroys its second member first, so the virtual GPU outlives its memory.
  using Owners = std::pair<std::shared_ptr<vgpu::VirtualRuntime>, std::shared_ptr<ParticleStore>>;
  return {world_.particles.position, world_.particles.velocity, world_.particles.id,
          std::make_shared<const Owners>(virtual_gpu_, particles_)};
}

// A copy within the GPU takes a hundredth of the time of the trip to the host, which another stream
// can then make beside the steps.
std::function<State()> GpuSolver::state_later() {
  const RuntimeScope scope(runtime_);
  try {
    if (!snapshot_) snapshot_ = std::make_unique<ParticleStore>(model(), Place::kDevice);
  } catch (const Error& error) {
    if (error.failure().cause != Cause::kBadInput) throw;
    return Solver::state_later();  // there is no room for a copy
  }
  snapshot_->copy_from(*particles_, launcher_.stream());
  return [this, at = progress(), free = bodies()] {
    const RuntimeScope of_that_thread(runtime_);
    return State{at, snapshot_->download(make_stream().get()), free};
  };
}

std::string GpuSolver::memory_of_the_run() const {
  const RuntimeScope scope(runtime_);
  if (!plan_.rung().has_lists()) return {};
  std::string bytes(memory_tag(model()));
  put(bytes, ListMemory{clock_.build_time, clock_.skin, clock_.wall_displacement,
                        clock_.lists_stale, clock_.lookahead});
  if (clock_.lists_stale != 0) return bytes;

  for (const kernels::BodyState& body : scenery_->parts().bodies_at_build(launcher_.stream()))
    put(bytes, body);
  const std::vector<int> ids = particles_->ids(launcher_.stream());
  std::vector<float4> at_build(ids.size());
  copy(at_build.data(), world_.lists.position_at_build, at_build.size() * sizeof(float4),
       launcher_.stream());
  std::vector<float4> by_id(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) by_id[ids[i]] = at_build[i];
  for (const float4 used : by_id) put(bytes, glm::vec3(used.x, used.y, used.z));
  for (const float4 used : by_id) put(bytes, used.w);
  return bytes;
}

// Builds the same lists again, from the water as it was then, and puts today's water in its places.
void GpuSolver::recall(const State& state, std::string_view memory) {
  const RuntimeScope scope(runtime_);
  const std::string_view tag = memory_tag(model());
  if (!plan_.rung().has_lists() || !memory.starts_with(tag) ||
      memory.size() < tag.size() + sizeof(ListMemory))
    return;
  memory.remove_prefix(tag.size());
  const auto lists = take<ListMemory>(memory);
  if (!(lists.skin >= world_.lists.thinnest_skin && lists.skin <= world_.lists.thickest_skin) ||
      !std::isfinite(lists.lookahead))
    return;
  clock_.skin = lists.skin;
  clock_.lookahead = lists.lookahead;
  std::vector<kernels::BodyState> bodies(state.bodies.size());
  if (memory.size() < bodies.size() * sizeof(kernels::BodyState)) return;
  for (kernels::BodyState& body : bodies) body = take<kernels::BodyState>(memory);
  const bool has_margins = memory.size() == state.particles.size() * sizeof(float4);
  if (!has_margins && memory.size() != state.particles.size() * sizeof(glm::vec3)) return;

  kernels::Clock now = clock_;
  State then = state;
  then.progress.time = lists.build_time;
  for (Particle& particle : then.particles) {
    particle.position = take<glm::vec3>(memory);
    particle.removed = particle.position.x >= kernels::kFarAway;
  }
  std::vector<float> margins(state.particles.size(), lists.skin / 2);
  for (float& margin : margins) {
    const float stored = has_margins ? take<float>(memory) : 0;
    if (stored > 0) margin = std::min(margin, stored);
  }

  // These positions are the predicted ones, so the sort must not look ahead. It chooses the margins
  // from today's velocities, and they are then replaced.
  replace_state(then);
  scenery_->parts().recall_build(bodies, launcher_.stream());
  sort_now();
  const std::vector<int> ids = particles_->ids(launcher_.stream());
  std::vector<float4> at_build(ids.size());
  std::ranges::transform(ids, at_build.begin(), [&](int id) {
    const glm::vec3 position = then.particles[id].position;
    return float4{position.x, position.y, position.z, margins[id]};
  });
  copy(world_.lists.position_at_build, at_build.data(), at_build.size() * sizeof(float4),
       launcher_.stream());
  for (bool built = false; !built && plan_.rung().has_lists();) {
    clock_.skin = lists.skin;
    clock_.halt = kernels::Halt::kNone;
    clock_.fluid_capacity_needed = 0;
    send_clock();
    Timings wait;
    require(launch(plan_.search.back(), &wait));
    copy(&clock_, world_.clock, sizeof clock_, launcher_.stream());
    built = clock_.halt != kernels::Halt::kListsFull;
    if (!built) enlarge_lists();
  }

  particles_->upload_in_place(state.particles, launcher_.stream());
  launch_per_particle("derive_pressure");
  scenery_->parts().write_bodies(model(), state.progress, state.bodies, launcher_.stream());
  now.lists_stale = 0;
  now.build_time = lists.build_time;
  now.wall_displacement = lists.wall_displacement;
  clock_ = now;
  send_clock();
}

}  // namespace spillway::gpu
