#include "device/compile/user_file.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "base/timings.hpp"
#include "device/compile/missing_header.hpp"
#include "device/compile/nvrtc.hpp"
#include "device/compile/ptx.hpp"
#include "device/compile/toolkit.hpp"

namespace spillway::gpu {
namespace {

constexpr double kMostNvccSeconds = 600;
constexpr std::size_t kMostProductBytes = std::size_t{1} << 30;

// Lines to go before the file, which attach the attribute to the word __global__.
std::string prelude(const CapAttribute& attribute) {
  std::string cap;
  if (attribute.maxnreg) cap = fmt::format("__maxnreg__({})", *attribute.maxnreg);
  if (attribute.threads) {
    cap =
        fmt::format("__launch_bounds__({}, {})", *attribute.threads, attribute.blocks.value_or(1));
  }
  if (cap.empty()) return "";
  return fmt::format("#undef __global__\n#define __global__ __attribute__((global)) {}\n", cap);
}

// The next step, where nvcc's error has a known cause.
std::string advice_on_refusal(std::string_view log) {
  if (const std::string_view header = missing_header_in(log); !header.empty())
    return advice_on_header(header);
  for (const auto& [complaint, flag] :
       {std::pair("--extended-lambda", "--extended-lambda"),
        std::pair("--expt-relaxed-constexpr", "--expt-relaxed-constexpr"),
        std::pair("separate compilation", "-rdc=true"),
        std::pair("Unresolved extern", "-rdc=true")}) {
    if (!has(log, complaint)) continue;
    return fmt::format(
        "Give nvcc the flag {0}: end the command with '-- {0}', or in the window write the flag "
        "under Options.",
        flag);
  }
  return "";
}

Error refusal_of(const Finished& nvcc, const std::string& log) {
  if (nvcc.killed) {
    return Error(
        {Cause::kGpuRefused, fmt::format("nvcc had not finished after {} s.", kMostNvccSeconds)});
  }
  if (has(log, "nvcc fatal   : Unknown option")) return bad_input("{}", trimmed(log));
  return Error({Cause::kGpuRefused, "The CUDA compiler refused:\n" + log + advice_on_refusal(log)});
}

// With -rdc=true, only the linker knows the registers and the stack of the functions that a kernel
// calls. Returns its report, or nothing if a function is in another file.
std::string linker_report(const TemporaryFolder& folder, const Recipe& recipe) {
  std::vector<std::string> words = nvcc_words();
  words.insert(words.end(), {recipe.options().front(), "-dlink", "-cubin", "-Xnvlink=-v", "-o",
                             folder / "linked.cubin", folder / "out.cubin"});
  const Finished run = run_program(words, kMostNvccSeconds);
  return run.exit_code == 0 ? run.output + run.errors : "";
}

Program compile_with_nvcc(const std::filesystem::path& path, const std::string& first_lines,
                          const Recipe& recipe) {
  const Stopwatch stopwatch;
  const TemporaryFolder folder;
  std::vector<std::string> words = nvcc_words();
  for (const std::string& option : recipe.options()) words.push_back(option);
  write_file(folder / "prelude.h", first_lines);
  // conda puts the headers of cuDNN, NCCL and CUTLASS where nvcc does not look by itself.
  if (const auto prefix = toolkit_prefix(); std::filesystem::exists(prefix / "conda-meta"))
    words.push_back("-Xcompiler=-idirafter," + (prefix / "include").string());
  words.insert(words.end(), {"-x", "cu", "-cubin", "-include", folder / "prelude.h", "--keep",
                             "--keep-dir", folder / "", "-o", folder / "out.cubin",
                             path.string().starts_with('-') ? "." / path : path});
  const Finished run = run_program(words, kMostNvccSeconds);

  Program program;
  program.log = run.output + run.errors;
  if (run.exit_code != 0) throw refusal_of(run, program.log);
  if (is_relocatable(recipe)) program.log += linker_report(folder, recipe);
  program.cubin = read_bytes(folder / "out.cubin", kMostProductBytes);
  program.ptx = read_bytes(folder / (path.stem().string() + ".ptx"), kMostProductBytes);
  const std::string_view release = text_after(program.ptx, "release ");
  program.compiler = fmt::format("nvcc {}", release.substr(0, release.find(',')));
  program.recipe = recipe;
  program.read_reports();
  // The linker also reports the kernels of the libraries that it has added.
  std::erase_if(program.kernels, [&](const KernelReport& kernel) {
    return kernel.is_linked && ptx_function(program.ptx, kernel.symbol).empty();
  });
  program.compile_seconds = stopwatch.seconds();
  return program;
}

// A file for which no standard is named may need C++20, which is newer than nvcc's default.
Program compile_in_either_standard(const std::filesystem::path& path,
                                   const std::string& first_lines, Recipe recipe) {
  try {
    return compile_with_nvcc(path, first_lines, recipe);
  } catch (const Error& plain) {
    const bool is_about_the_code = !errors_in(plain.what()).empty() || has(plain.what(), "#error");
    if (!recipe.standard.empty() || !is_about_the_code) throw;
    recipe.standard = "c++20";
    try {
      return compile_with_nvcc(path, first_lines, recipe);
    } catch (const Error& newer) {
      // The standard that gives fewer errors is the one that the file was written for.
      if (errors_in(newer.what()).size() < errors_in(plain.what()).size()) throw;
    }
    throw;
  }
}

Program compile(const std::filesystem::path& path, const Recipe& recipe,
                const std::string& first_lines) {
  const std::string source = read_text(path, 16 << 20);
  (void)recipe.options();  // throws for a card that is too old
  Status from_nvcc;
  try {
    return compile_in_either_standard(path, first_lines, recipe);
  } catch (const Error& error) {
    from_nvcc = error.failure();
    if (has(error.what(), "Unknown option")) throw;
  }

  Recipe with_folder = recipe;
  if (recipe.standard.empty()) with_folder.standard = "c++20";  // as the kernels' headers need
  with_folder.more.push_back("-I" + std::filesystem::absolute(path).parent_path().string());
  try {
    Program program = compile_with_nvrtc(first_lines + "#line 1\n" + source, path, with_folder);
    program.recipe = recipe;
    program.recipe.standard = with_folder.standard;
    return program;
  } catch (const Error& error) {
    Failure failure = error.failure();
    // Where nvcc has read the file, NVRTC's errors about host code would only distract.
    const std::string& said = from_nvcc->message;
    failure.message =
        has(said, path.filename().string()) || has(said, "ptxas ") || !errors_in(said).empty()
            ? from_nvcc->message
            : fmt::format(
                  "{}That was NVRTC, which takes only self-contained device code. "
                  "nvcc takes more, but: {}",
                  failure.message, from_nvcc->message);
    throw Error(failure);
  }
}

}  // namespace

bool is_relocatable(const Recipe& recipe) {
  return std::ranges::count(recipe.more, "-rdc=true") > 0;
}

Program compile_user_file(const std::filesystem::path& path, const Recipe& recipe,
                          const CapAttribute& attribute) {
  Program program = compile(path, recipe, prelude(attribute));
  program.file = path;
  return program;
}

}  // namespace spillway::gpu
