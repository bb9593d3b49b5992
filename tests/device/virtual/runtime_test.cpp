// The parts of CUDA's runtime that courses teach after the basics. Where a card may run a program,
// it must print the same.
#include "tests/support/exec.hpp"

namespace spillway::test {
namespace {

constexpr const char* kTextures = R"(#include <cstdio>
template <class T> cudaTextureObject_t make(const T* texels, cudaExtent size, cudaTextureDesc how) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaResourceDesc what = {cudaResourceTypeArray};
  cudaMalloc3DArray(&what.res.array.array, &format, size);
  cudaMemcpy3DParms copy = {};
  copy.extent = {size.width, max(size.height, 1UL), max(size.depth, 1UL)};
  copy.srcPtr = make_cudaPitchedPtr((void*)texels, size.width * sizeof(T), size.width, copy.extent.height);
  copy.dstArray = what.res.array.array;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaTextureObject_t texture = 0;
  if (const cudaError_t error = cudaCreateTextureObject(&texture, &what, &how, nullptr))
    printf("%s\n", cudaGetErrorName(error));
  return texture;
}
__global__ void row(cudaTextureObject_t t) {
  for (float x : {-0.375f, 0.0625f, 0.3f, 0.875f, 1.375f}) printf("%.4f ", tex1D<float>(t, x));
  printf("\n");
}
__global__ void others(cudaTextureObject_t box, cudaTextureObject_t bytes, cudaTextureObject_t pitched) {
  const float2 scaled = tex1D<float2>(bytes, 1);
  const short2 pair = tex2D<short2>(pitched, 1, 1);
  printf("%.2f %.2f %.2f %d %d\n", tex3D<float>(box, 1, 0.75f, 1.5f), scaled.x, scaled.y, pair.x, pair.y);
}
int main() {
  const float ramp[8] = {10, 20, 30, 40, 50, 60, 70, 80};
  for (auto mode : {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder}) {
    cudaTextureDesc how = {{mode}, cudaFilterModeLinear};
    how.normalizedCoords = 1;
    row<<<1, 1>>>(make(ramp, {4, 0, 0}, how));
  }
  cudaDeviceSynchronize();
  const uchar2 pairs[2] = {{0, 0}, {51, 255}};
  make(pairs, {2, 0, 0}, {{}, cudaFilterModeLinear});
  const short2 table[4] = {{1, 2}, {3, 4}, {5, 6}, {-7, 8}};
  cudaResourceDesc what = {cudaResourceTypePitch2D};
  auto& rows = what.res.pitch2D;
  rows = {nullptr, cudaCreateChannelDesc<short2>(), 2, 2};
  cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, 8, 2);
  cudaMemcpy2D(rows.devPtr, rows.pitchInBytes, table, 8, 8, 2, cudaMemcpyHostToDevice);
  cudaTextureDesc plain = {}; cudaTextureObject_t pitched;
  cudaCreateTextureObject(&pitched, &what, &plain, nullptr);
  others<<<1, 1>>>(make(ramp, {2, 2, 2}, {{}, cudaFilterModeLinear}),
                   make(pairs, {2, 0, 0}, {{}, cudaFilterModePoint, cudaReadModeNormalizedFloat}), pitched);
  return cudaDeviceSynchronize();
})";
// At 0.3, the weight 0.7 is rounded to 179 / 256.
constexpr const char* kTexturesOutput =
    "30.0000 17.5000 16.9922 40.0000 20.0000 \n"
    "10.0000 10.0000 16.9922 40.0000 40.0000 \n"
    "20.0000 10.0000 16.9922 40.0000 30.0000 \n"
    "0.0000 7.5000 16.9922 40.0000 0.0000 \n"
    "cudaErrorInvalidFilterSetting\n"
    "60.00 0.20 1.00 -7 8\n";

