#include "app/session/worker.hpp"

#include "base/assert.hpp"

namespace spillway::app {

Ticket Worker::post(Job job) {
  return Ticket(jobs_.emplace_back(std::make_shared<Job>(std::move(job))));
}

void Worker::work_for(std::chrono::milliseconds timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!idle()) {
    if (!running()) {
      const std::scoped_lock lock(mutex_);
      SPILLWAY_ASSERT(!handed_over_.valid());
      handed_over_ = std::packaged_task<Finish()>(std::move(*jobs_.front()));
      result_ = handed_over_.get_future();
      wake_.notify_one();
    }
    if (result_.wait_until(deadline) != std::future_status::ready) return;
    jobs_.pop_front();
    if (const Finish finish = result_.get()) finish();
  }
}

void Worker::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [this] { return handed_over_.valid(); })) {
    std::packaged_task<Finish()> task = std::move(handed_over_);
    lock.unlock();
    task();
    task = {};
    lock.lock();
  }
}

}  // namespace spillway::app
