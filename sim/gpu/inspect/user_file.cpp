#include "sim/gpu/inspect/user_file.hpp"

#include "sim/failure.hpp"
#include "sim/gpu/inspect/toolkit.hpp"
#include "sim/gpu/nvrtc.hpp"
#include "sim/io/files.hpp"
#include "sim/io/process.hpp"
#include "sim/text.hpp"
#include "sim/timings.hpp"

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

Program compile_with_nvcc(const std::filesystem::path& path, const std::string& first_lines,
                          const Recipe& recipe) {
  const Stopwatch stopwatch;
  const TemporaryFolder folder;
  std::vector<std::string> words = nvcc_words();
  for (const std::string& option : recipe.options()) words.push_back(option);
  write_file(folder / "prelude.h", first_lines);
  words.insert(words.end(), {"-x", "cu", "-cubin", "-include", folder / "prelude.h", "--keep",
                             "--keep-dir", folder / "", "-o", folder / "out.cubin",
                             path.string().starts_with('-') ? "." / path : path});
  const Finished run = run_program(words, kMostNvccSeconds);

  Program program;
  program.log = run.output + run.errors;
  if (run.exit_code != 0) {
    throw Error({Cause::kGpuRefused,
                 run.killed ? fmt::format("nvcc had not finished after {} s.", kMostNvccSeconds)
                            : "The CUDA compiler refused:\n" + program.log});
  }
  program.cubin = read_bytes(folder / "out.cubin", kMostProductBytes);
  program.ptx = read_bytes(folder / (path.stem().string() + ".ptx"), kMostProductBytes);
  const std::string_view release = text_after(program.ptx, "release ");
  program.compiler = fmt::format("nvcc {}", release.substr(0, release.find(',')));
  program.recipe = recipe;
  program.read_reports();
  program.compile_seconds = stopwatch.seconds();
  return program;
}

Program compile(const std::filesystem::path& path, const Recipe& recipe,
                const std::string& first_lines) {
  const std::string source = read_text(path, 16 << 20);
  (void)recipe.options();  // throws for a card that is too old
  Status from_nvcc;
  try {
    return compile_with_nvcc(path, first_lines, recipe);
  } catch (const Error& error) {
    from_nvcc = error.failure();
  }

  Recipe with_folder = recipe;
  with_folder.more.push_back("-I" + std::filesystem::absolute(path).parent_path().string());
  try {
    Program program = compile_with_nvrtc(first_lines + "#line 1\n" + source, path, with_folder);
    program.recipe = recipe;
    return program;
  } catch (const Error& error) {
    Failure failure = error.failure();
    // Where nvcc has read the file, NVRTC's complaints about host code would only distract.
    failure.message = has(from_nvcc->message, path.filename().string())
                          ? from_nvcc->message
                          : fmt::format(
                                "{}That was NVRTC, which takes only self-contained device code. "
                                "nvcc takes more, but: {}",
                                failure.message, from_nvcc->message);
    throw Error(failure);
  }
}

}  // namespace

Program compile_user_file(const std::filesystem::path& path, const Recipe& recipe,
                          const CapAttribute& attribute) {
  Program program = compile(path, recipe, prelude(attribute));
  program.file = path;
  return program;
}

}  // namespace spillway::gpu