constexpr const char* kGraphsAndBoxes = R"(#include <cstdio>
__global__ void apply(int* p, int factor, int term) { *p = *p * factor + term; }
void show(void* p) { printf("%d ", *(int*)p); }
void name(cudaError_t error) { printf("%s ", cudaGetErrorName(error)); }
int main() {
  int *device, *pinned; size_t nodes;
  cudaMalloc(&device, 4); cudaMemset(device, 0, 4); cudaMallocHost(&pinned, 4);
  cudaStream_t a = cudaStreamPerThread, b; cudaStreamCreate(&b);
  cudaEvent_t event; cudaEventCreate(&event);
  cudaGraph_t graph; cudaGraphExec_t instance;
  for (const bool joins : {false, true}) {
    cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal);
    apply<<<1, 1, 0, a>>>(device, 1, 1);
    cudaEventRecord(event, a); cudaStreamWaitEvent(b, event);
    apply<<<1, 1, 0, b>>>(device, 10, 0);
    if (joins) { cudaEventRecord(event, b); cudaStreamWaitEvent(a, event); }
    cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, a);
    cudaLaunchHostFunc(a, show, pinned);
    name(cudaStreamEndCapture(a, &graph));
  }
  cudaGraphGetNodes(graph, nullptr, &nodes);
  cudaGraphInstantiate(&instance, graph); cudaGraphDestroy(graph);
  cudaGraphLaunch(instance, b); cudaGraphLaunch(instance, b); cudaStreamSynchronize(b);

  cudaGraphNode_t fill, launch; int factor = 1, term = 1;
  void* arguments[] = {&device, &factor, &term};
  const cudaMemsetParams shorts = {device, 0, 0x0102, 2, 2, 1};
  const cudaKernelNodeParams kernel = {(void*)apply, 1, 1, 0, arguments};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &shorts);
  cudaGraphAddKernelNode(&launch, graph, &fill, 1, &kernel);
  term = 99;
  cudaGraphInstantiate(&instance, graph); cudaGraphLaunch(instance, 0);
  cudaMemcpy(pinned, device, 4, cudaMemcpyDeviceToHost);
  printf("%zu %x ", nodes, *pinned);

  char text[] = "abcdefgh", back[19] = {};
  cudaMemcpy3DParms copy = {};
  cudaMalloc3D(&copy.dstPtr, make_cudaExtent(3, 3, 2));
  cudaMemset3D(copy.dstPtr, '.', make_cudaExtent(3, 3, 2));
  copy.srcPtr = make_cudaPitchedPtr(text, 2, 2, 2);
  copy.dstPos = make_cudaPos(1, 1, 0); copy.extent = make_cudaExtent(2, 2, 2); copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaMemcpy2D(back, 3, copy.dstPtr.ptr, copy.dstPtr.pitch, 3, 6, cudaMemcpyDeviceToHost);
  puts(back);
})";
constexpr const char* kGraphsAndBoxesOutput =
    "cudaErrorStreamCaptureUnjoined cudaSuccess 10 110 4 1020103 ....ab.cd....ef.gh\n";

constexpr const char* kGroups = R"(#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
namespace cg = cooperative_groups;
__device__ int ring[320];
__global__ void rotate() {
  const cg::grid_group grid = cg::this_grid();
  int value = grid.thread_rank();
  for (int step = 0; step < 3; ++step) {
    ring[grid.thread_rank()] = value;
    grid.sync();
    value = ring[(grid.thread_rank() + 70) % grid.size()];
    grid.sync();
  }
  if (grid.thread_rank() == 200) printf("%d ", value);
}
__global__ void parts() {
  const int lane = threadIdx.x;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int before = cg::exclusive_scan(warp, lane);
  const cg::coalesced_group same = cg::labeled_partition(warp, lane % 3);
  const int sum = cg::reduce(same, lane, cg::plus<int>()), next = same.shfl_down(lane, 2);
  const unsigned votes = same.ballot(lane < 8);
  if (lane == 7) printf("%d %d %d %d %d %u ", before, (int)same.size(), (int)same.thread_rank(), sum, next, votes);
  if (lane == 7) printf("%d %d %.1f ", __hadd(-3, 8), __rhadd(-3, 8), norm4df(lane - 6, 1, 3, 5));
}
int main() {
  cudaLaunchCooperativeKernel(rotate, 5, 64, nullptr);
  cudaDeviceSynchronize();
  parts<<<1, 32>>>();
  cudaDeviceSynchronize();
  puts(cudaGetErrorName(cudaLaunchCooperativeKernel(rotate, 100000, 64, nullptr)));
})";
constexpr const char* kGroupsOutput =
    "90 21 11 2 176 13 7 2 3 6.0 cudaErrorCooperativeLaunchTooLarge\n";

