// The virtual GPU runs kernels that clang has built, which takes a second or two. A solver would
// wait for that, so the session has clang build them in the background first.
#pragma once

#include <vector>

#include "app/session/background.hpp"
#include "device/virtual/backend/kernel_ptx.hpp"
#include "sim/gpu/compiler.hpp"

namespace spillway::app {

class VirtualBuilds {
 public:
  // True once clang has finished, with or without errors. It builds one variant at a time.
  bool is_built(const gpu::Variant& variant) {
    if (building_ && !work_.running()) built_.push_back(*std::exchange(building_, {}));
    if (std::ranges::find(built_, variant) != built_.end()) return true;
    if (building_) return false;
    building_ = variant;
    work_.start([program = gpu::request_program(variant)](const std::stop_token& stop) {
      return vgpu::clang_ptx_for(*program.get(), stop);
    });
    return false;
  }

 private:
  std::vector<gpu::Variant> built_;
  std::optional<gpu::Variant> building_;
  Background<std::string> work_;
};

}  // namespace spillway::app
