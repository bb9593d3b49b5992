// `spillway exec`: whole programs.
#include <random>

#include "base/text.hpp"
#include "device/runtime/versions.hpp"
#include "device/virtual/tools/spaced_launches.hpp"
#include "tests/support/exec.hpp"

namespace spillway::test {
namespace {

TEST(Exec, RunsStreamsEventsAndEveryKindOfMemory) {
  const Json json = exec_source(R"(#include <cuda_runtime.h>
#include <iostream>
#include <vector>
__constant__ int step;
__device__ int total;
template <class T> __global__ void add(T* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] += step;
}
static __global__ void sum(cudaTextureObject_t in, int* managed) {
  atomicAdd(&total, tex1Dfetch<int>(in, threadIdx.x));
  if (threadIdx.x == 0) printf("%5.2f %s %ld %d\n", 0.5, "text", 1L << 40, *managed = __CUDA_ARCH__);
}
int main(int, char** argv) {
  const int three = atoi(argv[1]);
  int *device, *pinned, *managed, result;
  cudaMalloc(&device, 400); cudaMallocHost(&pinned, 400); cudaMallocManaged(&managed, 4);
  for (int i = 0; i < 100; ++i) pinned[i] = i;
  cudaMemcpyToSymbol(step, &three, sizeof three);
  cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b);
  cudaEvent_t copied; cudaEventCreate(&copied);
  cudaMemcpyAsync(device, pinned, 400, cudaMemcpyHostToDevice, a);
  cudaEventRecord(copied, a);
  cudaStreamWaitEvent(b, copied);
  add<<<4, 32, 0, b>>>(device, 100);
  cudaMemcpyAsync(pinned, device, 400, cudaMemcpyDeviceToHost, b);
  while (cudaStreamQuery(b) == cudaErrorNotReady) {}
  cudaResourceDesc resource = {}; cudaTextureDesc sampling = {}; cudaTextureObject_t texture;
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {device, cudaCreateChannelDesc<int>(), 400};
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  sum<<<1, 128>>>(texture, managed);
  cudaMemcpyFromSymbol(&result, total, sizeof result);
  std::cout << pinned[99] << ' ' << result << ' ' << *managed << ' ' << cudaGetErrorName(cudaGetLastError()) << '\n';
})",
                                "--arch sm_86 -- 3", 0);
  EXPECT_EQ(json["stdout"], " 0.50 text 1099511627776 860\n102 5250 860 cudaSuccess\n");
  EXPECT_EQ(json["exit_code"], 0);
  EXPECT_EQ(json["findings"], Json::array());
  ASSERT_EQ(json["launches"].size(), 2U);
  EXPECT_EQ(json["launches"][0]["name"], "add<int>");
  EXPECT_EQ(json["launches"][0]["global_store_sectors"], 13);
  EXPECT_EQ(json["launches"][1]["name"], "sum");
  EXPECT_GT(json["launches"][1]["registers"], 0);
}

TEST(Exec, FindsTheHostsMistakesAtTheirLines) {
  const Json json = exec_source(R"(__global__ void set(int* p) { *p = 7; }
int main() {
  int *managed, *pinned, *device, small;
  cudaMallocManaged(&managed, 4); cudaMallocHost(&pinned, 4); cudaMalloc(&device, 4);
  set<<<1, 1>>>(managed);
  small = *managed;
  cudaMemsetAsync(device, 0, 4); cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost);
  printf("%d\n", small + *pinned);
  cudaMemcpy(&small, device, 8, cudaMemcpyDeviceToHost);
  return *device;
})",
                                kOnVirtual, 1);
  for (const Json& finding : json["findings"])
    EXPECT_TRUE(finding["file"].get<std::string>().ends_with("/my.cu"));
  EXPECT_EQ(kinds_and_lines(json), (KindsAndLines{{"read_before_sync", 6},
                                                  {"read_before_sync", 8},
                                                  {"out_of_bounds", 9},
                                                  {"out_of_bounds", 10}}));
}

TEST(Exec, TheLanesOfAWarpPrintInTheOrderOfTheSource) {
  const Json json = exec_source(R"(#include <cstdio>
__global__ void row() {
  if (threadIdx.x == 0) printf("[");
  printf("%d", threadIdx.x);
  if (threadIdx.x == 0) printf("]");
}
int main() { row<<<1, 4>>>(); cudaDeviceSynchronize(); })",
                                "", 0);
  EXPECT_EQ(json["stdout"], "[0123]");
}

