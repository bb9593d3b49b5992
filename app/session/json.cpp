#include "app/session/json.hpp"

namespace spillway::app {

Json json_of(const Settings& settings) {
  return {{"neighbors", name(settings.neighbors)},
          {"memory", name(settings.memory)},
          {"block_size", or_null(settings.block_size)},
          {"max_registers", or_null(settings.max_registers)},
          {"neighbor_batch", settings.neighbor_batch},
          {"cap_with", name(settings.cap_method)},
          {"extra_shared_bytes", settings.extra_shared_bytes},
          {"debug", settings.debug},
          {"edited_kernels", settings.kernels != nullptr}};
}

Json json_of(const Failure& failure) {
  Json json = {{"message", failure.message}};
  if (!failure.cuda_error.empty()) json["cuda_error"] = failure.cuda_error;
  if (!failure.kernel.empty()) json["kernel"] = failure.kernel;
  for (const Fix& fix : failure.fixes) {
    json["fixes"].push_back({{"label", fix.label}, {"flag", fix.flag}});
  }
  return json;
}

Json json_of(const gpu::KernelReport& kernel) {
  return {{"name", kernel.name},
          {"registers", kernel.registers},
          {"spill_store_bytes", kernel.spill_store_bytes},
          {"spill_load_bytes", kernel.spill_load_bytes},
          {"stack_bytes", kernel.stack_bytes},
          {"shared_bytes", kernel.shared_bytes}};
}

Json json_of(const gpu::KernelResources& kernel) {
  Json json = json_of(kernel.report);
  json["dynamic_shared_bytes"] = kernel.launch.shared_bytes;
  json["blocks"] = kernel.launch.blocks;
  json["block_size"] = kernel.launch.threads;
  json["blocks_per_sm"] = kernel.occupancy.blocks_per_sm;
  json["occupancy"] = kernel.occupancy.fraction;
  json["limiter"] = name(kernel.occupancy.limiter);
  return json;
}

Json json_of(const vgpu::Counters& counters) {
  Json json;
  for (const vgpu::CounterName& counter : vgpu::kCounterNames)
    json[counter.name] = counters.*counter.member;
  return json;
}

Json json_of(const std::map<vgpu::SourceLine, vgpu::Counters>& lines) {
  Json json = Json::array();
  for (const auto& [place, counters] : lines) {
    json.push_back({{"file", place.file}, {"line", place.line}});
    json.back().update(json_of(counters));
  }
  return json;
}

Json json_of(std::span<const vgpu::Finding> findings) {
  Json json = Json::array();
  for (const vgpu::Finding& finding : findings) {
    json.push_back({{"kind", vgpu::kFindingNames.at(static_cast<std::size_t>(finding.kind))},
                    {"file", finding.place.file},
                    {"line", finding.place.line},
                    {"message", finding.message}});
    if (finding.other.line > 0)
      json.back().update({{"other_file", finding.other.file}, {"other_line", finding.other.line}});
  }
  return json;
}

Json json_of(const Check& check) {
  return {{"name", check.name},
          {"error", check.error},
          {"tolerance", check.tolerance},
          {"passed", check.passed()}};
}

Json json_of(std::span<const Check> checks) {
  Json json = Json::array();
  for (const Check& check : checks) json.push_back(json_of(check));
  return json;
}

// A message may quote a file's bytes, which need not be UTF-8.
std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace spillway::app
