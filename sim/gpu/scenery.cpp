#include "sim/gpu/scenery.hpp"

#include <algorithm>
#include <cmath>

#include "base/assert.hpp"
#include "sim/gpu/search_store.hpp"
#include "sim/scene/wall_law.hpp"

namespace spillway::gpu {
namespace {

static_assert(static_cast<int>(Slip::kFree) == static_cast<int>(kernels::Slip::kFree));
static_assert(sizeof(kernels::MotionSample::movers) == kMostMovers * sizeof(kernels::Pose));

kernels::Physics physics_of(const Model& model) {
  const auto f = [](double value) { return static_cast<float>(value); };
  const double h = model.smoothing_length;
  const double c = model.sound_speed;
  return {.gravity = to_float3(model.gravity),
          .still_water_gradient =
              to_float3(model.density * model.non_periodic_part(model.gravity) / (c * c)),
          .rest_density = f(model.density),
          .stiffness = f(model.stiffness()),
          .smoothing_length = f(h),
          .support = f(model.support()),
          .inverse_support = f(1 / model.support()),
          .gradient_scale = f(model.gradient_scale()),
          .viscosity = f(2 * model.artificial_viscosity * c * h),
          .softening = f(0.01 * h * h),
          .diffusion = f(4 * model.density_diffusion * c * h),
          .signal_speed = f(model.signal_speed()),
          .courant = f(model.courant),
          .extrapolation_factor = f(model.extrapolation_factor()),
          .speed_limit = f(kSpeedLimit * c),
          .laminar = f(4 * model.kinematic_viscosity),
          .shifting = f(model.shifting * h * c),
          .period = to_float3(model.period),
          .non_periodic = to_float3(model.non_periodic_part(glm::dvec3(1))),
          .slip = static_cast<kernels::Slip>(model.slip)};
}

kernels::Dissipation dissipation_of(const Model& model) {
  const auto f = [](double value) { return static_cast<float>(value); };
  const WallLaw law = wall_law_of(model);
  return {.damping_time = f(model.damping_time()),
          .limiter = f(model.scene.riemann_dissipation),
          .laminar_speed = f(model.laminar_speed()),
          .rough_friction = f(law.rough * law.length / model.density),
          .smooth_friction = f(law.smooth * law.length / model.density),
          .inverse_roughness = f(1 / model.scene.roughness),
          .most_eddy_viscosity = f(most_eddy_viscosity(model)),
          .fastest_rate = f(model.buffer_rate())};
}

}  // namespace

kernels::Box to_box(const Box& box) { return {to_float3(box.min), to_float3(box.max)}; }

Scenery::Scenery(const Model& model, const ParticleStore& particles, kernels::World& world,
                 cudaStream_t stream) {
  std::vector<kernels::Box> solids(model.solids.size());
  std::ranges::transform(model.solids, solids.begin(), to_box);
  world.tank.bounds = to_box(model.bounds);
  world.tank.solids = arrays_.upload(solids, stream);
  world.tank.solid_count = static_cast<int>(solids.size());
  world.tank.mover_count = static_cast<int>(model.motions.size());
  world.tank.corner = to_float3(model.tank.min);
  world.tank.inverse_pitch = to_float3(1.0 / model.pitch);
  place_bodies(model, world.tank, stream);
  place_walls(model, particles, world, stream);
  if (model.has_motion())
    motion_table_ = arrays_.upload(std::vector<kernels::SampledMotion::Table>(1), stream);
  describe_physics(model, world);
}

void Scenery::describe_physics(const Model& model, kernels::World& world) {
  world.physics = physics_of(model);
  world.dissipation = dissipation_of(model);
  world.sound_speed = static_cast<float>(model.sound_speed);
  world.longest_step = static_cast<float>(model.longest_step());
  world.motion = {motion_table_, 1 / model.longest_step(), to_float3(model.pivot())};
  forget_motion_samples();
}

void Scenery::place_bodies(const Model& model, kernels::Tank& tank, cudaStream_t stream) {
  std::vector<int> starts;
  std::vector<int2> runs;
  std::vector<kernels::Body> bodies;
  for (const Body& body : model.bodies) {
    const Voxels& voxels = model.obstacle_regions[body.obstacle];
    const auto [low, high] = voxels.bounds();
    bodies.push_back(
        {{low.x, low.y}, {high.x - low.x, high.y - low.y}, nullptr, nullptr, body.mover});
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        starts.push_back(static_cast<int>(runs.size()));
        for (const Run run : voxels.column(x, y)) runs.push_back({run.x, run.y});
      }
    }
  }
  if (bodies.empty()) return;
  starts.push_back(static_cast<int>(runs.size()));

  const int* next_start = arrays_.upload(starts, stream);
  const int2* all_runs = arrays_.upload(runs, stream);
  for (kernels::Body& body : bodies) {
    body.starts = next_start;
    body.runs = all_runs;
    next_start += std::ptrdiff_t{body.columns.x} * body.columns.y;
  }
  tank.bodies = arrays_.upload(bodies, stream);
  tank.body_count = static_cast<int>(bodies.size());
}

