// One value that is computed on a thread of its own, such as a listing or a child process's answer.
// Work that uses the solver goes to the Worker instead.
#pragma once

#include <functional>
#include <future>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "base/failure.hpp"

namespace spillway::app {

template <class Value>
class Background {
 public:
  Background() = default;
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() { stop_.request_stop(); }

  // The work may throw Error. Earlier work is told to stop, and this does not wait for it.
  void start(std::function<Value(std::stop_token)> work) {
    clear();
    future_ = std::async(std::launch::async, std::move(work), stop_.get_token());
  }

  void clear() {
    std::exchange(stop_, {}).request_stop();
    std::erase_if(abandoned_, is_done);
    if (future_.valid()) abandoned_.push_back(std::move(future_));
    value_.reset();
    failure_.reset();
  }

  // Also collects the result, if the work has finished.
  bool running() {
    if (!future_.valid() || !is_done(future_)) return future_.valid();
    try {
      value_ = future_.get();
    } catch (const Error& error) {
      failure_ = error.failure();
    }
    return false;
  }

  [[nodiscard]] const std::optional<Value>& value() const { return value_; }
  [[nodiscard]] const Status& failure() const { return failure_; }

 private:
  static bool is_done(const std::future<Value>& future) {
    return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  std::stop_source stop_;
  std::future<Value> future_;
  std::vector<std::future<Value>> abandoned_;
  std::optional<Value> value_;
  Status failure_;
};

}  // namespace spillway::app
