// Making a solver, running it, measuring it and saving it.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "python/shared_solver.hpp"
#include "sim/gpu/gpu_control.hpp"
#include "sim/gpu/rung_choice.hpp"
#include "sim/io/scene_request.hpp"
#include "sim/spillway.hpp"

namespace spillway::python {
namespace {

namespace nb = nanobind;

std::unique_ptr<Solver> open_solver(const SceneRequest& request,
                                    const std::optional<std::string>& backend,
                                    const std::string& flags) {
  const Settings settings = with_flags({}, flags);
  Model model = make_model(requested_scene(request, [&](const Scene& scene) {
    return settings.kernels ? gpu::scene_for_kernels(scene, settings.kernels.get()) : scene;
  }));
  if (request.checkpoint)
    model = with_steering_of_checkpoint(std::move(model), *request.checkpoint);
  auto solver = make_solver(model, backend ? parse_backend(*backend) : default_backend(), settings);
  if (request.checkpoint) {
    const Checkpoint saved = load_checkpoint(*request.checkpoint, solver->model());
    solver->resume(saved.state, saved.memory);
  }
  return solver;
}

nb::dict description_of(SharedSolver& shared) {
  const auto [model, backend] =
      shared.use([](const Solver& solver) { return std::pair(solver.model(), solver.backend()); });
  nb::dict description;
  description["name"] = model.name;
  description["backend"] = name(backend);
  description["dimension"] = model.dimension;
  description["spacing"] = model.spacing;
  description["warnings"] = model.warnings;
  return description;
}

// It keeps what the probes have worked out about the walls.
class Gauges {
 public:
  explicit Gauges(const Model& model) : probes_(model), body_columns_(body_columns(model)) {}

  [[nodiscard]] auto columns() const { return std::pair(probes_.columns(), body_columns_); }
  [[nodiscard]] auto read(SharedSolver& shared) const {
    return shared.use([&](Solver& solver) {
      return std::pair(probes_.columns().empty() ? std::vector<double>() : probes_.read(solver),
                       body_columns_.empty() ? std::vector<double>()
                                             : body_row(solver.model(), solver.bodies()));
    });
  }

 private:
  Probes probes_;
  std::vector<std::string> body_columns_;
};

void bind_gauges(nb::module_& module) {
  nb::class_<Gauges>(module, "Gauges")
      .def("__init__",
           [](Gauges* self, SharedSolver& shared) {
             new (self)
                 Gauges(shared.use([](const Solver& solver) { return Gauges(solver.model()); }));
           })
      .def("columns", &Gauges::columns)
      .def("read", &Gauges::read);
}

}  // namespace

SolverClass bind_solver(nb::module_& module) {
  using Text = std::optional<std::string>;
  SolverClass type(module, "Solver");
  type.def(
      "__init__",
      [](SharedSolver* self, const std::string& name, const Text& text,
         const std::vector<std::string>& changes, const Text& particles,
         std::optional<double> spacing, const Text& checkpoint, const Text& backend,
         const std::string& flags) {
        new (self) SharedSolver(
            open_solver({name, text, changes, particles, spacing, checkpoint}, backend, flags));
      },
      nb::arg("name"), nb::arg("text").none(), nb::arg("changes"), nb::arg("particles").none(),
      nb::arg("spacing").none(), nb::arg("checkpoint").none(), nb::arg("backend").none(),
      nb::arg("flags"), nb::call_guard<WithoutGil>());
  type.def("description", description_of);
  type.def("progress", [](SharedSolver& self) {
    const Progress now = self.use([](const Solver& solver) { return solver.progress(); });
    return std::pair(now.step, now.time);
  });
  type.def("advance", [](SharedSolver& self, std::int64_t step, double time) {
    self.use([&](Solver& solver) { require(solver.advance({step, time})); });
  });
  type.def("flags", [](SharedSolver& self) {
    return self.use([](const Solver& solver) { return flags(solver.settings_in_use()); });
  });
  type.def("configure", [](SharedSolver& self, const std::string& flags) {
    self.use([&](Solver& solver) {
      const Settings settings = with_flags({}, flags);
      if (gpu::GpuControl* control = solver.gpu_control()) control->configure(settings);
    });
  });
  type.def("save", [](SharedSolver& self, const std::string& path) {
    self.use([&](const Solver& solver) {
      save_checkpoint(path, solver.model(), {solver.state(), solver.memory_of_the_run()});
    });
  });
  type.def("write_vtp", [](SharedSolver& self, const std::string& path) {
    self.use([&](const Solver& solver) { write_vtp(path, solver.model(), solver.state()); });
  });
  bind_gauges(module);
  return type;
}

}  // namespace spillway::python
