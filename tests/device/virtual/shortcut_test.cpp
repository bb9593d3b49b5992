// The whole-warp loads and stores, compared with the plain ones and with a model, on random
// programs.
#include <random>

#include "tests/device/virtual/virtual_module.hpp"

namespace spillway::test {
namespace {

// Follows a table in `out`: the number of steps, each step's operation, and for each step and
// thread an offset, or -1 if the thread takes no part. Each operation has a line of its own.
constexpr const char* kFollower = R"(
#define LOAD(T, sum_of_v) { const T v = *(const T*)at; sum = sum * 31 + (sum_of_v); } break
#define STORE(T, ...) *(T*)at = T{__VA_ARGS__}; break
KERNEL follow(unsigned* out) {
  __shared__ uint4 tile[1024];
  uint4 own[4] = {};
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long sum = 0;
  for (unsigned step = 0; step < out[0]; ++step) {
    const unsigned operation = out[1 + step] % 32, space = out[1 + step] / 32;
    const int offset = out[32 + step * 256 + thread];
    const unsigned n = step * 256 + thread + 1;
    if (operation == 0) __syncthreads();
    const unsigned takers = operation == 17 ? __ballot_sync(~0u, offset != -1) : 0;
    if (offset == -1) continue;
    char* at = (space == 0 || (space == 2 && thread % 3 == 0) ? (char*)(out + 4096) : (char*)tile) + offset;
    if (space == 3) at = (char*)own + offset % 64;
    switch (operation) {
      case 1: LOAD(unsigned, v);
      case 2: LOAD(uint2, v.x + 3 * v.y);
      case 3: LOAD(uint4, v.x + 3 * v.y + 5 * v.z + 7 * v.w);
      case 4: STORE(unsigned, n);
      case 5: STORE(uint2, n, n * 3);
      case 6: STORE(uint4, n, n * 3, n * 5, n * 7);
      case 7: LOAD(signed char, v);
      case 8: LOAD(unsigned short, v);
      case 9: LOAD(long long, v);
      case 10: LOAD(uchar4, v.x + 3 * v.y + 5 * v.z + 7 * v.w);
      case 11: STORE(char, (char)n);
      case 12: STORE(short, (short)n);
      case 13: STORE(short2, (short)n, (short)-n);
      case 14: STORE(unsigned, 7);
      case 15: if (space != 3) atomicAdd((unsigned*)at, 1); break;
      case 16: if (space != 3) sum += *(volatile unsigned*)at; break;
      case 17: __syncwarp(takers); break;
      case 18: __threadfence(); break;
      case 19: _Pragma("unroll 1") for (int k = 0; k < 520; ++k) sum = sum * sum + k;  // ends the warp's turn
    }
  }
  ((unsigned long long*)(out + 3072))[thread] = sum;
})";

// By operation. The model knows the first kModelledOperations of them.
constexpr std::array<int, 20> kOperationBytes = {4, 4, 8, 16, 4, 8, 16, 1, 2, 8,
                                                 4, 1, 2, 4,  4, 4, 4,  4, 4, 4};
constexpr int kModelledOperations = 7;
constexpr int kTableThreads = 256;

struct TableStep {
  int operation = 0;
  int space = 0;  // global, shared, both, local
  std::vector<int> offsets = {};

  [[nodiscard]] bool is_store() const { return operation >= 4; }  // for a modelled operation
};

class RandomProgram {
 public:
  RandomProgram(unsigned seed, bool is_modelled) : random_(seed) {
    blocks = 1 + below(2);
    threads = std::array{32, 64, 80, 128}.at(below(4));
    // The steps are alike, so that they often meet in the same words.
    TableStep last = {.space = below(is_modelled ? 2 : 4)};
    for (int count = 2 + below(7); count > 0; --count) {
      TableStep step = {below(is_modelled || below(2) == 0 ? kModelledOperations : 20),
                        below(8) == 0 ? below(2) : last.space};
      if (below(3) == 0) step.operation = below(4);
      const int bytes = kOperationBytes.at(step.operation);
      const bool repeats =
          !last.offsets.empty() && below(2) == 0 && kOperationBytes.at(last.operation) % bytes == 0;
      step.offsets = repeats ? last.offsets : random_offsets(bytes);
      if (!is_modelled && below(40) == 0)
        step.offsets.at(below(threads)) = std::array{-16, 16384, 4098, 1 << 30}.at(below(4));
      steps.push_back(step);
      if (step.operation != 0 && below(3) == 0) steps.push_back({0, 0, step.offsets});
      last = step;
    }
    steps.resize(std::min<std::size_t>(steps.size(), 11));
  }

  [[nodiscard]] std::vector<int> table(bool fills_data) const {
    std::vector<int> words(fills_data ? VirtualModule::kOutputs : 4096);
    words[0] = static_cast<int>(steps.size());
    for (std::size_t k = 0; k < steps.size(); ++k) {
      words[1 + k] = steps[k].operation + (32 * steps[k].space);
      std::ranges::copy(steps[k].offsets, &words[32 + (k * kTableThreads)]);
    }
    return words;
  }

  int blocks;
  int threads;
  std::vector<TableStep> steps;

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }

