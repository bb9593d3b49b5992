#include "sim/gpu/gpu_solver.hpp"

#include <algorithm>
#include <cmath>

#include "base/assert.hpp"
#include "device/virtual/backend/virtual_runtime.hpp"
#include "sim/gpu/admission.hpp"
#include "sim/gpu/plan_resources.hpp"
#include "sim/gpu/rung_choice.hpp"
#include "sim/gpu/standalone_launch.hpp"
#include "sim/gpu/step_graph.hpp"
#include "sim/host_memory.hpp"
#include "sim/scene/step_limits.hpp"

namespace spillway::gpu {
namespace {

using kernels::Halt;

// The host looks at the clock after this many steps. It also bounds the single block's launch.
constexpr std::int64_t kMostQueuedSteps = 256;

// Left free for the driver, which needs memory for spills and graphs.
constexpr double kReservedBytes = 256 << 20;

}  // namespace

GpuSolver::GpuSolver(const Model& model, const Settings& settings)
    : GpuSolver(model, settings, nullptr) {}

GpuSolver::GpuSolver(const Model& model, const Settings& settings,
                     const std::shared_ptr<vgpu::VirtualRuntime>& virtual_gpu)
    : GpuSolver(RuntimeScope(virtual_gpu ? *virtual_gpu : runtime()), model, settings,
                virtual_gpu) {}

GpuSolver::GpuSolver(const RuntimeScope& /*scope*/, const Model& model, const Settings& settings,
                     std::shared_ptr<vgpu::VirtualRuntime> virtual_gpu)
    : GpuControl(model), virtual_gpu_(std::move(virtual_gpu)) {
  (void)plan_for(settings);  // so that a size too large for both is blamed on the GPU
  require_host_memory(model, static_cast<double>(model.fluid_count * sizeof(Particle)) +
                                 50.0 * static_cast<double>(model.wall_count));
  const ParticleRanges ranges = model.ranges();
  world_.fluid_count = static_cast<int>(ranges.fluid.end);
  world_.first_moving_wall = static_cast<int>(ranges.moving_walls.begin);
  world_.total_count = static_cast<int>(ranges.all().end);
  configure(settings);
  scenery_ = std::make_unique<Scenery>(model, *particles_, world_, launcher_.stream());
  device_clock_ = Buffer(sizeof(kernels::Clock), Place::kDevice);
  world_.clock = device_clock_.as<kernels::Clock>();
  name_arrays();
}

Plan GpuSolver::plan_for(const Settings& settings) const {
  const RuntimeScope scope(runtime_);
  const double available =
      std::max(static_cast<double>(free_device_bytes() + device_bytes()) - kReservedBytes, 0.0);
  Plan plan = make_plan(model(), settings, card(), available);
  require_admissible(model(), plan, *device_, available);
  return plan;
}

void GpuSolver::configure(const Settings& settings) {
  const RuntimeScope scope(runtime_);
  const ProfilerRange range("configure");
  Plan plan = plan_for(settings);

  // Everything that can fail is done on the side, before anything is replaced.
  std::shared_ptr<Module> module = module_;
  if (!module || plan.variant != plan_.variant) {
    module = std::make_shared<Module>(request_program(plan.variant).get());
  }
  for (const Launch& next : plan.launches()) module->opt_in(next);
  std::unique_ptr<ParticleStore> particles;
  const Place place = plan.chosen.memory == Memory::kZeroCopy ? Place::kHost : Place::kDevice;
  if (!particles_ || particles_->place() != place) {
    if (place == Place::kHost) require_host_memory(model(), particle_bytes(model()));
    particles = std::make_unique<ParticleStore>(model(), place);
    if (particles_) particles->copy_from(*particles_, launcher_.stream());
  }
  std::unique_ptr<SearchStore> search;
  if (!search_ || search_->rung() != plan.variant.rung) {
    search = std::make_unique<SearchStore>(model(), plan.variant.rung);
  }

  // Pinning is slow, so it is not left to the first picture of a running window.
  if (particles_ && paints_into_host(plan.chosen.memory)) pin_picture();

  graph_.reset();
  if (particles) particles_ = std::move(particles);
  if (search) search_ = std::move(search);
  module_ = std::move(module);
  plan_ = std::move(plan);
  describe_stores();
  if (model().is_leapfrog() && !plan_.variant.leapfrog) {
    use_integrator(Integrator::kAdamsBashforth);
    if (scenery_) describe_physics();
  }
  forget_lists();
}

// The world has changed, so the recorded graph is out of date.
void GpuSolver::describe_stores() {
  particles_->describe(world_, plan_.variant.texture);
  search_->describe(world_);
  graph_.reset();
  has_launched_ = false;
  name_arrays();
}

// By the names that the kernels have for them.
void GpuSolver::name_arrays() const {
  const auto name_all = [&](std::string_view owner, const kernels::Particles& arrays) {
    runtime_.name_memory(arrays.position, fmt::format("{}.position", owner));
    runtime_.name_memory(arrays.velocity, fmt::format("{}.velocity", owner));
    runtime_.name_memory(arrays.rates, fmt::format("{}.rates", owner));
    runtime_.name_memory(arrays.id, fmt::format("{}.id", owner));
  };
  name_all("particles", world_.particles);
  name_all("spare", world_.spare);
  runtime_.name_memory(world_.fluid_cells.start, "fluid_cells.start");
  runtime_.name_memory(world_.wall_cells.start, "wall_cells.start");
  runtime_.name_memory(world_.lists.entries,
                       plan_.rung().is_one_block() ? "lists.block_entries" : "lists.entries");
  runtime_.name_memory(world_.lists.span, "lists.span");
  runtime_.name_memory(world_.lists.position_at_build, "lists.position_at_build");
  runtime_.name_memory(world_.tank.solids, "tank.solids");
  runtime_.name_memory(world_.tank.bodies, "tank.bodies");
  runtime_.name_memory(world_.walls, "walls");
  runtime_.name_memory(world_.motion.table, "motion.table");
  runtime_.name_memory(world_.parts, "parts");
  runtime_.name_memory(world_.clock, "clock");
}

std::vector<vgpu::KernelCounts> GpuSolver::take_counts() {
  return virtual_gpu_ ? virtual_gpu_->take_counts() : std::vector<vgpu::KernelCounts>();
}

// The water's speed is not known until a step has run. The thickest skin suits any speed that the
// time step allows, if the lists are built halfway between the start and the midstep.
void GpuSolver::forget_lists() {
  const RungRow& rung = plan_.rung();
  clock_.lists_stale = rung.has_lists() ? 1 : 0;
  clock_.skin = static_cast<float>(reach_of(model(), rung.rung) - model().support());
  // Adams-Bashforth has no midstep, and most water starts at rest.
  if (!plan_.variant.leapfrog && clock_.step == 0) clock_.skin = world_.lists.thinnest_skin;
  clock_.lookahead = plan_.variant.leapfrog ? 0.25F * clock_.dt : 0;
}

std::size_t GpuSolver::device_bytes() const {
  return (particles_ ? particles_->device_bytes() : 0) + (search_ ? search_->device_bytes() : 0) +
         (scenery_ ? scenery_->device_bytes() : 0) + device_clock_.bytes();
}

Progress GpuSolver::progress() const {
  return {clock_.step,    clock_.time,
          clock_.dt,      clock_.previous_dt,
          clock_.escaped, static_cast<std::int64_t>(clock_.blocked_moves),
          clock_.entered, static_cast<std::int64_t>(clock_.left),
          clock_.next_id};
}

State GpuSolver::state() const {
  const RuntimeScope scope(runtime_);
  return {progress(), particles_->download(launcher_.stream()), bodies()};
}

std::vector<BodyState> GpuSolver::bodies() const {
  const RuntimeScope scope(runtime_);
  return scenery_->parts().read_free_bodies(clock_.step, launcher_.stream());
}

// The lists and the time step were chosen for the old velocities.
void GpuSolver::replace_bodies(std::span<const BodyState> bodies) {
  const RuntimeScope scope(runtime_);
  scenery_->parts().write_bodies(model(), progress(), bodies, launcher_.stream());
  const double speed = extra_speed_of_bodies(model(), bodies);
  clock_.dt = std::min(clock_.dt, static_cast<float>(longest_step_at(model(), speed)));
  forget_lists();
}

void GpuSolver::replace_state(const State& state) {
  const RuntimeScope scope(runtime_);
  particles_->upload(state.particles, launcher_.stream());
  launch_per_particle("derive_pressure");
  clock_ = {};
  clock_.step = state.progress.step;
  clock_.time = state.progress.time;
  clock_.dt = state.progress.dt;
  clock_.previous_dt = state.progress.previous_dt;
  clock_.escaped = static_cast<int>(state.progress.escaped);
  clock_.blocked_moves = state.progress.blocked_moves;
  clock_.entered = state.progress.entered;
  clock_.left = state.progress.left;
  clock_.next_id = static_cast<int>(state.progress.next_id);
  scenery_->parts().write_bodies(model(), state.progress, state.bodies, launcher_.stream());
  forget_lists();
  send_clock();
}

// Neither the card nor a kernel's launch bounds can object to it.
int GpuSolver::unrefusable_block_size() const { return std::clamp(plan_.block_size, 1, kWarpSize); }

// With the samples of the motion that the next steps will read.
void GpuSolver::upload_clock() {
  scenery_->sample_motion_from(model(), clock_.time, launcher_.stream());
  copy(world_.clock, &clock_, sizeof clock_, launcher_.stream());
}

void GpuSolver::fetch_clock() { copy(&clock_, world_.clock, sizeof clock_, launcher_.stream()); }

// For a time that the device has not reached by steps: it also moves the walls there.
void GpuSolver::send_clock() {
  upload_clock();
  if (!model().has_moving_walls()) return;
  if (const std::int64_t bodies = std::ssize(model().rigid_bodies); bodies > 0)
    require(launcher_.launch(*module_, {"place_driven_bodies", bodies}, world_, nullptr));
  const int threads = unrefusable_block_size();
  require(launcher_.launch(
      *module_, {"move_walls", divide_up(model().wall_count, threads), threads}, world_, nullptr));
}

// With a block size of its own, so that the water can be seen while the user's is being refused.
void GpuSolver::launch_per_particle(const char* kernel) {
  constexpr int kThreads = 256;
  Timings wait;
  require(launch({kernel, divide_up(model().fluid_count, kThreads), kThreads}, &wait));
}

Status GpuSolver::launch(const Launch& launch, Timings* timings) {
  Status status;
  if (timelines_ != nullptr) {
    status = recorded_launch(launch, timings);
  } else if (plan_.rung().is_standalone && launch.kernel.ends_with(plan_.rung().name)) {
    status = launch_standalone(launcher_, *module_, launch, model(), world_, timings);
  } else {
    status = launcher_.launch(*module_, launch, world_, timings);
  }
  if (status) explain_refusal(card(), plan_, module_->program(), *status);
  return status;
}

Status GpuSolver::search(Timings* timings) {
  if (plan_.search.empty()) return {};
  cudaStream_t stream = launcher_.stream();
  Status status =
      launcher_.run("clear_cells", [&] { return search_->clear_table(stream); }, timings);
  for (std::size_t k = 0; k < plan_.search.size() && !status; ++k) {
    if (k == 1) {
      status = launcher_.run("scan_cells", [&] { return search_->scan_table(stream); }, timings);
    }
    if (!status) status = launch(plan_.search[k], timings);
  }
  return status;
}

Status GpuSolver::step(Timings* timings) {
  for (const Launch& next : plan_.step) {
    if (Status failure = launch(next, timings)) return failure;
  }
  return {};
}

// One step, for which the host decides whether to search.
Status GpuSolver::step_from_host(Timings* timings) {
  if (!plan_.rung().has_lists() || clock_.lists_stale != 0) {
    if (Status failure = search(timings)) return failure;
  }
  return step(timings);
}

// The first step of any settings is checked kernel by kernel, so that a refusal names its kernel.
Status GpuSolver::queue_steps(std::int64_t count, Timings* timings) {
  SPILLWAY_ASSERT(count >= 1 && count <= kMostQueuedSteps);
  SPILLWAY_ASSERT(search_ && search_->rung() == plan_.variant.rung);
  Timings unwanted;
  if (plan_.rung().is_one_block()) {
    world_.request.steps = static_cast<int>(count);
    return step(timings != nullptr ? timings : &unwanted);
  }
  const bool has_lists = plan_.rung().has_lists();
  if (timings != nullptr || !has_launched_) {
    Status status = step_from_host(timings != nullptr ? timings : &unwanted);
    has_launched_ = !status;
    return status;
  }
  if (!can_record_step(has_lists)) {
    // The host must see the clock after each step, so it waits once a step.
    if (Status failure = step_from_host(nullptr)) return failure;
    return launcher_.run("the step", [] { return cudaSuccess; }, &unwanted);
  }

  if (!graph_) {
    graph_ = record_step({[&] { return search(nullptr); }, [&] { return step(nullptr); },
                          has_lists ? world_.clock : nullptr},
                         launcher_.stream());
  }
  const auto replay = [&] {
    cudaError_t error = cudaSuccess;
    for (std::int64_t k = 0; k < count && error == cudaSuccess; ++k) {
      error = replay_graph(graph_, launcher_.stream());
    }
    return error;
  };
  return launcher_.run("the step's graph", replay, &unwanted);
}

// Where longer lists do not fit, the grid, which misses no neighbour either, takes over.
void GpuSolver::enlarge_lists() {
  graph_.reset();
  if (search_->grow_lists(clock_.fluid_capacity_needed, clock_.wall_capacity_needed)) {
    describe_stores();
    return;
  }
  search_.reset();
  const Fix grid = search_fix("use the grid", plan_.asked, Neighbors::kGrid);
  const bool lists_were_asked_for =
      plan_.asked.neighbors == Neighbors::kList || !plan_.asked.rung.empty();
  configure(grid.settings);
  if (lists_were_asked_for) throw lists_outgrew_memory(grid);
}

Error GpuSolver::lists_outgrew_memory(const Fix& fix) const {
  return Error({.cause = Cause::kBadInput,
                .message = fmt::format("In step {} the neighbour lists outgrew the GPU's memory.",
                                       clock_.step + 1),
                .fixes = {fix}});
}

Status GpuSolver::take_steps(Goal goal, Timings* timings) {
  const RuntimeScope scope(runtime_);
  const ProfilerRange range("steps");
  if (clock_.diverged != 0) return divergence();
  if (!search_) configure(plan_.asked);  // there was no room for the grid either; there may be now

  // Steps queued past the goal's time cost a few microseconds each, and do nothing.
  const double to_time = std::ceil((goal.time - clock_.time) / clock_.dt);
  const double count = std::min({to_time, static_cast<double>(goal.step - clock_.step),
                                 static_cast<double>(kMostQueuedSteps)});
  clock_.halt = Halt::kNone;
  clock_.fluid_capacity_needed = 0;
  clock_.stop_time = goal.time;
  upload_clock();
  if (Status failure = queue_steps(static_cast<std::int64_t>(count), timings)) return failure;
  fetch_clock();

  if (clock_.halt == Halt::kDiverged) return divergence();
  if (clock_.halt == Halt::kListsFull) enlarge_lists();
  return {};
}

}  // namespace spillway::gpu
