// What the .vtp files of the water and of the solids have in common.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "sim/scene/model.hpp"

namespace spillway {

// What every file starts with, up to its time.
constexpr std::string_view kVtpStart = R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<PolyData>
<FieldData><DataArray Name="TimeValue" type="Float64" NumberOfTuples="1" format="ascii">)";
// The binary data lie between these two.
constexpr std::string_view kVtpMiddle = "</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_";
constexpr std::string_view kVtpEnd = "\n</AppendedData>\n</VTKFile>\n";

std::string array_tag(std::string_view name, std::string_view type, int components,
                      std::uint64_t offset);

// A 2D scene's file has x and y, as the scene's own has.
inline glm::dvec3 as_in_vtk(const Model& model, glm::dvec3 v) {
  return model.dimension == 3 ? v : glm::dvec3(v.x, v.z, 0);
}

// The time in a file that starts so, and has an array of integers with that name.
std::optional<double> time_of_vtp_with(const std::filesystem::path& path, std::string_view array);

}  // namespace spillway
