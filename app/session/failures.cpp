#include "app/session/failures.hpp"

#include <utility>

#include "device/runtime/device.hpp"

namespace spillway::app {

void Failures::set_notice(const Failure& failure) {
  notice_ = failure;
  if (failure.cuda_error.starts_with("cudaError")) unchecked_ = failure;
}

void Failures::set_stoppage(const Failure& failure) {
  stoppage_ = failure;
  if (!failure.cuda_error.empty()) unchecked_ = failure;
}

void Failures::clear_refusal() {
  if (stoppage_ && stoppage_->cause != Cause::kDiverged) stoppage_.reset();
}

void Failures::check_context() {
  const Status fault = std::exchange(unchecked_, {});
  if (fault && gpu::context_is_lost()) loss_ = fault;
}

}  // namespace spillway::app
