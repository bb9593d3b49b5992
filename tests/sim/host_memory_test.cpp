#include "sim/host_memory.hpp"

#include <fstream>
#include <map>

#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

// On a machine with 1,024,000 bytes free, and these files.
double available_with(std::map<std::string, std::string> files) {
  const Scratch root;
  files["proc/meminfo"] = "MemTotal: 2000 kB\nMemAvailable: 1000 kB\n";
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
    std::ofstream(root.path(name)) << text;
  }
  return available_host_bytes_under(root.path());
}

TEST(HostMemory, IsTheMachinesWhereNoGroupHasALimit) {
  EXPECT_EQ(available_with({}), 1'024'000);
  EXPECT_EQ(available_with({{"proc/self/cgroup", "0::/mine\n"},
                            {"sys/fs/cgroup/mine/memory.max", "max\n"},
                            {"sys/fs/cgroup/another/memory.max", "10\n"}}),
            1'024'000);
}

TEST(HostMemory, IsWhatTheTightestGroupAboveTheProcessLeaves) {
  EXPECT_EQ(available_with({{"proc/self/cgroup", "0::/slurm/job_7/step_0/task_0\n"},
                            {"sys/fs/cgroup/slurm/job_7/step_0/task_0/memory.max", "max\n"},
                            {"sys/fs/cgroup/slurm/job_7/step_0/memory.max", "9000\n"},
                            {"sys/fs/cgroup/slurm/job_7/memory.max", "8000\n"},
                            {"sys/fs/cgroup/slurm/job_7/memory.stat", "anon 500\nfile 7000\n"}}),
            7500);
  EXPECT_EQ(
      available_with({{"proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7\n0::/\n"},
                      {"sys/fs/cgroup/memory/other/memory.limit_in_bytes", "10\n"},
                      {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                      {"sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "6000\n"},
                      {"sys/fs/cgroup/memory/slurm/job_7/memory.stat", "rss 1\ntotal_rss 1000\n"}}),
      5000);
}

// A container sees its own group as the root, whatever path the kernel gives it.
TEST(HostMemory, IsAContainersLimit) {
  for (const char* group : {"0::/\n", "0::/docker/1f2e\n"}) {
    EXPECT_EQ(available_with({{"proc/self/cgroup", group}, {"sys/fs/cgroup/memory.max", "4000\n"}}),
              4000);
  }
}

}  // namespace
}  // namespace spillway::test
