// `inspect`, on files and logs as people have them.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <map>
#include <regex>

#include "base/text.hpp"
#include "device/compile/toolkit.hpp"
#include "tests/support/inspection.hpp"

namespace spillway::test {
namespace {

// By symbol: registers, stack, spill stores, spill loads.
using Figures = std::map<std::string, std::vector<int>>;

// A symbol in an unnamed namespace has a number of the compiler's own in it.
std::string stable(const std::string& symbol) {
  return std::regex_replace(symbol, std::regex("_GLOBAL__N__.*_cu_[0-9a-f_]+"), "");
}

// Read apart from the program's own reader, so that a mistake there cannot agree with itself.
Figures figures_from_nvcc(const std::string& arguments) {
  std::vector<std::string> command = split_words("-cubin -Xptxas -v " + arguments);
  const bool is_debug_build = std::ranges::count(command, "-G") > 0;
  command.insert(command.begin(), gpu::require_tool("nvcc"));
  Process nvcc(command);
  EXPECT_EQ(nvcc.wait(), 0) << nvcc.errors();
  const std::string log = nvcc.output() + nvcc.errors();
  const std::regex entry(
      R"(entry function '(\w+)'.*\n.*\n *(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads\n.*Used (\d+) registers)");
  const std::regex spills(R"((\d+) bytes spill stores, (\d+) bytes spill loads)");
  Figures figures;
  for (std::sregex_iterator m(log.begin(), log.end(), entry); m != std::sregex_iterator(); ++m) {
    std::vector<int>& kernel = figures[stable(m->str(1))];
    kernel = {std::stoi(m->str(5)), std::stoi(m->str(2)), std::stoi(m->str(3)),
              std::stoi(m->str(4))};
    // Unless -G is given, the functions that a kernel calls follow it.
    const std::string rest = is_debug_build ? "" : m->suffix().str();
    const std::string called = rest.substr(0, rest.find("entry function"));
    for (std::sregex_iterator s(called.begin(), called.end(), spills), end; s != end; ++s) {
      kernel[2] += std::stoi(s->str(1));
      kernel[3] += std::stoi(s->str(2));
    }
  }
  return figures;
}

Figures figures_of(const Json& report) {
  Figures figures;
  for (const Json& k : report["kernels"]) {
    figures[stable(k["symbol"])] = {k["registers"], k["stack_bytes"], k["spill_store_bytes"],
                                    k["spill_load_bytes"]};
  }
  return figures;
}

TEST(Inspect, AgreesWithNvcc) {
  const Scratch samples;
  copy_samples(samples);
  struct Case {
    const char* file;
    const char* ours;
    const char* theirs;
    std::size_t kernels;
  };
  const std::vector<Case> cases = {
      {"device_only.cu", "--arch sm_90", "-arch=sm_90", 5},
      {"device_only.cu", "--arch sm_75 --max-registers 32", "-arch=sm_75 -maxrregcount=32", 5},
      {"device_only.cu", "--arch sm_120 --max-registers 40", "-arch=sm_120 -maxrregcount=40", 5},
      {"device_only.cu", "--arch sm_86 -G", "-arch=sm_86 -G", 5},
      {"whole_program.cu", "--arch sm_90", "-arch=sm_90", 4},
      {"whole_program.cu", "--arch sm_80 -D BINS=50 -G", "-arch=sm_80 -DBINS=50 -G", 4},
      {"toolkit_headers.cu", "--arch sm_89 --max-registers 24", "-arch=sm_89 -maxrregcount=24", 2},
  };
  for (const Case& c : cases) {
    SCOPED_TRACE(fmt::format("{} {}", c.file, c.ours));
    const Json report = run(fmt::format("inspect {} {}", samples.path(c.file), c.ours), 0);
    EXPECT_EQ(report["kernels"].size(), c.kernels);
    EXPECT_EQ(figures_of(report),
              figures_from_nvcc(fmt::format("{} {}", c.theirs, samples.path(c.file))));
  }
}

TEST(Inspect, NvrtcTakesOverWhereNvccCannotAndAgreesWithIt) {
  const Scratch samples;
  copy_samples(samples);
  const std::string file = samples.path("device_only.cu");
  const std::vector<std::string> broken_nvcc = {"NVCC_APPEND_FLAGS=-ccbin /no/such/compiler"};
  for (const auto& [arch, cap] : {std::pair("sm_75", 32), std::pair("sm_90", 255),
                                  std::pair(CUDART_VERSION >= 13000 ? "sm_120" : "sm_89", 40)}) {
    const Json report = run(fmt::format("inspect {} --arch {} --max-registers {}", file, arch, cap),
                            0, broken_nvcc);
    EXPECT_TRUE(contains(report["architectures"][0]["compiler"], "NVRTC"));
    EXPECT_EQ(figures_of(report),
              figures_from_nvcc(fmt::format("-arch={} -maxrregcount={} {}", arch, cap, file)));
  }
  EXPECT_TRUE(contains(
      run("inspect " + samples.path("whole_program.cu"), 3, broken_nvcc)["error"]["message"],
      "/no/such/compiler"));
  EXPECT_EQ(run("inspect " + samples.write("ours.cu", "#include \"kernels/grid.cu\""), 0)["kernels"]
                .size(),
            4U);
}

TEST(Inspect, TheCopiedNvccCommandGivesTheSolversFigures) {
  const Scratch folder;
  write_kernel_files(built_in_kernel_files(), folder.path());
  edit(folder.path("pair.cuh"), "// The continuity equation.", "// Mass is conserved.");
  for (const char* settings : {"--scene dam-break-3d --max-registers 40",
                               "--cap-with launch-bounds --neighbor-batch 32 --memory global"}) {
    const Json kernel =
        run(fmt::format("disassemble {} --kernels {}", settings, folder.path()), 0)["kernel"];
    const std::string command = kernel["nvcc_command"];
    EXPECT_GT(kernel["spill_store_bytes"], 0);
    EXPECT_EQ(figures_from_nvcc(std::string(text_after(command, "nvcc -cubin")))[kernel["name"]],
              (std::vector<int>{kernel["registers"], kernel["stack_bytes"],
                                kernel["spill_store_bytes"], kernel["spill_load_bytes"]}));
  }
}

TEST(Inspect, FindsHeadersAndAdvisesFromTheNumbers) {
  const Scratch samples;
  const Scratch elsewhere;
  copy_samples(samples);
  const std::string file =
      elsewhere.write("my programme \u00e9.cu", "\xEF\xBB\xBF" + samples.read("whole_program.cu"));
  EXPECT_TRUE(contains(run("inspect '" + file + "'", 3)["error"]["message"], "bins.cuh"));

  const Json report =
      run(fmt::format("inspect '{}' --block-size 400 -I {} -DBINS=32", file, samples.path()), 0);
  EXPECT_EQ(kernel_in(report, "<int")["name"], "void histogram<int, 32>(int const*, int*)");
  EXPECT_TRUE(
      contains(advice_of(kernel_in(report, "<double"), "array_on_stack")["message"], "512 bytes"));
  for (const Json& kernel : report["kernels"]) {
    EXPECT_EQ(advice_of(kernel, "optimised_away").is_object(),
              kernel["name"] == "never_stored(float const*)");
    EXPECT_EQ(kernel["fits"], true);
  }
}

TEST(Inspect, TheAdvisedCapIsTheNearestThatGainsABlock) {
  const Scratch samples;
  copy_samples(samples);
  const std::string command =
      "inspect --arch sm_90 --block-size 256 " + samples.path("device_only.cu");
  const Json plain = kernel_in(run(command, 0), "plain");
  const int cap = advice_of(plain, "cap_gains_block")["max_registers"];
  const Json capped = kernel_in(run(command + fmt::format(" --max-registers {}", cap), 0), "plain");
  EXPECT_GT(capped["blocks_per_sm"], plain["blocks_per_sm"]);
  EXPECT_EQ(run(fmt::format("occupancy --arch sm_90 --block-size 256 --registers {}", cap + 1),
                0)["blocks_per_sm"],
            plain["blocks_per_sm"]);
}

TEST(Inspect, SaysWhichLimitWonAndWhetherTheLaunchFits) {
  const Scratch samples;
  copy_samples(samples);
  const Json report = run(
      "inspect --arch sm_90 --block-size 400 --max-registers 32 " + samples.path("device_only.cu"),
      0);
  for (const auto& [name, winner, registers] :
       {std::tuple("plain", "maxrregcount", 32), std::tuple("bounded", "launch-bounds", 48),
        std::tuple("own_cap", "maxnreg", 56), std::tuple("too_low", "minimum", 24)}) {
    const Json kernel = kernel_in(report, name);
    EXPECT_EQ(kernel["register_limit"]["winner"], winner);
    EXPECT_EQ(kernel["register_limit"]["registers"], registers);
    EXPECT_EQ(kernel["registers"], registers);
    EXPECT_TRUE(advice_of(kernel, "array_on_stack").is_null()) << "its stack holds only spills";
  }
  EXPECT_EQ(kernel_in(report, "bounded")["fits"], false);
  EXPECT_TRUE(
      contains(advice_of(kernel_in(report, "bounded"), "cannot_launch")["message"], "at most 256"));
}

TEST(Inspect, EachWayToCapRescuesTheSingleBlock) {
  const std::string wide = "inspect --arch sm_90 --neighbor-batch 32 ";
  for (const std::string way :
       {"maxrregcount --max-registers 128", "maxnreg --max-registers 128", "launch-bounds"}) {
    const Json kernel = run(fmt::format("{} --cap-with {}", wide, way), 0)["kernels"][0];
    EXPECT_EQ(kernel["registers"], 128);
    EXPECT_EQ(kernel["register_limit"]["winner"], way.substr(0, way.find(' ')));
  }
}

TEST(Inspect, EachArchitectureHasItsOwnCap) {
  const Json report =
      run("inspect --arch sm_75,sm_90,sm_120 --max-registers 64,none,96 --neighbor-batch 32", 0);
  ASSERT_EQ(report["kernels"].size(), 3U);
  EXPECT_EQ(report["kernels"][0]["registers"], 64);
  EXPECT_GT(report["kernels"][1]["registers"], 128);
  EXPECT_EQ(report["kernels"][2]["registers"], 96);
  EXPECT_EQ(report["kernels"][2]["arch"], "sm_120");
}

TEST(Inspect, ReadsOldAndPastedLogs) {
  const Scratch folder;
  const Json old = run(
      "inspect --block-size 400 --log " +
          folder.write("old.txt",
                       "1>make: nvcc -c sph.cu\r\n"
                       "1>ptxas info    : Compiling entry function '_Z5forcePfi' for 'sm_10'\r\n"
                       "1>ptxas info    : Used 19 registers, 60+0 bytes lmem, 64+16 bytes smem, 8 "
                       "bytes cmem[1]\r\n"
                       "ptxas info : Compiling entry function \u2018_Z5forcePfi\u2019 for "
                       "\u2018sm_20\u2019\n"
                       "ptxas info : Function properties for _Z5forcePfi\n\n"
                       "24 bytes stack frame, 24 bytes spill stores, 40 bytes spill loads\n"
                       "ptxas info : Used 63 registers, 1024+0 bytes smem, 44 bytes cmem[0]"),
      0);
  ASSERT_EQ(old["kernels"].size(), 2U);
  const Json& g80 = old["kernels"][0];
  EXPECT_EQ(g80["name"], "force(float*, int)");
  EXPECT_EQ(
      Json({g80["arch"], g80["registers"], g80["stack_bytes"], g80["shared_bytes"], g80["fits"]}),
      Json({"sm_10", 19, 60, 80, false}));
  EXPECT_EQ(advice_of(g80, "cannot_launch")["max_registers"], 18);
  const Json& fermi = old["kernels"][1];
  EXPECT_EQ(Json({fermi["arch"], fermi["stack_bytes"], fermi["spill_load_bytes"],
                  fermi["blocks_per_sm"]}),
            Json({"sm_20", 24, 40, 1}));

  const Json bare = run("inspect --arch sm_13 --log " +
                            folder.write("line.txt", "Used 14 registers, 64+16 bytes smem"),
                        0);
  EXPECT_EQ(bare["kernels"][0]["blocks_per_sm"], 8);
  EXPECT_TRUE(contains(
      run("inspect --log " + folder.write("no.txt", "make: nothing to do"), 2)["error"]["message"],
      "-Xptxas -v"));
}

}  // namespace
}  // namespace spillway::test