TEST(Exec, CountsWhatNsightComputeCountsOnAnH100) {
  // For each launch: the sectors loaded, the sectors stored, and the shared wavefronts.
  const Json measured = {
      {4, 4, 0},   {5, 4, 0},   {8, 8, 0},    {32, 32, 0}, {32, 32, 0}, {1, 1, 0},  {8, 8, 0},
      {36, 36, 0}, {16, 16, 0}, {32, 32, 0},  {11, 4, 0},  {4, 4, 2},   {4, 4, 4},  {4, 4, 64},
      {4, 4, 2},   {1, 4, 2},   {1, 1, 2},    {8, 8, 4},   {8, 8, 8},   {8, 8, 3},  {1, 8, 2},
      {4, 8, 3},   {16, 16, 8}, {16, 16, 16}, {16, 16, 6}, {8, 16, 6},  {1, 16, 3}, {4, 16, 5},
      {32, 16, 0}, {16, 16, 0}, {16, 16, 5}};
  const Scratch folder;
  copy_samples(folder);
  const Json json = run(fmt::format("exec {} --arch sm_90", folder.path("access_patterns.cu")), 0);
  Json counted;
  for (const Json& launch : json["launches"])
    counted.push_back({launch["global_load_sectors"], launch["global_store_sectors"],
                       launch["shared_wavefronts"]});
  EXPECT_EQ(counted, measured);
}

constexpr const char* kRefusedLaunches = R"(#include <cstdio>
__global__ void greedy(volatile float* p) {
  float held[100];
#pragma unroll
  for (float& value : held) value = p[threadIdx.x];
#pragma unroll
  for (int k = 99; k >= 0; --k) p[threadIdx.x] = held[k];
}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void plain() {}
void show() { std::printf("%s ", cudaGetErrorName(cudaGetLastError())); }
int main() {
  float* p; cudaMalloc(&p, 4096); cudaMemset(p, 0, 4096);
  greedy<<<1, 1024>>>(p); show();
  greedy<<<1, 256>>>(p); show();
  plain<<<1, 1, 50000>>>(); show();
  cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000);
  plain<<<1, 1, 50000>>>(); show();
  plain<<<1, 1025>>>(); show();
  plain<<<0, 1>>>(); show();
  plain<<<dim3(1, 65536), 1>>>(); show();
  bounded<<<1, 65>>>(); show();
  return cudaDeviceSynchronize();
})";

std::string expected_refusals() {
  return fmt::format(
      "cudaErrorLaunchOutOfResources cudaSuccess cudaErrorInvalidValue cudaSuccess {0} {0} {0} "
      "cudaErrorInvalidValue ",
      gpu::kBlockSizeError);
}

TEST(Exec, RefusesALaunchByTheRealCompilersRegisters) {
  const Json json = exec_source(kRefusedLaunches, kOnVirtual, 0);
  EXPECT_EQ(json["stdout"], expected_refusals());
  ASSERT_EQ(json["launches"].size(), 8U);
  EXPECT_GT(json["launches"][0]["registers"], 64);
  EXPECT_EQ(json["launches"][0]["cuda_error"], "cudaErrorLaunchOutOfResources");
  EXPECT_TRUE(json["launches"][1]["cuda_error"].is_null());
}

TEST(GpuExec, TheCardRefusesTheSameLaunches) {
  NEED_GPU();
  EXPECT_EQ(exec_source(kRefusedLaunches, "--backend gpu", 0)["stdout"], expected_refusals());
}

TEST(Exec, SaysWhyAProgramDoesNotRunOrEnd) {
  const auto message = [](const std::string& source, const std::string& flags, int exit_code) {
    return exec_source(source, flags, exit_code)["error"]["message"].get<std::string>();
  };
  EXPECT_TRUE(
      contains(message("int main() { return typo; }", kOnVirtual, 3), "The CUDA compiler refused"));
  EXPECT_TRUE(contains(message("int main() {\n  cudaSurfaceObject_t surface;\n}", kOnVirtual, 3),
                       "my.cu:2:3: error: unknown type name 'cudaSurfaceObject_t'"));
  EXPECT_TRUE(contains(message("int main() { for (volatile int k = 0;; k = 0) {} }",
                               "--backend virtual --time-limit 0.2", 1),
                       "still running"));
  EXPECT_TRUE(contains(message("", "--backend gpu --seed 1", 2), "for the virtual GPU"));
  run("exec missing.cu --backend virtual", 2);
}

