// The surfaces of the obstacles and the free bodies, for ParaView.
#pragma once

#include <filesystem>
#include <optional>

#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

class SolidsWriter {
 public:
  explicit SolidsWriter(const Model& model);

  [[nodiscard]] bool empty() const { return surfaces_.empty(); }
  // A .vtp of triangles, in the scene's coordinates. Throws Error, and leaves no part of a file.
  void write(const std::filesystem::path& path, const Model& model, double time,
             std::span<const BodyState> bodies) const;

 private:
  std::vector<std::vector<Triangle>> surfaces_;  // of each solid, before any motion
};

// The time in a file that a SolidsWriter made. Empty for any other file.
std::optional<double> time_of_solids(const std::filesystem::path& path);

}  // namespace spillway
