#include "app/view/legend.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <span>

namespace spillway::app {
namespace {

// Viridis and plasma (Smith and van der Walt 2015) rise evenly in lightness, so they read the same
// to any eye, and in grey. Their darkest colours are left out, which would vanish against the
// background.
using Colours = std::span<const glm::ivec3>;
constexpr auto kViridis = std::to_array<glm::ivec3>({{65, 68, 135},
                                                     {53, 95, 141},
                                                     {42, 120, 142},
                                                     {33, 145, 140},
                                                     {34, 168, 132},
                                                     {68, 191, 112},
                                                     {122, 209, 81},
                                                     {189, 223, 38},
                                                     {253, 231, 37}});
constexpr auto kPlasma = std::to_array<glm::ivec3>({{106, 0, 168},
                                                    {143, 13, 164},
                                                    {177, 42, 144},
                                                    {204, 71, 120},
                                                    {225, 100, 98},
                                                    {242, 132, 75},
                                                    {252, 166, 54},
                                                    {252, 206, 37},
                                                    {240, 249, 33}});

std::vector<glm::vec3> palette_of(Colours colours) {
  std::vector<glm::vec3> palette;
  for (const glm::ivec3 colour : colours) palette.push_back(glm::vec3(colour) / 255.0F);
  return palette;
}

Legend scale(std::string title, const char* help, Colours map, double low, double high,
             int digits) {
  return {std::move(title),
          help,
          fmt::format("{:.{}f}", low, digits),
          high < 1 ? fmt::format("{:.2g}", high) : fmt::format("{:.{}f}", high, digits),
          {palette_of(map), false, {low, high}}};
}

// Okabe and Ito's (2008) colours, which stay apart under each kind of colour blindness.
Legend categories(std::string title, const char* help) {
  std::vector<glm::vec3> palette = {{230, 159, 0}, {86, 180, 233}, {0, 158, 115},  {240, 228, 66},
                                    {0, 114, 178}, {213, 94, 0},   {204, 121, 167}};
  for (glm::vec3& colour : palette) colour /= 255;
  return {std::move(title), help, "0", "6, then again", {std::move(palette), true}};
}

}  // namespace

Legend error_legend() {
  return {"Error of acceleration",
          "Each particle's error, over the rms acceleration. The scale is logarithmic.",
          "1e-8",
          "1e-4",
          {palette_of(kPlasma), false, {-8, -4}}};
}

Legend legend_of(const Model& model, Paint paint) {
  const double head = std::max(0.5 * model.top_speed * model.top_speed, 1e-10);
  const double pressure = model.density * head;
  switch (paint) {
    case Paint::kPressure:
      return scale("Pressure, Pa",
                   "The scale ends at the pressure under the whole depth of still water.", kPlasma,
                   0, pressure, 0);
    case Paint::kDensity:
      return scale("Density, kg/m^3",
                   "The scale ends at the density under the whole depth of still water.", kPlasma,
                   model.density, model.density + model.density_offset_at(pressure), 1);
    case Paint::kBlock:
      return categories("Block", "The block of threads that computes each particle's forces.");
    case Paint::kWarp:
      return categories(
          "Warp",
          "The 32 threads that compute these particles' forces in lockstep. The closer "
          "together its particles lie, the more of their neighbours they share.");
    case Paint::kSm:
      return categories(
          "SM",
          "Measured: the multiprocessor that each block was given in one more launch of the "
          "force kernel. It differs from launch to launch. Grey is not known yet.");
    case Paint::kMemory:
      return scale("Place in memory",
                   "Each particle's index in the arrays. A sort keeps neighbours close in memory; "
                   "with all pairs there is none, and the colours mix.",
                   kViridis, 0, static_cast<double>(model.fluid_count), 0);
    case Paint::kNeighbors:
      return scale(
          "Neighbours",
          "Fluid and wall particles within reach. A warp takes as long as its busiest thread.",
          kPlasma, 0, 1.15 * model.particles_within(model.support()), 0);
    default:
      return scale("Speed, m/s",
                   "The scale ends at the speed of the scene's longest fall, or of what drives it.",
                   kViridis, 0, std::sqrt(2 * head), 1);
  }
}

}  // namespace spillway::app