// Rows wide enough for lists serve the grid too, so the walls are sorted only once.
void Scenery::place_walls(const Model& model, const ParticleStore& particles, kernels::World& world,
                          cudaStream_t stream) {
  const SortedWalls walls = sorted_walls(model, list_reach(model));
  world.wall_cells = describe_cells(walls.layout, arrays_.upload(walls.start, stream));
  SPILLWAY_ASSERT(std::ssize(walls.positions) == world.wall_particles().size());
  particles.upload_walls(walls.positions, stream);
  std::vector<kernels::Wall> details(walls.details.size());
  std::ranges::transform(walls.details, details.begin(), [](const WallParticle& wall) {
    if (wall.rigid_body >= 0) {
      return kernels::Wall{to_float3(wall.arm),
                           kernels::kFirstRigidBody + wall.rigid_body,
                           to_float3(wall.normal),
                           {}};
    }
    return kernels::Wall{to_float3(wall.rest), wall.mover, to_float3(wall.normal),
                         to_float3(wall.velocity)};
  });
  world.walls = arrays_.upload(details, stream);
  parts_ = std::make_unique<PartStore>(model, walls, world, stream);
}

// The samples are at fixed times, counted from zero, so it does not matter when the table is
// renewed. No step is longer than their interval.
void Scenery::sample_motion_from(const Model& model, double time, cudaStream_t stream) {
  constexpr int kSpare = kernels::kMotionSamples - 262;
  const double first = std::max(std::floor(time / model.longest_step()) - 1, 0.0);
  if (motion_table_ == nullptr ||
      (first_sample_ && first >= *first_sample_ && first < *first_sample_ + kSpare))
    return;

  const auto table = std::make_unique<kernels::SampledMotion::Table>();
  table->first = first;
  std::vector<float2> turns;
  for (int k = 0; k < kernels::kMotionSamples; ++k) {
    const MotionSample sample = motion_at(model, (first + k) * model.longest_step());
    table->samples[k] = {to_float3(sample.gravity),
                         to_float3(sample.angular_velocity),
                         to_float3(sample.angular_acceleration),
                         {}};
    std::ranges::transform(sample.movers, table->samples[k].movers, [](const Pose& pose) {
      return kernels::Pose{to_float3(pose.offset), to_float3(pose.velocity),
                           to_float3(pose.acceleration)};
    });
    for (const Pose& pose : sample.movers)
      turns.push_back({static_cast<float>(pose.offset.w), static_cast<float>(pose.velocity.w)});
  }
  parts_->write_turns(turns, stream);
  copy(motion_table_, table.get(), sizeof *table, stream);
  first_sample_ = first;
}

std::size_t Scenery::device_bytes() const { return arrays_.bytes() + parts_->device_bytes(); }

}  // namespace spillway::gpu
