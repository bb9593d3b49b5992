// The two experiments.
#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "sim/measure/probes.hpp"
#include "sim/measure/verify/series.hpp"

namespace spillway {
namespace {

// Martin and Moyce (1952), Phil. Trans. R. Soc. A 244, 312-324: T = t sqrt(2g / a), and the front's
// distance from the back wall over a, for a column a wide and 2a high.
constexpr std::array<glm::dvec2, 15> kFront = {{{0.41, 1.11},
                                                {0.84, 1.22},
                                                {1.19, 1.44},
                                                {1.43, 1.67},
                                                {1.63, 1.89},
                                                {1.83, 2.11},
                                                {1.98, 2.33},
                                                {2.2, 2.56},
                                                {2.32, 2.78},
                                                {2.51, 3},
                                                {2.65, 3.22},
                                                {2.83, 3.44},
                                                {2.98, 3.67},
                                                {3.11, 3.89},
                                                {3.33, 4.11}}};

constexpr double kProbeInterval = 0.002;  // s

// Columns by the start of their names, "H1" of "H1_x0.496_m", against the first.
std::map<std::string, Series> read_series(const std::filesystem::path& path) {
  const std::string text = read_text(path, 64 << 20);
  const std::vector<std::string_view> lines = lines_of(text);
  if (lines.size() < 3)
    throw bad_input("'{}' needs a row of names and at least two of numbers.", path.string());
  const std::vector<std::string_view> names = split(lines[0], ',');
  std::map<std::string, Series> columns;
  for (std::size_t row = 1; row < lines.size(); ++row) {
    const std::vector<std::string_view> cells = split(lines[row], ',');
    std::vector<double> values(names.size());
    for (std::size_t k = 0; k < names.size() && !trimmed(lines[row]).empty(); ++k) {
      if (k >= cells.size() ||
          std::from_chars(cells[k].begin(), cells[k].end(), values[k]).ec != std::errc{}) {
        throw bad_input("{}:{}: there is no number for '{}'.", path.string(), row + 1, names[k]);
      }
      if (k > 0) columns[std::string(split(names[k], '_')[0])].emplace_back(values[0], values[k]);
    }
  }
  return columns;
}

std::map<std::string, Series> read_spheric_reference(const std::filesystem::path& folder) {
  std::map<std::string, Series> series = read_series(folder / "spheric2_height.csv");
  series.merge(read_series(folder / "spheric2_pressure.csv"));
  for (const char* name : {"H1", "H2", "H3", "H4", "P1", "P3", "P5", "P7"}) {
    if (series[name].size() < 2)
      throw bad_input("The series in '{}' have no column for {}.", folder.string(), name);
  }
  return series;
}

double first_time_above(const Series& series, double level) {
  const auto point = std::ranges::find_if(series, [&](glm::dvec2 p) { return p.y > level; });
  return point == series.end() ? NAN : point->x;
}

glm::dvec2 peak_of(const Series& series) {
  return std::ranges::max(series, {}, [](glm::dvec2 p) { return p.y; });
}

// The rms distance of the pressure from its own mean over 50 ms, after the impact.
double scatter_of(const Series& pressure) {
  Series squares = pressure;
  for (glm::dvec2& point : squares)
    point.y = std::pow(point.y - mean_between(pressure, point.x - 0.025, point.x + 0.025), 2);
  return std::sqrt(mean_between(squares, 0.55, 1.95));
}

// The series of each probe, by its name.
std::map<std::string, Series> run_spheric2(const VerifyOptions& options, const Scene& scene,
                                           double end) {
  const auto solver = options.solver(scene);
  const Probes probes(solver->model());
  const std::vector<Series> all = record(options, *solver, {"spheric2", 0, end, kProbeInterval},
                                         [&] { return probes.read(*solver); });
  std::map<std::string, Series> named;
  for (std::size_t p = 0; p < scene.probes.size(); ++p) named[scene.probes[p].name] = all[p];
  return named;
}

// The lowest and the highest of every `stride` points, so that no peak is lost.
Series thinned(const Series& series, double until, std::size_t stride) {
  Series fewer;
  for (std::size_t k = 0; k < series.size() && series[k].x <= until; k += stride) {
    const auto some = std::span(series).subspan(k, std::min(stride, series.size() - k));
    const auto [low, high] =
        std::ranges::minmax_element(some, {}, [](glm::dvec2 p) { return p.y; });
    fewer.push_back(*std::min(low, high));
    if (low != high) fewer.push_back(*std::max(low, high));
  }
  return fewer;
}

}  // namespace

CaseResult verify_martin_moyce(const VerifyOptions& options) {
  const auto solver = options.solver(options.scene("martin-moyce"));
  const Model& model = solver->model();
  const double a = model.fluid_regions[0].bounds().max.x * model.pitch.x;
  const double scale = std::sqrt(2 * -model.gravity.z / a);
  Comparison front{"", {{0, 1}}, {kFront.begin(), kFront.end()}};
  Comparison lead{""};
  double squares = 0;
  for (const glm::dvec2 measured : kFront) {
    drive(*solver, {.time = measured.x / scale});
    if (options.observer) options.observer("martin-moyce", measured.x / kFront.back().x);
    double furthest = model.tank.min.x;
    for (const Particle& particle : solver->state().particles)
      furthest = worse(furthest, particle.position.x);
    const double reach = (furthest - model.tank.min.x + model.pitch.x / 2) / a;
    front.ours.emplace_back(measured.x, reach);
    lead.ours.emplace_back(measured.x, 100 * (reach / measured.y - 1));
    squares += std::pow(reach / measured.y - 1, 2);
  }
  return {model.fluid_count,
          {{"front, rms", std::sqrt(squares / kFront.size()), 0.15}},
          {{"mean lead over the experiment", mean_between(lead.ours, 0, 10) / 100}},
          {{"The front", "t sqrt(2g / a)", "Distance / a", {front}},
           {"Our lead", "t sqrt(2g / a)", "%", {lead}}},
          "Martin and Moyce (1952)"};
}

// The figures are those of Kleefsman et al. (2005), J. Comput. Phys. 206, 363-393, measured at
// MARIN.
CaseResult verify_spheric2(const VerifyOptions& options) {
  std::map<std::string, Series> measured = options.reference
                                               ? read_spheric_reference(*options.reference)
                                               : std::map<std::string, Series>();
  Scene scene = options.scene("spheric2");
  // The scene's million particles would take the CPU hours. This is the benchmark's usual spacing.
  if (options.backend != Backend::kGpu && !options.particles && !options.spacing)
    scene.spacing = 0.55 / 30;
  const double end = options.reference ? 6 : 2;
  std::map<std::string, Series> ours = run_spheric2(options, scene, end);
  // The classic scheme, with the settings that suited it best.
  std::map<std::string, Series> classic =
      run_spheric2(options, with_classic_scheme(as_first_released(scene)), 2);

  const glm::dvec2 peak = peak_of(ours["P1"]);
  const double scatter = scatter_of(ours["P1"]);
  CaseResult result{
      make_model(scene).fluid_count,
      {{"arrival at H3, s", std::abs(first_time_above(ours["H3"], 0.02) - 0.218), 0.04},
       {"arrival at H2, s", std::abs(first_time_above(ours["H2"], 0.02) - 0.368), 0.04},
       {"time of P1's peak, s", std::abs(peak.x - 0.415), 0.04},
       {"mean P1 from 1 s to 2 s", relative_error(mean_between(ours["P1"], 1, 2), 2880), 0.2},
       {"mean P3 from 1 s to 2 s", relative_error(mean_between(ours["P3"], 1, 2), 2310), 0.2},
       {"P1's scatter, over the classic scheme's", scatter / scatter_of(classic["P1"]), 0.5},
       {"P3's scatter, over the classic scheme's",
        scatter_of(ours["P3"]) / scatter_of(classic["P3"]), 0.5}},
      {{"P1's peak, over the measured 11.2 kPa", peak.y / 11200},
       {"the same with the classic scheme", peak_of(classic["P1"]).y / 11200},
       {"P1's scatter, Pa", scatter}},
      {},
      "Kleefsman et al. (2005), measured at MARIN"};
  if (!options.reference)
    measured = {{"H3", {{0.218, 0.02}}},
                {"H2", {{0.368, 0.02}}},
                {"P1", {{0.415, 11200}, {1.5, 2880}}},
                {"P3", {{1.5, 2310}}}};
  for (const std::string name : {"H1", "H2", "H3", "H4", "P1", "P3", "P5", "P7"}) {
    const bool is_height = name[0] == 'H';
    result.plots.push_back({name,
                            "Time, s",
                            is_height ? "Height, m" : "Pressure, Pa",
                            {{"", thinned(ours[name], end, is_height ? 16 : 8),
                              thinned(measured[name], end, options.reference ? 32 : 1)}}});
    if (!is_height || !options.reference) continue;
    Series squares = ours[name];
    for (glm::dvec2& point : squares)
      point.y = std::pow(point.y - interpolate(measured[name], point.x), 2);
    result.findings.push_back({name + ": rms error, m", std::sqrt(mean_between(squares, 0, end))});
  }
  return result;
}

}  // namespace spillway