// The shell answers only after it has seen the question, and so while the program still runs.
TEST(Exec, ShowsTheOutputAtOnceAndPassesTheInputOn) {
  const Scratch folder;
  const std::string file = folder.write("ask.cu", R"(#include <cstdio>
__global__ void twice(int n) { printf("%d\n", 2 * n); }
int main() {
  int n = 0;
  puts("number?");
  if (scanf("%d", &n) == 1) twice<<<1, 1>>>(n);
  return cudaDeviceSynchronize();
})");
  Process shell({"/bin/sh", "-c",
                 fmt::format("mkfifo pipe; {} <>pipe | {{ read q; echo 21 >pipe; echo $q; cat; }}",
                             shell_line(spillway_command("exec --backend virtual --time-limit 60 " +
                                                         file)))});
  EXPECT_EQ(shell.wait(), 0);
  EXPECT_TRUE(shell.output().starts_with("number?\n42\n\nCounted")) << shell.output();
}

TEST(Exec, RunsWhatOlderCoursesWrite) {
  const Json json = exec_source(R"(#include <cstdio>
#if !defined(__DRIVER_TYPES_H__) || !defined(__CUDA_RUNTIME_H__)
#error
#endif
__global__ void add(int* p) { atomicAdd(p, 1); }
int forgets_to_return(int* p) { *p = 0; }
int main() {
  cudaDeviceProp card; cudaGetDeviceProperties(&card, 0);
  int* p; cudaMallocManaged(&p, 4); forgets_to_return(p);
  cudaMemPrefetchAsync(p, 4, 0);
  add << <2, 3 >> > (p);
  cudaThreadSynchronize();
  printf("%d %d %d k<< <1, 1>> >();", *p, card.deviceOverlap, card.clockRate);
})",
                                kOnVirtual, 0);
  EXPECT_EQ(json["stdout"], "6 1 1000000 k<< <1, 1>> >();");
  EXPECT_EQ(json["launches"][0]["lines"].back()["line"], 5);
  EXPECT_TRUE(json["launches"][0]["lines"].back()["file"].get<std::string>().ends_with("/my.cu"));
  EXPECT_TRUE(contains(json["warnings"].dump(), "say nothing about a card"));
  EXPECT_EQ(contains(json["warnings"].dump(), "CUDA 13 has removed"), CUDART_VERSION >= 13000);
}

constexpr const char* kDeviceLambda = R"(#include <cstdio>
template <class F> __global__ void call(F f) { printf("%d", f(6)); }
int main() {
  call<<<1, 1>>>([] __device__(int n) { return 7 * n; });
  return cudaDeviceSynchronize();
})";
constexpr const char* kNestedLaunch = R"(#include <cstdio>
__global__ void inner() { printf("inner"); }
__global__ void outer() { inner<<<1, 1>>>(); }
int main() {
  outer<<<1, 1>>>();
  return cudaDeviceSynchronize();
})";

TEST(Exec, FindsTheFlagsThatNvccNeeds) {
  EXPECT_EQ(exec_source(kDeviceLambda, kOnVirtual, 0)["stdout"], "42");
  const std::string refusal = exec_source(kNestedLaunch, kOnVirtual, 3)["error"]["message"];
  EXPECT_TRUE(contains(refusal, "launches a kernel from a kernel"));
  EXPECT_TRUE(contains(refusal, "my.cu:3:"));
}

TEST(GpuExec, FindsTheFlagsThatNvccNeeds) {
  NEED_GPU();
  EXPECT_EQ(exec_source(kDeviceLambda, "--backend gpu", 0)["stdout"], "42");
  EXPECT_EQ(exec_source(kNestedLaunch, "--backend gpu", 0)["stdout"], "inner");
}

TEST(SpacedLaunches, OnlyLaunchesChange) {
  EXPECT_EQ(
      vgpu::without_spaced_launches("a<< <n >> 1,\n 2>> >(); b<<<1, 2>> >(); c<< <1, 2>>>();"),
      "a<<< n >> 1,\n 2 >>>(); b<<<1, 2 >>>(); c<<< 1, 2>>>();");
  const std::string others = "friend S& operator<< <V<V<int>> >(S&); k<<<1, 1>>>(V<V<V<int>> >());";
  EXPECT_EQ(vgpu::without_spaced_launches(others), others);
}

