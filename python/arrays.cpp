// The particles as arrays. Every array owns a share of its memory, so it may outlive the solver.
#include <nanobind/ndarray.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "python/shared_solver.hpp"
#include "sim/gpu/gpu_control.hpp"

namespace spillway::python {
namespace {

namespace nb = nanobind;

nb::capsule capsule_of(std::shared_ptr<const void> owner) {
  using Owner = std::shared_ptr<const void>;
  return {new Owner(std::move(owner)),
          [](void* held) noexcept { delete static_cast<Owner*>(held); }};
}

// The particles that are in the tank, in the order of their ids and in the scene's coordinates.
struct HostArrays {
  std::size_t dimension = 0;
  std::vector<std::int64_t> ids;
  std::vector<double> positions;
  std::vector<double> velocities;
  std::vector<double> densities;
  std::vector<double> pressures;
};

std::shared_ptr<HostArrays> copy_to_host(const Solver& solver) {
  const Model& model = solver.model();
  const std::vector<int> axes = model.scene.axes();
  const std::vector<Particle> particles = solver.state().particles;
  auto arrays = std::make_shared<HostArrays>(axes.size());
  for (std::int64_t id = 0; id < std::ssize(particles); ++id) {
    const Particle& particle = particles[id];
    if (particle.removed) continue;
    arrays->ids.push_back(id);
    for (const int axis : axes) {
      arrays->positions.push_back(model.centre[axis] + particle.position[axis]);
      arrays->velocities.push_back(particle.velocity[axis]);
    }
    arrays->densities.push_back(model.density + particle.density_offset);
    arrays->pressures.push_back(model.pressure_at(particle.density_offset));
  }
  return arrays;
}

// They are read-only, because writing to a copy would not change the water.
auto host_arrays(SharedSolver& shared) {
  const std::shared_ptr<HostArrays> arrays = shared.use(copy_to_host);
  const nb::capsule owner = capsule_of(arrays);
  const std::size_t count = arrays->ids.size();
  using Numbers = nb::ndarray<nb::numpy, const double>;
  return std::tuple(nb::ndarray<nb::numpy, const std::int64_t>(arrays->ids.data(), {count}, owner),
                    Numbers(arrays->positions.data(), {count, arrays->dimension}, owner),
                    Numbers(arrays->velocities.data(), {count, arrays->dimension}, owner),
                    Numbers(arrays->densities.data(), {count}, owner),
                    Numbers(arrays->pressures.data(), {count}, owner));
}

struct DeviceLayout {
  gpu::ParticleArrays arrays;
  std::size_t count;
  std::vector<double> origin;
  int device_type;
};

// The virtual GPU's device memory has addresses of its own, which no other library could read.
DeviceLayout device_layout_of(const Solver& solver) {
  const bool is_on_host = solver.settings_in_use().memory == Memory::kZeroCopy;
  if (solver.backend() != Backend::kGpu && !(solver.backend() == Backend::kVirtual && is_on_host)) {
    throw Error(
        {Cause::kNoGpu,
         fmt::format("This simulation has the back end '{}', so its particles are not on a GPU. "
                     "Its 'positions' and 'velocities' are NumPy arrays.",
                     name(solver.backend()))});
  }
  const Model& model = solver.model();
  DeviceLayout layout{solver.gpu_control()->particle_arrays(),
                      static_cast<std::size_t>(model.fluid_count),
                      {},
                      is_on_host ? nb::device::cpu::value : nb::device::cuda::value};
  for (const int axis : model.scene.axes()) layout.origin.push_back(model.centre[axis]);
  return layout;
}

auto device_arrays(SharedSolver& shared) {
  const DeviceLayout layout = shared.use(device_layout_of);
  const nb::capsule owner = capsule_of(layout.arrays.owner);
  // A particle has four floats. In 2D, the axes are the first and the third of them.
  const auto vectors = [&](void* memory) {
    const std::size_t dimension = layout.origin.size();
    return nb::ndarray<nb::array_api>(memory, {layout.count, dimension}, owner,
                                      {4, dimension == 2 ? 2 : 1}, nb::dtype<float>(),
                                      layout.device_type);
  };
  return std::tuple(nb::ndarray<nb::array_api>(layout.arrays.ids, {layout.count}, owner, {},
                                               nb::dtype<int>(), layout.device_type),
                    vectors(layout.arrays.positions), vectors(layout.arrays.velocities),
                    layout.origin);
}

}  // namespace

void bind_arrays(SolverClass& solver) {
  solver.def("host_arrays", host_arrays);
  solver.def("device_arrays", device_arrays);
}

}  // namespace spillway::python
