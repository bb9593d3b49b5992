// The virtual GPU runs kernels that clang has built, which takes a second or two. A solver would
// wait for that, so the session has clang build them in the background first.
#pragma once

#include <algorithm>
#include <vector>

#include "app/session/background.hpp"
#include "device/virtual/backend/kernel_ptx.hpp"
#include "sim/gpu/compiler.hpp"

namespace spillway::app {

class VirtualBuilds {
 public:
  // True once clang has finished, with or without errors. It builds one variant at a time.
  bool is_built(const gpu::Variant& variant) {
    const bool is_busy = work_.running();
    const auto found = std::ranges::find(started_, variant);
    if (found != started_.end()) return !is_busy || variant != started_.back();
    if (is_busy) return false;
    started_.push_back(variant);
    work_.start([program = gpu::request_program(variant)](const std::stop_token& stop) {
      return vgpu::clang_ptx_for(*program.get(), stop);
    });
    return false;
  }

 private:
  std::vector<gpu::Variant> started_;  // only the last can be unfinished
  Background<std::string> work_;
};

}  // namespace spillway::app
