#include "tutorials/grader/grader.hpp"

#include <fmt/ranges.h>

#include <cstring>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "device/compile/toolkit.hpp"
#include "device/runtime/device.hpp"

namespace spillway::course {
namespace {

constexpr std::size_t kMostFileBytes = std::size_t{64} << 20;
constexpr double kLeastCompileSeconds = 120;
constexpr std::size_t kMostPrintedBytes = std::size_t{16} << 20;
constexpr std::size_t kMostMemoryBytes = std::size_t{4} << 30;

// The linker starts the program here, so a main() in the answer does no harm.
constexpr const char* kEntry = R"(
#include "check.cu"
extern "C" int __wrap_main(int, char** arguments) { return grading::run(arguments, grading::grade); }
)";

// The lesson's own headers are used, whatever lies beside the student's file.
void lay_out(const Lesson& lesson, const Answer& answer, const TemporaryFolder& folder) {
  for (const EmbeddedFile& file : lesson.files) {
    if (file.path.ends_with(".cuh") || file.path == "check.cu")
      write_file(folder / file.path, file.text);
  }
  std::string name = answer.name;
  std::ranges::replace_if(
      name, [](unsigned char c) { return c == '"' || c == '\\' || c < ' '; }, '_');
  write_file(folder / "answer.cu", fmt::format("#line 1 \"{}\"\n{}\n\n", name, answer.text));
  write_file(folder / "graded.cu", std::string("#include \"answer.cu\"") + kEntry);
}

Finished compile(const Lesson& lesson, const TemporaryFolder& folder, bool link,
                 const Limits& limits, const std::stop_token& stop) {
  std::vector<std::string> words = gpu::nvcc_words();
  const auto add_arch = [&](int arch) {
    words.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", arch));
  };
  add_arch(kGradedArch);
  const std::optional<gpu::Device>& device = gpu::find_device().device;
  if (link && lesson.runs_on != RunsOn::kCpu && device && device->card.arch != kGradedArch)
    add_arch(device->card.arch);
  for (const std::string& call : lesson.counted_calls) words.push_back("-Xlinker=--wrap=" + call);
  words.insert(words.end(), {link ? "-Xlinker=--wrap=main" : "-cubin", "-std=c++20", "-O1",
                             "-Xptxas=-v", "--keep", "--keep-dir", folder / "", "-o",
                             folder / (link ? "graded" : "graded.cubin"), folder / "graded.cu"});
  return run_program(words, limits, stop);
}

// nvcc names its by-products after the architecture only when that is needed to tell them apart.
gpu::Program program_in(const TemporaryFolder& folder, const Finished& compiler) {
  const auto product = [&](const char* tag, const char* extension) {
    for (const std::string& name : {fmt::format("graded.{}_{}.{}", tag, kGradedArch, extension),
                                    fmt::format("graded.compute_{}.{}", kGradedArch, extension)}) {
      if (std::filesystem::exists(folder / name)) return read_bytes(folder / name, kMostFileBytes);
    }
    return read_bytes(folder / fmt::format("graded.{}", extension), kMostFileBytes);
  };
  gpu::Program program;
  program.log = compiler.output + compiler.errors;
  program.cubin = product("sm", "cubin");
  program.ptx = product("compute", "ptx");
  program.read_reports();
  std::erase_if(program.kernels, [](const gpu::KernelReport& k) { return k.arch != kGradedArch; });
  return program;
}

// The first lines, without the report and the temporary folder's name.
std::string complaints_of(const Finished& compiler, const TemporaryFolder& folder) {
  constexpr std::size_t kMostLines = 30;
  std::string log = compiler.output + compiler.errors;
  log.resize(std::min<std::size_t>(log.size(), 1 << 16));
  const std::string prefix = folder / "";
  for (auto at = log.find(prefix); at != std::string::npos; at = log.find(prefix, at))
    log.erase(at, prefix.size());
  std::vector<std::string_view> lines = lines_of(log);
  std::erase_if(lines, [](std::string_view line) {
    return trimmed(line).empty() || line.starts_with("ptxas info") ||
           has(line, "bytes stack frame") || has(line, " graded.cu:") || has(line, "\"graded.cu\"");
  });
  lines.resize(std::min(lines.size(), kMostLines));
  if (has(log, ".cuh: No such file")) lines.emplace_back("Is this the file of another lesson?");
  if (has(log, "check.cu(") || has(log, "undefined reference"))
    lines.emplace_back(
        "The check calls the functions of this lesson's starter, so keep their names and "
        "parameters.");
  return fmt::format("{}", fmt::join(lines, "\n"));
}

void add_point(std::vector<Plot>& plots, std::span<const std::string_view> fields) {
  auto plot = std::ranges::find(plots, fields[1], &Plot::title);
  if (plot == plots.end())
    plot = plots.insert(plot, {std::string(fields[1]), "", "", {{"this run"}}});
  Comparison& curve = plot->curves.front();
  (fields[2] == "1" ? curve.reference : curve.ours)
      .emplace_back(std::strtod(fields[3].begin(), nullptr),
                    std::strtod(fields[4].begin(), nullptr));
}

// Of the lines that tutorials/common/grading.cuh writes. Returns whether the last one is there.
bool read_sheet(const std::string& sheet, Grade& grade) {
  for (const std::string_view line : lines_of(sheet)) {
    const std::vector<std::string_view> fields = split(line, '\t');
    if (fields.size() == 5 && fields[0] == "check") {
      grade.findings.push_back({std::string(fields[1]), std::strtod(fields[2].begin(), nullptr),
                                std::strtod(fields[3].begin(), nullptr), false,
                                std::string(fields[4])});
    }
    if (fields.size() == 5 && fields[0] == "point") add_point(grade.plots, fields);
    if (fields.size() == 2 && fields[0] == "not_run") grade.not_run.emplace_back(fields[1]);
  }
  return sheet.ends_with("done\n");
}

std::string early_end_of(const Finished& child) {
  const std::vector<std::string_view> said = lines_of(trimmed(child.errors));
  return fmt::format(
      "The program {} before the check was complete.{}",
      child.exit_code > 128
          ? fmt::format("was ended by a signal ({})", strsignal(child.exit_code - 128))
          : fmt::format("exited with code {}", child.exit_code),
      said.empty() ? "" : fmt::format(" Its last words: {}", said.back().substr(0, 300)));
}

void run_checks(const TemporaryFolder& folder, bool has_gpu, const Limits& limits,
                const std::stop_token& stop, Grade& grade) {
  write_file(folder / "sheet", "");
  const Finished child =
      run_program({folder / "graded", folder / "sheet", has_gpu ? "gpu" : "none"}, limits, stop);
  if (read_sheet(read_bytes(folder / "sheet", kMostFileBytes), grade) && !child.killed) return;
  grade.result = child.exceeded == Limit::kTime ? Result::kTooSlow : Result::kCrashed;
  grade.trouble = child.killed ? fmt::format("The program was stopped: {}. Does a loop never end?",
                                             limits.excess(child.exceeded))
                               : early_end_of(child);
}

}  // namespace

