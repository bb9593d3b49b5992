#include "sim/ranks/gpu_slab.hpp"

#include <bit>
#include <cmath>

#include "base/rounding.hpp"
#include "device/compile/kernel_files.hpp"
#include "sim/gpu/rung_choice.hpp"
#include "sim/gpu/virtual_gpu.hpp"

namespace spillway::ranks {
namespace {

using gpu::RuntimeScope;

// "auto" must give the same rung on every rank, however many particles it has.
Settings for_ranks(Settings settings) {
  if (settings.kernels && !settings.kernels->text.contains("halo.cu")) {
    throw bad_input(
        "The kernels in '{}' are from a release that ran on one GPU only. Let --kernels fill a new "
        "folder.",
        settings.kernels->folder.string());
  }
  if (settings.neighbors == Neighbors::kAuto) {
    settings.neighbors =
        settings.rung.empty() ? Neighbors::kList : gpu::rung_named(settings.rung).neighbors;
  }
  if (settings.neighbors == Neighbors::kAllPairs || settings.memory == Memory::kShared ||
      (!settings.rung.empty() && gpu::rung_named(settings.rung).uses_shared_memory())) {
    throw bad_input(
        "Several ranks can run only the rungs grid, list and packed. Those use neither --neighbors "
        "all-pairs nor --memory shared.");
  }
  return settings;
}

// kernels::Extremes holds the bits of squares.
float root_of(unsigned bits) { return std::sqrt(std::bit_cast<float>(bits)); }
unsigned bits_of_square(float value) { return std::bit_cast<unsigned>(value * value); }

}  // namespace

GpuSlab::GpuSlab(Backend backend, const Settings& settings, bool sends_from_device)
    : virtual_gpu_(backend == Backend::kVirtual ? gpu::make_virtual_gpu(settings.virtual_gpu)
                                                : nullptr),
      runtime_(virtual_gpu_ ? *virtual_gpu_ : gpu::runtime()),
      settings_(for_ranks(settings)),
      sends_from_device_(sends_from_device) {
  const RuntimeScope scope(runtime_);
  copy_stream_ = gpu::make_stream();
  packed_ = gpu::make_event();
}

void GpuSlab::load(const Model& part, State state, std::span<const NumberedParticle> own) {
  const RuntimeScope scope(runtime_);
  solver_.reset();  // first, so that the old memory and the new need not fit together
  arrays_ = {};
  solver_ = std::make_unique<gpu::GpuSolver>(part, settings_, virtual_gpu_);
  allocate_arrays();
  solver_->replace_state(state);
  solver_->clock_.stop_time = Goal{}.time;
  own_count_ = sorted_count_ = selected_count_ = 0;
  drop_ghosts();
  add(own);
}

// The clock decides when the lists are built, so it must stay the same on all ranks.
void GpuSlab::move_to(const Model& part) {
  const kernels::Clock clock = solver_->clock_;
  load(part, {solver_->progress(), {}, solver_->bodies()}, own_particles());
  solver_->clock_ = clock;
}

// The counters of the device's clock hold only the present step.
void GpuSlab::send_clock() {
  kernels::Clock& clock = solver_->clock_;
  clock.halt = kernels::Halt::kNone;
  clock.fluid_capacity_needed = 0;
  clock.escaped = 0;
  clock.blocked_moves = clock.left = 0;
  solver_->upload_clock();
}

void GpuSlab::build_lists() {
  send_clock();
  require(solver_->search(timings()));
  const kernels::Clock& clock = solver_->clock_;
  for (solver_->fetch_clock(); clock.halt == kernels::Halt::kListsFull; solver_->fetch_clock()) {
    if (!solver_->search_->grow_lists(clock.fluid_capacity_needed, clock.wall_capacity_needed)) {
      throw solver_->lists_outgrew_memory(
          gpu::search_fix("use the grid", settings_, Neighbors::kGrid));
    }
    solver_->describe_stores();
    send_clock();
    require(solver_->launch(solver_->plan_.search.back(), timings()));
  }
}

void GpuSlab::launch_planned(std::string_view start, std::optional<Part> part) {
  const RuntimeScope scope(runtime_);
  const gpu::Plan& plan = solver_->plan_;
  const auto planned = std::ranges::find_if(
      plan.step, [&](const gpu::Launch& launch) { return launch.kernel.starts_with(start); });
  if (planned == plan.step.end()) return;
  gpu::Launch launch = *planned;
  if (part) {
    kernels::Slab& slab = solver_->world_.slab;
    slab.clusters = arrays_.clusters.as<int>() + (part == Part::kInside ? edge_clusters_ : 0);
    slab.cluster_count =
        (part != Part::kInside ? edge_clusters_ : 0) + (part != Part::kEdge ? inside_clusters_ : 0);
    launch.blocks = divide_up(std::int64_t{slab.cluster_count} * plan.rung().cluster_size,
                              plan.particles_per_block);
  }
  if (launch.blocks > 0) require(solver_->launch(launch, timings()));
}

void GpuSlab::start_step() {
  launch_planned("wall_pressure_");
  launch_planned("eddy_viscosity");
}

// steer_buffers replaces results of the force kernel, so it follows each launch of that.
void GpuSlab::first_pass(Part part) {
  launch_planned("forces_", part);
  launch_planned("steer_buffers");
}

void GpuSlab::go_to_midstep() {
  launch_planned("midstep_walls_");
  launch_planned("body_forces");
  launch_planned("body_contacts");
}

std::vector<glm::vec3> GpuSlab::reactions(int axis, const Interval& slab) {
  const RuntimeScope scope(runtime_);
  const Model& model = solver_->model();
  std::int64_t first = model.total_count();  // the rigid bodies come last, the free ones first
  for (const RigidBody& body : model.rigid_bodies) first -= std::ssize(body.shape->particles);
  std::vector<glm::vec4> forces(model.free_body_particles());
  std::vector<glm::vec4> positions(forces.size());
  const std::size_t bytes = forces.size() * sizeof(float4);
  gpu::copy(forces.data(), solver_->scenery_->parts().reactions(), bytes, stream());
  gpu::copy(positions.data(), solver_->world_.particles.position + first, bytes, stream());
  std::vector<glm::vec3> own(forces.size());
  for (std::size_t k = 0; k < own.size(); ++k) {
    if (slab.holds(positions[k][axis])) own[k] = forces[k];
  }
  return own;
}

void GpuSlab::move_bodies(std::span<const glm::vec3> reactions) {
  const RuntimeScope scope(runtime_);
  std::vector<glm::vec4> forces;
  for (const glm::vec3 force : reactions) forces.emplace_back(force, 0);
  if (!forces.empty()) {
    gpu::copy(solver_->scenery_->parts().reactions(), forces.data(), forces.size() * sizeof(float4),
              stream());
  }
  launch_planned("move_bodies");
}

void GpuSlab::second_pass(Part part) {
  launch_planned("pressure_force_", part);
  launch_planned("integrate");
}

StepSummary GpuSlab::summary() {
  const RuntimeScope scope(runtime_);
  solver_->fetch_clock();
  const kernels::Clock& clock = solver_->clock_;
  const auto left = static_cast<std::int64_t>(clock.left);
  own_count_ -= clock.escaped + left;
  return {.speed = root_of(clock.extremes.speed),
          .acceleration = root_of(clock.extremes.acceleration),
          .density_rate = root_of(clock.extremes.density_rate),
          .margin_used = root_of(clock.extremes.displacement),
          .blocked_moves = static_cast<std::int64_t>(clock.blocked_moves),
          .escaped = clock.escaped,
          .left = left,
          .diverged = clock.diverged != 0};
}

// The kernel `tick` gets the same numbers on every rank, and so chooses the same next step.
void GpuSlab::end_step(const StepSummary& summary) {
  const RuntimeScope scope(runtime_);
  solver_->clock_.extremes = {bits_of_square(summary.speed), bits_of_square(summary.acceleration),
                              bits_of_square(summary.margin_used),
                              bits_of_square(summary.density_rate)};
  send_clock();
  launch_planned("tick");
  launch_planned("move_walls");
  solver_->fetch_clock();
}

std::unique_ptr<Slab> make_gpu_slab(Backend backend, const Settings& settings,
                                    bool sends_from_device) {
  return std::make_unique<GpuSlab>(backend, settings, sends_from_device);
}

}  // namespace spillway::ranks
