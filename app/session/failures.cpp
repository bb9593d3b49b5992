#include "app/session/failures.hpp"

#include <filesystem>
#include <utility>

#include "device/runtime/device.hpp"

namespace spillway::app {

std::string first_finding_of(const Failure& failure) {
  const vgpu::Finding& finding = failure.findings.at(0);
  return fmt::format("The virtual GPU reports '{}' in {}, line {}.",
                     vgpu::kFindingNames.at(static_cast<std::size_t>(finding.kind)),
                     std::filesystem::path(finding.place.file).filename().string(),
                     finding.place.line);
}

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