  // Some of them cross the page at offset 4096.
  std::vector<int> random_offsets(int bytes) {
    const int first = (below(2) * 3968) + (below(2) * below(9) * bytes);
    const int pattern = below(12);
    const int step = 2 << below(5);
    const int taking_part = below(8);
    const int limit = below(threads);
    const int block_distance = below(4) == 0 ? 0 : 6144;
    std::vector<int> offsets;
    for (int thread = 0; thread < blocks * threads; ++thread) {
      const int t = thread % threads;
      const std::array indices = {0,
                                  t / step,
                                  t % step,
                                  t ^ 1,
                                  t * step % 257,
                                  threads - t,
                                  below(300),
                                  (t / 8 * 12) + (t % 8)};
      const std::array rests = {t > limit, t != limit, t % 2 == 0, below(4) == 0};
      const int index = pattern < 8 ? indices.at(pattern) : t;
      offsets.push_back(taking_part < 4 && rests.at(taking_part)
                            ? -1
                            : first + (index * bytes) + (thread / threads * block_distance));
    }
    return offsets;
  }

  std::mt19937 random_;
};

struct ModelledBugs {
  bool has_race = false;
  bool reads_uninitialised = false;
};

// Keeps every access to every word, and compares all pairs.
ModelledBugs bugs_in(const RandomProgram& program, bool is_global_filled) {
  struct Use {
    int thread;
    int barriers;
    bool is_store;
  };
  std::map<std::pair<int, int>, std::vector<Use>> uses;  // by owner of the memory, and word
  ModelledBugs bugs;
  int barriers = 0;
  const auto add = [&](const TableStep& step, int thread) {
    const int block = thread / program.threads;
    bool is_written = step.is_store() || (step.space == 0 && is_global_filled);
    for (int k = 0; k < kOperationBytes.at(step.operation) / 4; ++k) {
      std::vector<Use>& word = uses[{step.space == 0 ? -1 : block, (step.offsets[thread] / 4) + k}];
      is_written |= std::ranges::any_of(word, &Use::is_store);
      bugs.has_race |= std::ranges::any_of(word, [&](const Use& use) {
        return use.thread != thread && (use.is_store || step.is_store()) &&
               (use.barriers == barriers || use.thread / program.threads != block);
      });
      word.push_back({thread, barriers, step.is_store()});
    }
    bugs.reads_uninitialised |= !is_written;
  };
  for (const TableStep& step : program.steps) {
    barriers += step.operation == 0 ? 1 : 0;
    for (int thread = 0; thread < std::ssize(step.offsets) && !bugs.has_race; ++thread) {
      if (step.operation != 0 && step.offsets[thread] != -1) add(step, thread);
    }
  }
  return bugs;
}

bool has_finding(const vgpu::LaunchResult& result, vgpu::FindingKind kind) {
  return std::ranges::count(result.findings, kind, &vgpu::Finding::kind) > 0;
}

std::vector<std::string> messages_of(const vgpu::LaunchResult& result) {
  std::vector<std::string> messages;
  messages.reserve(result.findings.size());
  for (const vgpu::Finding& finding : result.findings)
    messages.push_back(std::to_string(finding.place.line) + ": " + finding.message);
  return messages;
}

TEST(VirtualGpu, WholeWarpAccessesGiveTheValuesCountersAndFindingsOfThePlainOnes) {
  VirtualModule module(kFollower);
  std::map<vgpu::FindingKind, int> found;
  int clean = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    SCOPED_TRACE(seed);
    const RandomProgram program(seed, false);
    module.start = program.table(seed % 3 != 0);
    vgpu::RunOptions options = {.checks = seed % 5 != 0, .seed = seed % 7};
    module.takes_shortcuts = false;
    const vgpu::LaunchResult plain = module.run("follow", program.blocks, program.threads, options);
    const std::vector<int> plain_values = module.out;
    module.takes_shortcuts = true;
    // Without the checks, a race is not noticed, so its result depends on the host's threads.
    options.host_threads = options.checks && seed % 4 == 0 ? 2 : 1;
    const vgpu::LaunchResult fast = module.run("follow", program.blocks, program.threads, options);

    ASSERT_NE(plain.ending, vgpu::Ending::kUnsupported);
    ASSERT_EQ(messages_of(fast), messages_of(plain));
    ASSERT_EQ(fast.ending, plain.ending);
    ASSERT_TRUE(fast.lines == plain.lines);
    ASSERT_TRUE(module.out == plain_values);
    clean += options.checks && plain.findings.empty() ? 1 : 0;
    for (const vgpu::Finding& finding : plain.findings) ++found[finding.kind];
  }
  EXPECT_GT(clean, 200);
  using enum vgpu::FindingKind;
  for (const vgpu::FindingKind kind : {kRace, kUninitialised, kOutOfBounds, kMisaligned})
    EXPECT_GT(found[kind], 10);
}

TEST(VirtualGpu, FindsARaceExactlyIfSomePairOfAccessesRaces) {
  VirtualModule module(kFollower);
  constexpr int kPrograms = 1000;
  int racing = 0;
  for (unsigned seed = 0; seed < kPrograms; ++seed) {
    SCOPED_TRACE(seed);
    const RandomProgram program(seed, true);
    module.start = program.table(seed % 2 == 0);
    const ModelledBugs bugs = bugs_in(program, seed % 2 == 0);
    const vgpu::LaunchResult result =
        module.run("follow", program.blocks, program.threads, {.seed = seed % 3});
    ASSERT_EQ(result.ending, vgpu::Ending::kFinished);
    ASSERT_EQ(has_finding(result, vgpu::FindingKind::kRace), bugs.has_race);
    racing += bugs.has_race ? 1 : 0;
    if (bugs.has_race) continue;
    ASSERT_EQ(has_finding(result, vgpu::FindingKind::kUninitialised), bugs.reads_uninitialised);
  }
  EXPECT_GT(racing, kPrograms / 5);
  EXPECT_LT(racing, kPrograms * 4 / 5);
}

}  // namespace
}  // namespace spillway::test
