// `inspect` and `disassemble` take the files that nvcc takes, and their advice is true.
#include "tests/support/inspection.hpp"

namespace spillway::test {
namespace {

Json inspect_source(const std::string& source, const std::string& flags = "", int exit_code = 0) {
  const Scratch folder;
  return run(fmt::format("inspect {} {}", folder.write("own.cu", source), flags), exit_code);
}

TEST(InspectFile, InlineAssemblyDoesNotHideAKernelsStores) {
  const Scratch folder;
  const std::string file = folder.write("asm.cu", R"cu(#include <cuda_fp16.h>
__global__ void halves(__half* p) { p[0] = __hadd(p[1], p[2]); }
__global__ void one_line(int* p) { asm volatile("{ .reg .b32 t; mov.b32 t, 1; st.global.b32 [%0], t; }" :: "l"(p)); }
__global__ void comment(int* p) { asm volatile("// }\n/* }\n}\n */"); p[0] = 1; }
__global__ void unused(__half* p) { __half sum = __hadd(p[1], p[2]); (void)sum; })cu");
  const Json report = run("inspect --arch sm_90 " + file, 0);
  for (const std::string name : {"halves", "one_line", "comment"}) {
    EXPECT_EQ(kinds_of_advice(kernel_in(report, name)), Json::array()) << name;
    const Json ptx = run(fmt::format("disassemble {} --kernel {}", file, name), 0)["kernel"]["ptx"];
    EXPECT_EQ(ptx[ptx.size() - 2]["text"], "ret;") << name;
  }
  EXPECT_EQ(kinds_of_advice(kernel_in(report, "unused")), Json({"optimised_away"}));
}

TEST(InspectFile, NamesWhatIsOnTheStack) {
  const Json report = inspect_source(R"(#include <cstdio>
__device__ __noinline__ float pick(float* p, int n) {
  float a[20];
  for (int i = 0; i < 20; ++i) a[i] = p[i];
  return a[n];
}
__global__ void sine(float* p) { p[0] = sinf(p[1]) * cosf(p[2]); }
__global__ void tangent(double* p) { p[0] = tan(p[1]); }
__global__ void prints(int* p) { printf("%d %d", p[0], p[1]); }
__global__ void calls(float* p, int n) { p[0] = pick(p, n); }
__global__ void both(float* p, int n) {
  float a[10];
  for (int i = 0; i < 10; ++i) a[i] = p[i];
  p[0] = sinf(a[n]);
})",
                                     "--arch sm_90");
  EXPECT_EQ(kinds_of_advice(kernel_in(report, "sine")), Json({"maths_on_stack"}));
  EXPECT_TRUE(contains(kernel_in(report, "sine")["advice"][0]["message"], "sinf"));
  EXPECT_EQ(kinds_of_advice(kernel_in(report, "tangent")), Json({"maths_on_stack"}));
  EXPECT_EQ(kinds_of_advice(kernel_in(report, "prints")), Json({"printf_on_stack"}));
  EXPECT_TRUE(contains(advice_of(kernel_in(report, "calls"), "array_on_stack")["message"], "80 "));
  EXPECT_TRUE(contains(advice_of(kernel_in(report, "both"), "array_on_stack")["message"], "40 "));
  EXPECT_TRUE(advice_of(kernel_in(report, "both"), "maths_on_stack").is_object());
}

TEST(InspectFile, TheUsualBlockIsThatOfTheLaunchBounds) {
  const std::string source = R"(
__global__ void __launch_bounds__(64) small(float* p) { p[0] = 1; }
__global__ void __launch_bounds__(512, 2) large(float* p) { p[0] = 1; }
__global__ void unbound(float* p) { p[0] = 1; })";
  const Json report = inspect_source(source);
  for (const auto& [name, threads] :
       {std::pair("small", 64), std::pair("large", 512), std::pair("unbound", 128)}) {
    EXPECT_EQ(kernel_in(report, name)["block_size"], threads);
    EXPECT_EQ(kernel_in(report, name)["fits"], true);
  }
  EXPECT_EQ(kernel_in(inspect_source(source, "--block-size 128"), "small")["fits"], false);
}

TEST(InspectFile, StaticAndDynamicSharedMemoryTogetherDecideOnOptingIn) {
  const Json report = inspect_source(R"(
__global__ void only_dynamic(float* p) { extern __shared__ float d[]; p[0] = d[threadIdx.x]; }
__global__ void with_static(float* p) {
  __shared__ float s[32];
  s[threadIdx.x] = p[1];
  __syncthreads();
  p[0] = s[3];
})",
                                     "--arch sm_90 --extra-shared 49152");
  EXPECT_TRUE(advice_of(kernel_in(report, "only_dynamic"), "shared_opt_in").is_null());
  EXPECT_TRUE(contains(advice_of(kernel_in(report, "with_static"), "shared_opt_in")["message"],
                       "cudaFuncSetAttribute"));
}

