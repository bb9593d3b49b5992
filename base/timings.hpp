// Measured time, by kernel or by phase.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace spillway {

struct Timings {
  struct Entry {
    std::string name;
    std::int64_t calls = 0;
    double total_ms = 0;
  };
  std::vector<Entry> entries;  // in order of first call

  void add(std::string_view name, double ms) {
    auto entry = std::ranges::find(entries, name, &Entry::name);
    if (entry == entries.end()) entry = entries.insert(entry, {std::string(name)});
    entry->calls += 1;
    entry->total_ms += ms;
  }
};

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }
  [[nodiscard]] double ms() const { return 1000 * seconds(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Runs one phase of a host solver, and records it if there is somewhere to.
template <class Work>
void timed(Timings* timings, std::string_view name, Work work) {
  const Stopwatch stopwatch;
  work();
  if (timings != nullptr) timings->add(name, stopwatch.ms());
}

}  // namespace spillway
