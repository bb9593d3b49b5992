#include "sim/gpu/part_store.hpp"

#include <glm/matrix.hpp>

#include "sim/gpu/scenery.hpp"
#include "sim/gpu/search_store.hpp"
#include "sim/scene/poses.hpp"

namespace spillway::gpu {
namespace {

static_assert(kernels::kFirstRigidBody == kMostMovers);
static_assert(static_cast<int>(Drive::kInlet) == static_cast<int>(kernels::Drive::kInlet));

glm::vec3 to_vec3(float3 v) { return {v.x, v.y, v.z}; }

kernels::Matrix to_matrix(const glm::dmat3& m) {
  return {to_float3(m[0]), to_float3(m[1]), to_float3(m[2])};
}

void describe_drive(const Model& model, const RigidBody& body, kernels::RigidBody& described) {
  described.drive = static_cast<kernels::Drive>(body.drive);
  described.source = static_cast<int>(body.source);
  if (body.drive == Drive::kScripted) {
    described.source = body.motion;
    described.axis = to_float3(model.motions[body.motion].axis);
  }
  if (body.drive != Drive::kFree) return;
  const FreeBody& given = model.scene.bodies[body.source];
  described.inverse_mass = static_cast<float>(1 / body.mass);
  described.inertia = to_matrix(body.inertia);
  described.inverse_inertia = to_matrix(glm::inverse(body.inertia));
  described.free_axes = to_float3(glm::vec3(glm::not_(given.locked_axes)));
  described.free_angles = to_float3(glm::vec3(glm::not_(given.locked_angles)));
  described.friction = static_cast<float>(given.friction);
}

}  // namespace

PartStore::PartStore(const Model& model, const SortedWalls& walls, kernels::World& world,
                     cudaStream_t stream) {
  if (model.rigid_bodies.empty() && !model.is_open() && model.scene.absorbing_zones.empty()) return;
  parts_.spacing = static_cast<float>(model.spacing);
  parts_.particle_mass = static_cast<float>(model.mass);
  add_bodies(model, walls, world.wall_cells.start, stream);
  add_open_boundaries(model, walls, stream);
  std::vector<kernels::AbsorbingZone> zones;
  for (const AbsorbingZone& zone : model.scene.absorbing_zones) {
    const glm::dvec3 span = zone.end - zone.start;
    zones.push_back({to_float3(zone.start - model.centre), to_float3(span / glm::dot(span, span)),
                     static_cast<float>(zone.rate)});
  }
  parts_.zones = arrays_.upload(zones, stream);
  parts_.zone_count = static_cast<int>(zones.size());
  world.parts = arrays_.upload(std::vector{parts_}, stream);
}

void PartStore::add_bodies(const Model& model, const SortedWalls& walls, int* table,
                           cudaStream_t stream) {
  std::vector<kernels::RigidBody> bodies(model.rigid_bodies.size());
  for (std::size_t k = 0; k < bodies.size(); ++k) {
    const RigidBody& body = model.rigid_bodies[k];
    const BodyTable& cells = walls.bodies[k];
    const DistanceField& field = body.shape->distances;
    bodies[k].bounds = to_box(body.shape->bounds);
    bodies[k].cells = describe_cells(cells.layout, table + cells.first_start);
    bodies[k].distances = {to_float3(field.corner),
                           to_float3(1.0 / field.pitch),
                           {field.count.x, field.count.y, field.count.z},
                           arrays_.upload(field.values, stream)};
    bodies[k].particles = {static_cast<int>(cells.particles.begin),
                           static_cast<int>(cells.particles.end)};
    bodies[k].home = to_float3(body.home);
    bodies[k].radius = static_cast<float>(body.shape->radius);
    describe_drive(model, body, bodies[k]);
  }
  parts_.bodies = arrays_.upload(bodies, stream);
  parts_.body_count = static_cast<int>(bodies.size());
  parts_.free_count = static_cast<int>(model.free_bodies().size());
  parts_.states = arrays_.upload(std::vector<kernels::BodyState>(3 * bodies.size()), stream);
  parts_.turns = turns_ = arrays_.upload(
      std::vector<float2>(std::size_t{kernels::kMotionSamples} * kMostMovers), stream);
  parts_.reactions = arrays_.upload(std::vector<float4>(model.free_body_particles()), stream);
  const std::size_t solids =
      kernels::solids_to_touch(parts_.body_count, static_cast<int>(model.motions.size()));
  parts_.contacts =
      arrays_.upload(std::vector<kernels::ForceAndTorque>(parts_.free_count * solids), stream);
}

void PartStore::add_open_boundaries(const Model& model, const SortedWalls& walls,
                                    cudaStream_t stream) {
  std::vector<kernels::Inlet> inlets;
  const int* layer = arrays_.upload(walls.inlet_layers, stream);
  for (const PlacedInlet& inlet : model.inlets) {
    inlets.push_back({to_box(inlet.buffer), inlet.speed, inlet.ramp, inlet.pitch,
                      to_float3(inlet.direction), static_cast<int>(inlet.body), inlet.layer_size,
                      layer});
    layer += inlet.layer_size;
  }
  std::vector<kernels::Outlet> outlets(model.outlets.size());
  std::ranges::transform(model.outlets, outlets.begin(), [](const PlacedOutlet& outlet) {
    return kernels::Outlet{to_box(outlet.buffer),
                           to_box(outlet.beyond),
                           to_float3(outlet.outward),
                           static_cast<float>(outlet.face),
                           outlet.holds_pressure,
                           static_cast<float>(outlet.least_pressure),
                           to_float3(outlet.specific_weight),
                           to_float3(outlet.on_level)};
  });
  parts_.inlets = arrays_.upload(inlets, stream);
  parts_.inlet_count = static_cast<int>(inlets.size());
  parts_.outlets = arrays_.upload(outlets, stream);
  parts_.outlet_count = static_cast<int>(outlets.size());
  if (!inlets.empty())
    parts_.free_places = arrays_.upload(std::vector<int>(model.fluid_count), stream);
}

void PartStore::write_bodies(const Model& model, const Progress& progress,
                             std::span<const BodyState> free, cudaStream_t stream) const {
  std::vector<kernels::BodyState> states;
  for (const BodyState& pose : poses_at(model, progress.time, free)) {
    const glm::quat q = pose.orientation;
    states.insert(states.end(), 2,
                  {{q.x, q.y, q.z, q.w},
                   to_float3(pose.position),
                   to_float3(pose.velocity),
                   to_float3(pose.angular_velocity),
                   to_float3(pose.acceleration),
                   to_float3(pose.angular_acceleration)});
  }
  if (!states.empty()) copy(parts_.states, states.data(), states.size() * sizeof states[0], stream);
}

std::vector<BodyState> PartStore::read_free_bodies(std::int64_t step, cudaStream_t stream) const {
  std::vector<BodyState> bodies(parts_.free_count);
  std::vector<kernels::BodyState> states(2 * bodies.size());
  if (!states.empty()) copy(states.data(), parts_.states, states.size() * sizeof states[0], stream);
  for (std::size_t k = 0; k < bodies.size(); ++k) {
    const kernels::BodyState& state = states[2 * k + step % 2];
    const float4 q = state.orientation;
    bodies[k] = {to_vec3(state.position),     {q.w, q.x, q.y, q.z},
                 to_vec3(state.velocity),     to_vec3(state.angular_velocity),
                 to_vec3(state.acceleration), to_vec3(state.angular_acceleration)};
  }
  return bodies;
}

std::vector<kernels::BodyState> PartStore::bodies_at_build(cudaStream_t stream) const {
  std::vector<kernels::BodyState> free(parts_.free_count);
  if (!free.empty()) {
    copy(free.data(), parts_.states + std::ptrdiff_t{2} * parts_.body_count,
         free.size() * sizeof free[0], stream);
  }
  return free;
}

void PartStore::recall_build(std::span<const kernels::BodyState> free, cudaStream_t stream) const {
  const std::size_t count = parts_.body_count;
  for (std::size_t k = 0; k < free.size(); ++k) {
    for (const std::size_t place : {2 * k, 2 * k + 1, 2 * count + k})
      copy(parts_.states + place, &free[k], sizeof free[k], stream);
  }
}

void PartStore::write_turns(const std::vector<float2>& turns, cudaStream_t stream) const {
  if (turns_ != nullptr) copy(turns_, turns.data(), turns.size() * sizeof(float2), stream);
}

}  // namespace spillway::gpu