TEST(InspectFile, TakesTheStandardThatTheFileNeeds) {
  const std::string kernel = "\n__global__ void k(float* p) { p[0] = f(p[1]); }";
  const std::string needs_20 =
      "template <class T> concept Any = true;\n__device__ auto f(Any auto x) { return x; }" +
      kernel;
  for (const std::string& source :
       {"#include <math.h>\n__device__ float lerp(float a, float b, float t) { return a + t * b; "
        "}\n"
        "__device__ float f(float x) { return lerp(x, x, x); }" +
            kernel,
        "__device__ float f(float requires) { return requires; }" + kernel, needs_20}) {
    EXPECT_TRUE(contains(inspect_source(source)["architectures"][0]["compiler"], "nvcc"));
  }
  inspect_source(needs_20, "-- -std=c++17", 3);
  const std::string error = inspect_source(needs_20 + "\nint x = typo;", "", 3)["error"]["message"];
  EXPECT_TRUE(contains(error, "1 error detected"));
}

TEST(InspectFile, FlagsAfterTwoDashesGoToNvcc) {
  const std::string lambda = R"(
template <class F> __global__ void apply(float* p, F f) { p[threadIdx.x] = f(p[threadIdx.x]); }
void halve(float* p) { apply<<<1, 32>>>(p, [] __device__(float v) { return v / 2; }); })";
  EXPECT_TRUE(contains(inspect_source(lambda, "", 3)["error"]["message"], "-- --extended-lambda"));
  EXPECT_TRUE(contains(inspect_source(lambda, "-- --no-such", 2)["error"]["message"], "--no-such"));
  const Json kernels = inspect_source(
      lambda,
      "-- -c -o own.o -O3 --extended-lambda -maxrregcount 40 -Xcompiler -fPIC "
      "-gencode arch=compute_75,code=sm_75 -gencode=arch=compute_86,code=sm_86")["kernels"];
  ASSERT_EQ(kernels.size(), 2U);
  EXPECT_EQ(Json({kernels[0]["arch"], kernels[1]["arch"]}), Json({"sm_75", "sm_86"}));
  EXPECT_EQ(kernels[1]["register_limit"]["registers"], 40);
  EXPECT_TRUE(contains(run("inspect -- -O3", 2)["error"]["message"], "name a file"));
}

TEST(InspectFile, CountsTheFunctionsThatAKernelCalls) {
  const std::string kernel = "__global__ void k(float* p, int n) { p[0] = heavy(p, n); }\n";
  const std::string source = R"(__device__ __noinline__ float heavy(const float* p, int n) {
  float a[48], sum = 0;
#pragma unroll
  for (int i = 0; i < 48; ++i) a[i] = p[i * n];
  for (int k = 0; k < n; ++k) {
#pragma unroll
    for (int i = 0; i < 48; ++i) sum += a[i] = a[i] * a[(i + 7) % 48] + sum;
  }
  return sum;
}
)" + kernel;
  for (const char* flags : {"--max-registers 32", "--max-registers 32 -- -rdc=true"}) {
    const Json capped = inspect_source(source, flags)["kernels"][0];
    EXPECT_GT(capped["spill_store_bytes"], 100) << flags;
    EXPECT_TRUE(contains(advice_of(capped, "spills")["message"], "heavy(float const*, int)"));
  }
  const Json linked = inspect_source(source, "-- -dc")["kernels"][0];
  EXPECT_EQ(linked["linked"], true);
  EXPECT_GT(linked["registers"], 48);
  EXPECT_GE(inspect_source(source, "-G")["kernels"][0]["cumulative_stack_bytes"], 48 * 4);

  const std::string elsewhere = "__device__ float heavy(const float*, int);\n" + kernel;
  EXPECT_TRUE(contains(inspect_source(elsewhere, "", 3)["error"]["message"], "-- -rdc=true"));
  EXPECT_TRUE(
      contains(inspect_source(elsewhere, "-- -rdc=true")["warnings"][0], "cannot be linked"));
}

TEST(InspectFile, AnArchitecturesSuffixReachesTheCompiler) {
  const std::string source =
      R"(__global__ void k(float* p) { asm volatile("wgmma.fence.sync.aligned;"); p[0] = 1; })";
  EXPECT_EQ(inspect_source(source, "--arch sm_90a")["kernels"][0]["compiled_for"], "sm_90a");
  EXPECT_EQ(inspect_source(source, "-- -arch=sm_90a")["kernels"][0]["compiled_for"], "sm_90a");
  EXPECT_TRUE(contains(inspect_source(source, "--arch sm_90", 3)["error"]["message"], "wgmma"));
  EXPECT_GT(run("occupancy --arch sm_100f --block-size 64", 0)["blocks_per_sm"], 0);
  run("occupancy --arch sm_86a --block-size 64", 2);
}

// No package has headers of these names, so the test holds whatever is installed.
TEST(InspectFile, AMissingHeaderComesWithItsPackage) {
  for (const auto& [header, advice] :
       {std::pair("cufft_absent.h", "package libcufft-dev"),
        std::pair("curand_absent.h", "package libcurand-dev"),
        std::pair("cudnn_absent.h", "package libcudnn-dev"), std::pair("mine.h", "with -I")}) {
    const Json report = inspect_source(fmt::format("#include <{}>\n", header), "", 3);
    EXPECT_TRUE(contains(report["error"]["message"], advice));
  }
}

TEST(InspectFile, TheCompilersWarningsAreInTheJson) {
  const Json report =
      inspect_source("__global__ void k(int* p) { int unused; *p = 1; }", "--max-registers 1");
  EXPECT_TRUE(contains(report["warnings"].dump(), "unused"));
  EXPECT_TRUE(contains(report["warnings"].dump(), "lower bound"));
}

}  // namespace
}  // namespace spillway::test
