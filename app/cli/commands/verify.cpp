#include "sim/measure/verify/verify.hpp"

#include <fmt/ranges.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/report.hpp"
#include "base/files.hpp"
#include "base/spelling.hpp"

namespace spillway::app {
namespace {

std::vector<VerifyCase> cases_from(const Options& options) {
  std::vector<VerifyCase> chosen;
  std::vector<std::string_view> names;
  for (const VerifyCase& each : verify_cases()) {
    names.push_back(each.name);
    if (!options.verify_case || each.name == *options.verify_case) chosen.push_back(each);
  }
  const std::string wanted = options.verify_case.value_or("");
  if (chosen.empty())
    throw bad_input("There is no case '{}'.{} Choose from: {}.", wanted,
                    did_you_mean(wanted, names), fmt::join(names, ", "));
  return chosen;
}

// A case's own error and tolerance are those of its check that comes nearest to failing.
Json case_json(std::string_view name, const CaseResult& result) {
  const Check* worst = &result.checks.front();
  for (const Check& check : result.checks) {
    if (!std::isnan(worst->error) &&
        !(check.error / check.tolerance <= worst->error / worst->tolerance))
      worst = &check;
  }
  Json json = {{"name", name},
               {"error", worst->error},
               {"tolerance", worst->tolerance},
               {"passed", all_passed(result.checks)},
               {"fluid_particles", result.particles},
               {"checks", json_of(result.checks)},
               {"findings", Json::object()}};
  for (const Finding& finding : result.findings) json["findings"][finding.name] = finding.value;
  return json;
}

}  // namespace

void verify_command(const Options& options, Report& report) {
  report["passed"] = false;  // until shown otherwise
  report["cases"] = Json::array();
  const std::vector<VerifyCase> cases = cases_from(options);
  VerifyOptions how{backend_from(options, report),
                    settings_from(options),
                    {},
                    options.spacing,
                    options.reference,
                    report.progress()};
  if (options.particles) how.particles = parse_particle_count(*options.particles);
  if (options.reference && !std::filesystem::is_directory(*options.reference))
    throw bad_input("--reference: there is no folder '{}'.", *options.reference);
  report["backend"] = name(how.backend);
  report["settings"] = json_of(how.settings);

  const std::filesystem::path folder = options.output.value_or(unused_name("spillway-verify", ""));
  const auto plot_of = [&](const VerifyCase& each) {
    return folder / fmt::format("{}.svg", each.name);
  };
  for (const VerifyCase& each : cases) {
    if (std::filesystem::exists(plot_of(each)) && !options.force)
      throw bad_input("'{}' is already there. --force replaces it.", plot_of(each).string());
  }
  create_folder(folder);

  report.say("{:<14}{:<42}{:>10}{:>11}", "Case", "Check", "Error", "Tolerance");
  std::vector<std::string_view> failed;
  for (const VerifyCase& each : cases) {
    const CaseResult result = each.run(how);
    report["cases"].push_back(case_json(each.name, result));
    for (const Check& check : result.checks) {
      report.say("{:<14}{:<42}{:>10.3g}{:>11g}  {}", each.name, check.name, check.error,
                 check.tolerance, check.passed() ? "ok" : "FAILED");
    }
    for (const Finding& finding : result.findings)
      report.say("{:<14}{:<42}{:>10.3g}", each.name, finding.name, finding.value);
    write_file(plot_of(each),
               svg_of(result.plots, fmt::format("{}. Lines: Spillway, {} particles. Dots: {}.",
                                                each.name, result.particles, result.source)));
    if (!all_passed(result.checks)) failed.push_back(each.name);
  }
  report["plots"] = folder.string();
  report.say("\nThe plots are in {}.", folder.string());
  if (!failed.empty())
    throw Error(
        {Cause::kCheckFailed, fmt::format("These cases failed: {}.", fmt::join(failed, ", "))});
  report["passed"] = true;
}

}  // namespace spillway::app
