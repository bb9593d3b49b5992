// A test of the GPU solver that needs no hardware, so it runs on a card and on the virtual GPU. On
// the virtual GPU every check is on, and a finding fails the step that has it.
#pragma once

#include "sim/gpu/gpu_control.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {

class EveryDevice : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (is_virtual()) return;
    NEED_GPU();
  }
  static bool is_virtual() { return GetParam() == Backend::kVirtual; }

  // It holds the model's initial state.
  static std::unique_ptr<gpu::GpuControl> solver_for(const Model& model, const Settings& settings) {
    return std::unique_ptr<gpu::GpuControl>(
        &gpu::control_of(*make_solver(model, GetParam(), settings).release()));
  }
  // For a command line.
  static std::string backend_flag() { return fmt::format(" --backend {} ", name(GetParam())); }
};

}  // namespace spillway::test
