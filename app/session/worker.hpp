// The thread that does the window's slow work, one job at a time, so that no step, allocation or
// scene can delay a frame.
//
// Jobs start and finish only inside work_for(). So while running() is false, the window's thread
// may use any data that the jobs use, and it needs no locks.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

namespace spillway::app {

// Tells whether a job is still to finish.
class Ticket {
 public:
  Ticket() = default;
  explicit Ticket(std::weak_ptr<void> job) : job_(std::move(job)) {}
  [[nodiscard]] bool pending() const { return !job_.expired(); }

 private:
  std::weak_ptr<void> job_;
};

class Worker {
 public:
  // A job runs on the worker, and returns what the window's thread is to do with its result.
  using Finish = std::function<void()>;
  using Job = std::function<Finish()>;

  Ticket post(Job job);
  // Returns early if there is nothing left to do. A job that is not done by then goes on.
  void work_for(std::chrono::milliseconds timeout);

  [[nodiscard]] bool running() const { return result_.valid(); }
  [[nodiscard]] bool idle() const { return jobs_.empty(); }

 private:
  void serve(const std::stop_token& stop);

  std::deque<std::shared_ptr<Job>> jobs_;  // the first may be running
  std::future<Finish> result_;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::packaged_task<Finish()> handed_over_;
  std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

}  // namespace spillway::app
