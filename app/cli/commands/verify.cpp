// `spillway verify`: runs the cases that have published results, and plots the comparison.
#include "sim/measure/verify/verify.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "app/cli/backend_options.hpp"
#include "app/cli/commands/commands.hpp"
#include "app/cli/scene_options.hpp"
#include "app/cli/settings_options.hpp"
#include "base/files.hpp"
#include "base/spelling.hpp"

namespace spillway::app {
namespace {

struct VerifyCommandOptions {
  std::optional<std::string> case_name;
  ResolutionOptions resolution;
  BackendOptions backend;
  SettingsOptions settings;
  std::optional<std::string> reference;
  std::optional<std::string> output;
  bool force = false;
};

void add_verify_flags(CLI::App& app, VerifyCommandOptions& options) {
  const auto names = verify_cases() | std::views::transform(&VerifyCase::name);
  app.add_option("case", options.case_name, fmt::format("One of: {} [all]", fmt::join(names, ", ")))
      ->type_name("");
  add_resolution_flags(app, options.resolution);
  add_backend_flag(app, options.backend);
  add_settings_flags(app, options.settings);
  app.add_option("--reference", options.reference,
                 "A folder with spheric2_height.csv and spheric2_pressure.csv")
      ->type_name("DIR");
  app.add_option("--output", options.output, "Save the plots here [a new folder, spillway-verify]")
      ->type_name("DIR");
  app.add_flag("--force", options.force, "Replace earlier plots");
}

std::vector<VerifyCase> cases_from(const VerifyCommandOptions& options) {
  std::vector<VerifyCase> chosen;
  std::vector<std::string_view> names;
  for (const VerifyCase& each : verify_cases()) {
    names.push_back(each.name);
    if (!options.case_name || each.name == *options.case_name) chosen.push_back(each);
  }
  const std::string wanted = options.case_name.value_or("");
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

void run_verify(const VerifyCommandOptions& options, Report& report) {
  report["passed"] = false;  // until shown otherwise
  report["cases"] = Json::array();
  std::vector<VerifyCase> cases = cases_from(options);
  VerifyOptions how{usable_backend_from(options.backend, report),
                    settings_from(options.settings),
                    {},
                    options.resolution.spacing,
                    options.reference,
                    report.progress()};
  if (options.resolution.particles)
    how.particles = parse_particle_count(*options.resolution.particles);
  if (options.reference && !std::filesystem::is_directory(*options.reference))
    throw bad_input("--reference: there is no folder '{}'.", *options.reference);
  if (!options.case_name && how.backend != Backend::kGpu) {
    auto left_out =
        cases | std::views::filter(&VerifyCase::is_long) | std::views::transform(&VerifyCase::name);
    report.note(fmt::format("These cases are slow without a GPU, and run only if you name one: {}.",
                            fmt::join(left_out, ", ")));
    std::erase_if(cases, [](const VerifyCase& each) { return each.is_long; });
  }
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

  report.say("{:<15}{:<44}{:>10}{:>11}", "Case", "Check", "Error", "Tolerance");
  std::vector<std::string_view> failed;
  for (const VerifyCase& each : cases) {
    const CaseResult result = each.run(how);
    report["cases"].push_back(case_json(each.name, result));
    for (const Check& check : result.checks) {
      report.say("{:<15}{:<44}{:>10.3g}{:>11g}  {}", each.name, check.name, check.error,
                 check.tolerance, check.passed() ? "ok" : "FAILED");
    }
    for (const Finding& finding : result.findings)
      report.say("{:<15}{:<44}{:>10.3g}", each.name, finding.name, finding.value);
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

}  // namespace

Command verify_command() {
  return make_command<VerifyCommandOptions>({
      .name = "verify",
      .summary = "Check the physics against published results",
      .examples = {"verify poiseuille"},
      .add_flags = add_verify_flags,
      .run = run_verify,
  });
}

}  // namespace spillway::app
