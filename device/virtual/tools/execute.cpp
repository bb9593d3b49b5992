#include "device/virtual/tools/execute.hpp"

#include <algorithm>
#include <future>
#include <optional>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "device/compile/toolkit.hpp"
#include "device/compile/user_file.hpp"
#include "device/virtual/symbols.hpp"
#include "device/virtual/syntax.hpp"
#include "device/virtual/tools/card_limits.hpp"

namespace spillway::vgpu {
namespace {

// "void (anonymous namespace)::add<float>(float*, int)" gives "add<float>".
std::string short_name(std::string signature) {
  for (const std::string_view hidden : {"(anonymous namespace)::", "void "}) {
    while (signature.starts_with(hidden)) signature.erase(0, hidden.size());
  }
  // The parameters are the last pair of brackets.
  int depth = 0;
  for (std::size_t at = signature.size(); signature.ends_with(')') && at-- > 0;) {
    depth += static_cast<int>(signature[at] == ')') - static_cast<int>(signature[at] == '(');
    if (depth == 0) return signature.substr(0, at);
  }
  return signature;
}

// The two compilers name a kernel alike, unless it is static or has a lambda in its name. Of
// several that could be meant, the one with the most registers is taken.
const gpu::KernelReport* report_for(const gpu::Program& real, const std::string& symbol) {
  const auto likeness = [&](const gpu::KernelReport& kernel) {
    const std::string ours = demangled(symbol);
    const std::string theirs = demangled(kernel.symbol);
    const auto stem = [](const std::string& name) {
      return short_name(name).substr(0, short_name(name).find('<'));
    };
    return std::tuple(stem(ours) == stem(theirs), short_name(ours) == short_name(theirs),
                      ours == theirs, kernel.registers);
  };
  const auto best = std::ranges::max_element(real.kernels, {}, likeness);
  return best != real.kernels.end() && std::get<0>(likeness(*best)) ? &*best : nullptr;
}

Job job_for(const gpu::Card& card, const gpu::Program& real, const std::string& ptx,
            const RunOptions& options) {
  Job job = job_on(card, options);
  for (const syntax::Function& function : syntax::parse_ptx(ptx).functions) {
    if (!function.is_kernel) continue;
    // nvcc drops a static kernel that nothing launches.
    const gpu::KernelReport* report = report_for(real, function.name);
    job.kernels[function.name] = limits_of(card, report != nullptr ? *report : gpu::KernelReport{});
  }
  return job;
}

// The innermost line of the user's own code, among these return addresses.
SourceLine host_line(const std::filesystem::path& program,
                     const std::vector<std::uint64_t>& calls) {
  std::vector<std::string> words = {gpu::require_tool("x86_64-conda-linux-gnu-addr2line"),
                                    "--inlines", "--exe", program};
  for (const std::uint64_t call : calls) words.push_back(fmt::format("{:#x}", call));
  const Finished run = run_program(words, kToolLimits);
  for (std::string_view line : lines_of(run.output)) {
    while (line.starts_with("./")) line.remove_prefix(2);
    const std::size_t colon = line.rfind(':');
    const int number = leading_int(line.substr(colon + 1));
    if (number > 0 && !line.starts_with(syntax::kBuiltInFolder))
      return {std::string(line.substr(0, colon)), number};
  }
  return {};
}

Execution read_events(Finished process, const std::filesystem::path& program, const Job& job) {
  const std::filesystem::path file = program.parent_path() / kEventsFile;
  const std::string text = exists(file) ? read_bytes(file, std::size_t{1} << 32U) : "";
  std::vector<Event> events;
  // A program that was killed may have written half a line.
  for (const std::string_view line :
       lines_of(std::string_view(text).substr(0, text.rfind('\n') + 1)))
    events.push_back(event_from(line));

  Execution execution{std::move(process)};
  std::map<std::vector<std::uint64_t>, SourceLine> host_lines;
  for (Event& event : events) {
    if (!event.host_calls.empty() && !host_lines.contains(event.host_calls))
      host_lines[event.host_calls] = host_line(program, event.host_calls);
    for (Finding& finding : event.findings) {
      if (!event.host_calls.empty()) finding.place = host_lines[event.host_calls];
      const auto is_same = [&](const Finding& known) {
        return known.kind == finding.kind &&
               std::minmax(known.place, known.other) == std::minmax(finding.place, finding.other);
      };
      if (std::ranges::none_of(execution.findings, is_same)) execution.findings.push_back(finding);
    }
    execution.lacking += event.lacking;
    execution.reads_time = execution.reads_time || event.reads_time;
  }
  std::ranges::stable_sort(events, {}, &Event::number);
  for (Event& event : events) {
    if (event.kernel.empty()) continue;
    Counters total;
    for (const LineCounters& line : event.lines) total += line.counters;
    const std::string signature = demangled(event.kernel);
    execution.launches.push_back({short_name(signature), signature, event.grid, event.block,
                                  job.kernels.at(event.kernel).registers, event.error, total,
                                  std::move(event.lines)});
  }
  return execution;
}

std::vector<std::string> command_for(std::vector<std::string> words, const UserProgram& program) {
  words.insert(words.end(), program.arguments.begin(), program.arguments.end());
  return words;
}

gpu::Program real_report(const UserProgram& program, const gpu::Card& card) {
  return gpu::compile_user_file(program.file,
                                {.arch = card.arch, .more = program.options, .standard = ""});
}

UserProgram in_cxx20(UserProgram program) {
  program.options.emplace_back("-std=c++20");
  return program;
}

Finished build_with_nvcc(const UserProgram& program, const gpu::Card& card,
                         const std::filesystem::path& output) {
  std::vector<std::string> words = gpu::nvcc_words();
  words.insert(words.end(), program.options.begin(), program.options.end());
  words.insert(words.end(),
               {"-arch=" + card.arch_name(), "-x", "cu", "-o", output, absolute(program.file)});
  return run_program(words, kToolLimits);
}

}  // namespace

VirtualProgram::VirtualProgram(UserProgram program, int arch, const Limits& to_compile,
                               const std::stop_token& stop)
    : program_(std::move(program)),
      stop_(stop),
      build_(program_.file, arch, program_.options, to_compile, stop),
      ptx_(build_.compile_device_code()),
      path_(build_.compile_program()) {}

Execution VirtualProgram::run(const gpu::Card& card, const gpu::Program& real,
                              const RunOptions& options) const {
  const Job job = job_for(card, real, ptx_, options);
  write_file(build_.folder() / kJobFile, to_text(job));
  const std::string variable = fmt::format("{}={}", kJobVariable, path_.parent_path().string());
  return read_events(
      run_program(command_for({"/usr/bin/env", variable, path_}, program_), program_.limits, stop_),
      path_, job);
}

Execution execute_on_virtual_gpu(const UserProgram& program, const gpu::Card& card,
                                 const RunOptions& options) {
  (void)gpu::require_tool(kClangProgram);  // its absence is no fault of the user's file
  const std::shared_future<gpu::Program> real =
      std::async(std::launch::async, real_report, program, card);
  std::optional<VirtualProgram> built;
  for (bool needs_cxx20 = false; !built; needs_cxx20 = true) {
    try {
      built.emplace(needs_cxx20 ? in_cxx20(program) : program, card.arch);
    } catch (const Error& error) {
      // If nvcc refuses the file too, get() throws its message.
      if (real.get().recipe.standard == "c++20" && !needs_cxx20) continue;
      throw Error({Cause::kGpuRefused,
                   fmt::format("The virtual GPU cannot build this program. It may use something "
                               "that the virtual GPU does not have. clang says:\n{}",
                               trimmed(error.what()))});
    }
  }
  return built->run(card, real.get(), options);
}

Execution execute_on_card(const UserProgram& program, const gpu::Card& card) {
  const TemporaryFolder folder;
  Finished nvcc = build_with_nvcc(program, card, folder / "program");
  // The report finds the standard that the file needs, or throws an Error that explains the
  // failure.
  if (nvcc.exit_code != 0 && real_report(program, card).recipe.standard == "c++20")
    nvcc = build_with_nvcc(in_cxx20(program), card, folder / "program");
  if (nvcc.exit_code != 0)
    throw Error({Cause::kGpuRefused, "The CUDA compiler refused:\n" + nvcc.output + nvcc.errors});
  return {run_program(command_for({folder / "program"}, program), program.limits)};
}

}  // namespace spillway::vgpu
