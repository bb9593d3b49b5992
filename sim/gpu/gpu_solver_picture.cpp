// The parts of GpuSolver that serve the window: pictures, the hand, and physics that changes live.
#include <algorithm>
#include <glm/geometric.hpp>

#include "device/inspect/occupancy.hpp"
#include "sim/gpu/gpu_solver.hpp"
#include "sim/scene/step_limits.hpp"

namespace spillway::gpu {

// The lists would then point at the wrong particles, so the next step builds them again.
void GpuSolver::sort_now() {
  const RuntimeScope scope(runtime_);
  clock_.lookahead = 0;
  clock_.halt = kernels::Halt::kNone;
  send_clock();
  const int threads = unrefusable_block_size();
  const auto sort = [&](const char* kernel) {
    require(launch({kernel, divide_up(model().fluid_count, threads), threads}, nullptr));
  };
  check(search_->clear_table(launcher_.stream()), "clear the cells");
  sort("count_cells");
  check(search_->scan_table(launcher_.stream()), "scan the cells");
  sort("fill_cells");
  sort("order_cells");
  forget_lists();
}

// Launches the force kernel once more, with timers. That leaves the water as it is: the results go
// to the spare arrays, and the single block takes no step. Until a step has run, the lists
// that it would read hold nothing. A standalone kernel has no timers.
kernels::WarpRecord* GpuSolver::record_sms() {
  const RungRow& rung = plan_.rung();
  if (rung.is_standalone || (rung.has_lists() && !has_launched_)) return nullptr;
  if (rung.neighbors == Neighbors::kGrid) sort_now();
  const Launch& forces = plan_.force_launch();
  const std::shared_ptr<const Program> program = request_program(plan_.variant_with_timers()).get();
  if (!timed_module_ || &timed_module_->program() != program.get())
    timed_module_ = std::make_shared<Module>(program);
  timed_module_->opt_in(forces);
  const std::size_t bytes = forces.blocks * plan_.warps_per_block() * sizeof(kernels::WarpRecord);
  if (warp_records_.bytes() < bytes) warp_records_ = Buffer(bytes, Place::kDevice);

  clock_.halt = kernels::Halt::kNone;
  send_clock();
  world_.request.warps = warp_records_.as<kernels::WarpRecord>();
  world_.request.steps = 0;
  Timings wait;
  const Status refusal = launcher_.launch(*timed_module_, forces, world_, &wait);
  return refusal ? nullptr : world_.request.warps;
}

void GpuSolver::paint_into(void* picture, Paint paint) {
  const RuntimeScope scope(runtime_);
  kernels::Request& request = world_.request;
  request.is_sorted = paint == Paint::kNeighbors && search_ && sorts(plan_.variant.rung);
  if (request.is_sorted) sort_now();
  request.warps = paint == Paint::kSm && search_ ? record_sms() : nullptr;
  request.picture = static_cast<float4*>(picture);
  request.paint = paint;
  request.particles_per_block = plan_.particles_per_block;
  request.threads_per_particle = plan_.threads_per_particle();
  request.warps_per_block = plan_.warps_per_block();
  const FoamScale foam = foam_scale(model());
  request.foam_speed = static_cast<float>(foam.speed);
  request.foam_acceleration = static_cast<float>(foam.acceleration);
  launch_per_particle("paint");
}

void GpuSolver::pin_picture() {
  if (host_picture_.bytes() == 0)
    host_picture_ = Buffer(model().fluid_count * sizeof(float4), Place::kHost);
}

std::span<const glm::vec4> GpuSolver::picture(Paint paint) {
  const RuntimeScope scope(runtime_);
  pin_picture();
  if (paints_into_host(plan_.chosen.memory)) {
    paint_into(host_picture_.as<void>(), paint);
  } else {
    // Between steps nothing is in the spare arrays.
    paint_into(world_.spare.position, paint);
    copy(host_picture_.as<void>(), world_.spare.position, host_picture_.bytes(),
         launcher_.stream());
  }
  return {host_picture_.as<glm::vec4>(), static_cast<std::size_t>(model().fluid_count)};
}

void GpuSolver::stir(const Hand& hand, float grip) {
  const RuntimeScope scope(runtime_);
  world_.request.hand = {to_float3(hand.point),
                         to_float3(hand.sight),
                         to_float3(hand.velocity),
                         hand.radius,
                         hand.pull,
                         grip};
  launch_per_particle("stir");
  if (!model().is_leapfrog()) return;
  // The next midstep is no longer where the last step expected it.
  const double speed = glm::length(hand.velocity) + std::abs(hand.pull);
  clock_.dt = std::min(clock_.dt, static_cast<float>(longest_step_at(model(), speed)));
  forget_lists();
}

void GpuSolver::calm(float most_density_offset, float most_speed) {
  const RuntimeScope scope(runtime_);
  world_.request.most_density_offset = most_density_offset;
  world_.request.most_speed = most_speed;
  launch_per_particle("calm");
}

void GpuSolver::follow_physics() {
  const RuntimeScope scope(runtime_);
  // Viscosity and a tilt are compile-time options, and rule out the single block.
  if (plan_for(plan_.asked).variant.features != plan_.variant.features ||
      model().has_tilted_gravity() != plan_.variant.tilted_gravity)
    configure(plan_.asked);
  describe_physics();
}

void GpuSolver::describe_physics() {
  scenery_->describe_physics(model(), world_);
  graph_.reset();
  clock_.dt = std::min(clock_.dt, static_cast<float>(model().longest_step()));
  forget_lists();
  send_clock();
}

void GpuSolver::follow_motion() { scenery_->forget_motion_samples(); }

}  // namespace spillway::gpu
