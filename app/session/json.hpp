// The library's values as JSON; docs/commands.md lists the keys.
#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "base/check.hpp"
#include "device/virtual/results.hpp"
#include "sim/gpu/plan_resources.hpp"

namespace spillway::app {

using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const Settings& settings);
Json json_of(const Failure& failure);
Json json_of(const gpu::KernelReport& kernel);
Json json_of(const gpu::KernelResources& kernel);
Json json_of(const vgpu::Counters& counters);
Json json_of(const std::map<vgpu::SourceLine, vgpu::Counters>& lines);
Json json_of(std::span<const vgpu::Finding> findings);
Json json_of(const Check& check);
Json json_of(std::span<const Check> checks);
std::string dump(const Json& json);

}  // namespace spillway::app