void expect_output(const char* source, const char* flags, const char* output) {
  EXPECT_EQ(exec_source(source, flags, 0)["stdout"], output);
}

TEST(Exec, SamplesTextures) { expect_output(kTextures, kOnVirtual, kTexturesOutput); }

TEST(Exec, RunsGraphsHostFunctionsAndCopiesOfBoxes) {
  expect_output(kGraphsAndBoxes, kOnVirtual, kGraphsAndBoxesOutput);
}

TEST(Exec, RunsGroupsOfAGridAndOfAnyLanes) {
  expect_output(kGroups, "--backend virtual --seed 5", kGroupsOutput);
}

TEST(GpuExec, TheCardPrintsTheSameForTexturesGraphsAndGroups) {
  NEED_GPU();
  expect_output(kTextures, "--backend gpu", kTexturesOutput);
  expect_output(kGraphsAndBoxes, "--backend gpu", kGraphsAndBoxesOutput);
  expect_output(kGroups, "--backend gpu", kGroupsOutput);
}

TEST(Exec, HostAndKernelsShareManagedVariables) {
  const Json json = exec_source(R"(#include <cstdio>
__managed__ int start = 40, table[2000];
static __device__ __managed__ int* chosen;
int ordinary;
__global__ void fill(int* same) { table[1999] = start + *same; chosen = &table[1999]; }
int main() {
  table[0] = 2;
  fill<<<1, 1>>>(table);
  ordinary = start;
  cudaDeviceSynchronize();
  printf("%d %d ", *chosen, ordinary);
  fill<<<1, 1>>>(&start);
  printf("%d", table[1999]);
})",
                                kOnVirtual, 1);
  EXPECT_EQ(json["stdout"], "42 40 80");
  EXPECT_EQ(kinds_and_lines(json), (KindsAndLines{{"read_before_sync", 13}}));
}

TEST(Exec, FindsMistakesWithTexturesGridsAndCaptures) {
  const Json json = exec_source(R"(#include <cooperative_groups.h>
__global__ void read(cudaTextureObject_t t, float* out) { *out = tex2D<float>(t, 0, 0); }
__global__ void wait() { cooperative_groups::this_grid().sync(); }
int main() {
  float* out; cudaMalloc(&out, 4);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc what = {cudaResourceTypeArray}; cudaTextureDesc how = {}; cudaTextureObject_t t;
  cudaMallocArray(&what.res.array.array, &format, 4, 4);
  cudaCreateTextureObject(&t, &what, &how, nullptr);
  read<<<1, 1>>>(t, out);
  cudaFreeArray(what.res.array.array);
  read<<<1, 1>>>(t, out);
  cudaDeviceReset();
  wait<<<2, 1>>>();
  cudaDeviceReset();
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  cudaDeviceSynchronize();
})",
                                kOnVirtual, 3);
  EXPECT_EQ(kinds_and_lines(json),
            (KindsAndLines{{"uninitialised", 2}, {"out_of_bounds", 2}, {"assertion", 3}}));
  EXPECT_TRUE(contains(json["error"]["message"].get<std::string>(),
                       "my.cu:17: the virtual GPU does not have waiting for the device while"));
}

}  // namespace
}  // namespace spillway::test
