// The extension module spillway._core. It is private: users call the package in python/spillway/.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "device/compile/toolkit.hpp"
#include "python/shared_solver.hpp"
#include "sim/gpu/compiler.hpp"
#include "sim/threads.hpp"

namespace spillway::python {
namespace {

namespace nb = nanobind;

// It has the keys of the command line's JSON. A message may quote bytes that are not UTF-8.
nb::dict report_of(const Failure& failure) {
  nb::dict error;
  error["message"] = nb::bytes(failure.message.c_str()).attr("decode")("utf-8", "replace");
  error["cuda_error"] = failure.cuda_error;
  error["kernel"] = failure.kernel;
  nb::list fixes;
  for (const Fix& fix : failure.fixes) {
    nb::dict item;
    item["label"] = fix.label;
    item["flag"] = fix.flag;
    fixes.append(item);
  }
  error["fixes"] = fixes;
  nb::dict report;
  report["error"] = error;
  return report;
}

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) try {
  std::rethrow_exception(thrown);
} catch (const std::exception& error) {
  const Failure failure = failure_from(error);
  const nb::object raised =
      nb::module_::import_("spillway.errors")
          .attr("error_from")(static_cast<int>(failure.cause), report_of(failure));
  PyErr_SetObject(raised.type().ptr(), raised.ptr());
}

void bind_module(nb::module_& module) {
  nb::set_leak_warnings(false);  // a notebook keeps its results until the process ends
  nb::register_exception_translator(raise_in_python);
  module.attr("VERSION") = SPILLWAY_VERSION;
  module.def("built_in_scenes", built_in_scenes);
  module.def("fetched_tools_prefix", gpu::fetched_tools_prefix);
  module.def("nvcc_words", gpu::nvcc_words);
  module.def("prepare_exit", [] {
    WithoutGil::wait_for_all();
    gpu::wait_for_compiles();
  });
  module.def("stop_threads", cpu::stop_threads);
  SolverClass solver = bind_solver(module);
  bind_arrays(solver);
  bind_steering(solver);
  bind_pictures(module);
}

}  // namespace
}  // namespace spillway::python

NB_MODULE(_core, module) { spillway::python::bind_module(module); }  // NOLINT: nanobind's macro