std::string Grade::hint() const {
  const auto failed = std::ranges::find_if_not(findings, &Finding::passed);
  return trouble.empty() && failed != findings.end() ? failed->hint : trouble;
}

Status Grade::failure() const {
  if (result == Result::kPassed) return {};
  if (result == Result::kNotRun) {
    return Failure{
        Cause::kNoGpu,
        fmt::format(
            "Not passed yet: nothing has failed, but with no usable GPU this did not run: {}.",
            fmt::join(not_run, "; "))};
  }
  if (result == Result::kDoesNotCompile)
    return Failure{Cause::kGpuRefused, "It does not compile.\n" + trouble};
  if (!trouble.empty()) return Failure{Cause::kCheckFailed, trouble};
  return Failure{
      Cause::kCheckFailed,
      fmt::format("Not passed: {} of {} checks failed.",
                  std::ranges::count(findings, false, &Finding::passed), findings.size())};
}

Answer read_answer(const std::filesystem::path& file) {
  return {file.filename(), read_text(file, 1 << 20)};
}

Grade grade(const Lesson& lesson, const Answer& answer, double most_seconds,
            const std::stop_token& stop) {
  const bool has_gpu = gpu::find_device().device.has_value();
  const bool runs = has_gpu || lesson.runs_on != RunsOn::kGpu;
  const TemporaryFolder folder;
  lay_out(lesson, answer, folder);

  const Limits to_compile{std::max(most_seconds, kLeastCompileSeconds), kMostPrintedBytes,
                          kMostMemoryBytes};
  const Finished compiler = compile(lesson, folder, runs, to_compile, stop);
  if (compiler.exit_code != 0) {
    return {.result = Result::kDoesNotCompile,
            .trouble = compiler.killed ? fmt::format("nvcc was stopped: {}.",
                                                     to_compile.excess(compiler.exceeded))
                                       : complaints_of(compiler, folder)};
  }

  Grade grade;
  if (!lesson.rules.empty()) {
    const gpu::Program program = program_in(folder, compiler);
    for (const Rule& rule : lesson.rules) grade.findings.push_back(judge(rule, program));
  }
  if (runs) {
    run_checks(folder, has_gpu, {most_seconds, kMostPrintedBytes, kMostMemoryBytes}, stop, grade);
  } else {
    grade.not_run.emplace_back("the check of its results");
  }
  if (!grade.trouble.empty() || !std::ranges::all_of(grade.findings, &Finding::passed))
    return grade;
  if (!grade.not_run.empty()) grade.result = Result::kNotRun;
  if (grade.not_run.empty() && !grade.findings.empty()) grade.result = Result::kPassed;
  return grade;
}

}  // namespace spillway::course
