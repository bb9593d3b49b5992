#include "device/virtual/cudart/work_queue.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

namespace spillway::vgpu {
namespace {

// Whether work in the stream `later` waits for earlier work in the stream `earlier`.
bool follows(const Stream* later, const Stream* earlier) {
  if (later == earlier) return true;
  return (later == nullptr && earlier->is_blocking) || (earlier == nullptr && later->is_blocking);
}

void run_once(Work& work) {
  if (work.run) std::exchange(work.run, {})(work.number);
}

}  // namespace

std::uint32_t WorkQueue::add(Work work) {
  work.number = ++count_;
  queued_.push_back(std::move(work));
  return count_;
}

std::vector<Work> WorkQueue::wait_for(const std::function<bool(const Work&)>& is_wanted) {
  // From the last work back to the first, each needed piece adds what it depends on.
  std::set<std::uint32_t> needed;
  std::set<const Stream*> streams;
  for (const Work& work : queued_ | std::views::reverse) {
    const auto is_followed_by = [&](const Stream* later) { return follows(later, work.stream); };
    if (!is_wanted(work) && !needed.contains(work.number) &&
        std::ranges::none_of(streams, is_followed_by))
      continue;
    needed.insert({work.number, work.waits_for});
    streams.insert(work.stream);
  }
  std::vector<Work> done;
  for (Work& work : queued_) {
    if (!needed.contains(work.number)) continue;
    run_once(work);
    done.push_back(work);
  }
  std::erase_if(queued_, [&](const Work& work) { return needed.contains(work.number); });
  return done;
}

std::vector<Work> WorkQueue::wait_for_all() {
  return wait_for([](const Work&) { return true; });
}

std::vector<Work> WorkQueue::wait_for_stream(const Stream* stream) {
  return wait_for([&](const Work& work) { return follows(stream, work.stream); });
}

std::vector<Work> WorkQueue::wait_for_work(std::uint32_t number) {
  return wait_for([&](const Work& work) { return work.number == number; });
}

void WorkQueue::run_early() { std::ranges::for_each(queued_, run_once); }

const Work* WorkQueue::find(std::uint32_t number) const {
  const auto found = std::ranges::lower_bound(queued_, number, {}, &Work::number);
  return found != queued_.end() && found->number == number ? &*found : nullptr;
}

}  // namespace spillway::vgpu