// The same random function runs on the host and in a kernel, and the program prints both checksums.
// Its statements cover each integer width, conversions, branches, loops and a local array.
std::string random_program(unsigned seed) {
  std::mt19937 random(seed);
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return std::data(choices)[random() % choices.size()];
  };
  const auto variable = [&] { return fmt::format("v{}", random() % 6); };
  const auto value = [&] {
    const char* type = pick({"signed char", "unsigned char", "short", "unsigned short", "int",
                             "unsigned", "long long", "U"});
    const std::string a = fmt::format("({})({})", type, variable());
    const std::string b = random() % 3 == 0
                              ? fmt::format("({})({}U)", type, random() >> random() % 32)
                              : fmt::format("({})({})", type, variable());
    return fmt::format(
        fmt::runtime(
            pick({"(U){0} + (U){1}", "(U){0} - (U){1}", "(U){0} * (U){1}",
                  "(unsigned){0} * (unsigned){1}", "{0} ^ {1}", "{0} & ~{1}", "{0} >> ({1} & 7)",
                  "(U){0} << ({1} & 63)", "{0} / (({1} & 127) + 1)", "{0} % (({1} & 127) + 1)",
                  "{0} / 7 + {1} % 10", "min({0}, {1})", "max({0}, {1})", "{0} < {1} ? {0} : 3",
                  "(long long)((double)(int){0} * 0.75) + (int)(float)(short){1}",
                  "table[{0} & 7] ^ {1}", "(unsigned){0} << 5 | (unsigned){0} >> 27",
                  "((U){0} & 0xff00) << 8 | ((U){1} >> 16 & 255)"})),
        a, b);
  };
  std::string body;
  for (int k = 0; k < 300; ++k) {
    const std::string target = variable();
    const std::string statement = fmt::format("{0} = {0} * 31 + (U)({1});", target, value());
    const std::string other = variable();
    body += fmt::format(
                fmt::runtime(pick(
                    {"{0}", "{0}", "if ({1} % 3 == 0) {{ {0} }} else {{ table[{1} % 8] ^= v0; }}",
                     "for (int n = {1} % 5; n > 0; --n) {{ {0} if ({1} % 7 == 0) break; }}",
                     "switch ({1} % 6) {{ case 0: {0} case 1: ++v1; break; case 3: v2 ^= 9; }}"})),
                statement, other) +
            "\n";
  }
  return fmt::format(R"(#include <cstdio>
using U = unsigned long long;
__host__ __device__ U mix(U i) {{
  U v0 = i, v1 = i * 0x9e3779b97f4a7c15, v2 = ~i, v3 = i * i, v4 = i << 33, v5 = 77, table[8] = {{1, 2, 3}};
{}  return v0 ^ v1 ^ v2 ^ v3 ^ v4 ^ v5;
}}
__global__ void kernel(U* sum) {{ atomicAdd(sum, mix(blockIdx.x * blockDim.x + threadIdx.x)); }}
int main() {{
  U *sum, on_device, on_host = 0;
  cudaMalloc(&sum, 8); cudaMemset(sum, 0, 8);
  kernel<<<5, 100>>>(sum);
  cudaMemcpy(&on_device, sum, 8, cudaMemcpyDeviceToHost);
  for (U i = 0; i < 500; ++i) on_host += mix(i);
  std::printf("%llx %llx", on_device, on_host);
}})",
                     body);
}

void expect_the_hosts_integers(const char* backend) {
  for (const unsigned seed : {1U, 2U, 3U}) {
    const std::vector<std::string> sums =
        split_words(exec_source(random_program(seed), backend, 0)["stdout"].get<std::string>());
    ASSERT_EQ(sums.size(), 2U);
    EXPECT_EQ(sums[0], sums[1]) << "seed " << seed;
  }
}

TEST(Exec, RandomProgramsGiveTheHostsIntegers) { expect_the_hosts_integers(kOnVirtual); }

TEST(GpuExec, RandomProgramsGiveTheHostsIntegers) {
  NEED_GPU();
  expect_the_hosts_integers("--backend gpu");
}

}  // namespace
}  // namespace spillway::test
