// The physics against exact solutions and published experiments; docs/validation.md describes the
// cases. Each is an ordinary built-in scene, and only its measurement is here.
#pragma once

#include <cmath>
#include <filesystem>

#include "base/check.hpp"
#include "base/svg_plot.hpp"
#include "sim/measure/drive.hpp"

namespace spillway {

struct VerifyOptions {
  Backend backend = Backend::kCpu;
  Settings settings = {};
  std::optional<std::int64_t> particles = {};  // in place of the scene's own
  std::optional<double> spacing = {};
  std::optional<std::filesystem::path> reference = {};  // the folder of SPHERIC's series
  Observer observer = {};

  // Throws Error.
  [[nodiscard]] Scene scene(const std::string& name) const;
  [[nodiscard]] std::unique_ptr<Solver> solver(const Scene& scene) const {
    return make_solver(make_model(scene), backend, settings);
  }
};

struct Finding {
  std::string name;
  double value = 0;
};

struct CaseResult {
  std::int64_t particles = 0;
  std::vector<Check> checks = {};
  std::vector<Finding> findings = {};  // measured, with no limit to meet
  std::vector<Plot> plots = {};
  std::string source = {};  // of the reference
};

struct VerifyCase {
  std::string_view name;
  CaseResult (*run)(const VerifyOptions&);  // throws Error
  bool is_long = false;                     // on a CPU, it takes a quarter of an hour or more
};

std::span<const VerifyCase> verify_cases();

CaseResult verify_hydrostatic(const VerifyOptions& options);
CaseResult verify_poiseuille(const VerifyOptions& options);
CaseResult verify_taylor_green(const VerifyOptions& options);
CaseResult verify_cavity(const VerifyOptions& options);
CaseResult verify_martin_moyce(const VerifyOptions& options);
CaseResult verify_spheric2(const VerifyOptions& options);
CaseResult verify_standing_wave(const VerifyOptions& options);
CaseResult verify_viscous_wave(const VerifyOptions& options);
CaseResult verify_flume(const VerifyOptions& options);
CaseResult verify_kramer_sphere(const VerifyOptions& options);
CaseResult verify_ren_box(const VerifyOptions& options);
CaseResult verify_draught(const VerifyOptions& options);
CaseResult verify_sharp_weir(const VerifyOptions& options);
CaseResult verify_ogee(const VerifyOptions& options);
CaseResult verify_rough_channel(const VerifyOptions& options);
CaseResult verify_cylinder(const VerifyOptions& options);

// One half of the cavity case: Re 100 or 1000.
void add_cavity(const VerifyOptions& options, int reynolds, CaseResult& result);

// Between plates `gap` apart, driven from rest by a body force (Morris, Fox and Zhu 1997).
double poiseuille_speed(double height, double time, double gap, double viscosity, double force);

// The larger of the two, and NaN if either is.
inline double worse(double a, double b) { return a > b || std::isnan(a) ? a : b; }

// Straight lines between the points, which rise in x.
double interpolate(const std::vector<glm::dvec2>& points, double x);

}  // namespace spillway
