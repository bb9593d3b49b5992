// The work that a program has queued on its streams.
//
// Work runs as late as it can: only when the host waits for it, or for something that depends on
// it. A program that forgets to wait therefore fails every time, and not only sometimes.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace spillway::vgpu {

struct Stream {
  bool is_blocking = true;  // it and the default stream wait for each other
};

struct Work {
  const Stream* stream = nullptr;                      // null is the default stream
  std::function<void(std::uint32_t number)> run = {};  // empty once it has run
  std::uint32_t waits_for = 0;                         // the number of work in another stream
  std::vector<std::span<std::byte>> host_memory = {};  // that it may write
  std::string name = {};                               // for messages
  std::uint32_t number = 0;                            // counts from 1
};

class WorkQueue {
 public:
  // Returns its number.
  std::uint32_t add(Work work);

  // Each runs the work that it waits for, and returns it.
  std::vector<Work> wait_for_all();
  std::vector<Work> wait_for_stream(const Stream* stream);
  std::vector<Work> wait_for_work(std::uint32_t number);

  // Runs everything, although the host has not waited for it.
  void run_early();

  [[nodiscard]] const std::deque<Work>& not_waited_for() const { return queued_; }
  // Null if the host has waited for it.
  [[nodiscard]] const Work* find(std::uint32_t number) const;

 private:
  std::vector<Work> wait_for(const std::function<bool(const Work&)>& is_wanted);

  std::deque<Work> queued_;  // by number
  std::uint32_t count_ = 0;
};

}  // namespace spillway::vgpu
