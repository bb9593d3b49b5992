// Every call to MPI. Between the start and the end, they are non-blocking, so that rank 0 can
// notice a failure while it waits. A rank that ends, for any reason, sends a notice to rank 0.
#include "sim/ranks/communicator.hpp"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <thread>

#include "base/text.hpp"
#include "base/timings.hpp"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace spillway::ranks {
namespace {

enum Tag : std::uint8_t { kData, kNotice, kRelease };

constexpr std::size_t kLargestMessage = 1 << 30;  // MPI counts the bytes in an int

// With bad input, rank 0 is about to fail in the same way. So it first tries to finish its wait.
constexpr double kSecondsBeforeGivingUp = 0.2;
constexpr double kSecondsForNotices = 1;

// There may be more ranks than cores, so a rank that waits lets the others run.
void pause_after(double seconds) {
  if (seconds < 0.05) {
    std::this_thread::yield();
  } else {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

// The cause, and then the texts, each of which ends with a zero byte. Empty for a success.
std::string text_of(const Status& failure) {
  if (!failure) return {};
  std::string text(1, static_cast<char>(failure->cause));
  for (const std::string& part : {failure->message, failure->cuda_error, failure->kernel})
    text += part + '\0';
  for (const Fix& fix : failure->fixes) text += fix.label + '\0' + fix.flag + '\0';
  return text;
}

Failure failure_in(std::string_view text) {
  const std::vector<std::string_view> views = split(text.substr(1), '\0');
  const std::vector<std::string> parts(views.begin(), views.end());
  Failure failure{static_cast<Cause>(text[0]), parts.at(0), parts.at(1), parts.at(2)};
  for (std::size_t k = 3; k + 1 < parts.size(); k += 2)
    failure.fixes.push_back({parts[k], parts[k + 1], {}});
  return failure;
}

Status with_rank(int rank, Status failure) {
  if (failure)
    failure->message.insert(0, fmt::format("Rank {}, on {}: ", rank, Communicator::host_name()));
  return failure;
}

MPI_Datatype type_of(const int* /*values*/) { return MPI_INT; }
MPI_Datatype type_of(const std::int64_t* /*values*/) { return MPI_INT64_T; }
MPI_Datatype type_of(const float* /*values*/) { return MPI_FLOAT; }
MPI_Datatype type_of(const double* /*values*/) { return MPI_DOUBLE; }

}  // namespace

struct Communicator::Requests {
  std::vector<MPI_Request> all;

  MPI_Request* next() { return &all.emplace_back(); }
};

Communicator::Communicator() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);

  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank_);
  MPI_Comm_size(machine, &local_size_);
  cpu_set_t own{};
  (void)sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> all(local_size_);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, machine);
  MPI_Comm_free(&machine);
  const auto sharing = static_cast<int>(std::ranges::count_if(all, [&](cpu_set_t other) {
    CPU_AND(&other, &other, &own);
    return CPU_COUNT(&other) > 0;
  }));
  own_cores_ = std::max(CPU_COUNT(&own) / std::max(sharing, 1), 1);
}

std::string Communicator::host_name() {
  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  return name.data();
}

bool Communicator::is_cuda_aware() {
#ifdef MPIX_CUDA_AWARE_SUPPORT
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

void Communicator::take_notices() {
  for (;;) {
    int has_come = 0;
    MPI_Status status{};
    MPI_Iprobe(MPI_ANY_SOURCE, kNotice, MPI_COMM_WORLD, &has_come, &status);
    if (has_come == 0) return;
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    std::string text(bytes, 0);
    MPI_Recv(text.data(), bytes, MPI_BYTE, status.MPI_SOURCE, kNotice, MPI_COMM_WORLD, &status);
    ++ended_ranks_;
    if (!text.empty() && !others_failure_) others_failure_ = failure_in(text);
  }
}

void Communicator::wait(Requests& requests) {
  for (const Stopwatch waiting;; pause_after(waiting.seconds())) {
    int is_done = 0;
    MPI_Testall(static_cast<int>(requests.all.size()), requests.all.data(), &is_done,
                MPI_STATUSES_IGNORE);
    if (is_done != 0) {
      seconds_waited_ += waiting.seconds();
      return;
    }
    if (rank_ != 0 || waiting.seconds() < kSecondsBeforeGivingUp) continue;
    take_notices();
    if (others_failure_) {
      has_given_up_a_wait_ = true;
      throw Error(*others_failure_);
    }
  }
}

void Communicator::gather_bytes(const void* own, std::size_t bytes, void* all) {
  Requests requests;
  const auto count = static_cast<int>(bytes);
  MPI_Iallgather(own, count, MPI_BYTE, all, count, MPI_BYTE, MPI_COMM_WORLD, requests.next());
  wait(requests);
}

template <class T>
void Communicator::sum_of(std::span<T> values) {
  Requests requests;
  MPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()),
                 type_of(values.data()), MPI_SUM, MPI_COMM_WORLD, requests.next());
  wait(requests);
}

void Communicator::sum(std::span<int> values) { sum_of(values); }
void Communicator::sum(std::span<std::int64_t> values) { sum_of(values); }
void Communicator::sum(std::span<float> values) { sum_of(values); }
void Communicator::sum(std::span<double> values) { sum_of(values); }

bool Communicator::any(bool own) {
  int count = own ? 1 : 0;
  sum({&count, 1});
  return count > 0;
}

std::string Communicator::broadcast(std::string text, int from) {
  text.resize(gather(text.size()).at(from));
  Requests requests;
  MPI_Ibcast(text.data(), static_cast<int>(text.size()), MPI_BYTE, from, MPI_COMM_WORLD,
             requests.next());
  wait(requests);
  return text;
}

Route Communicator::route(std::vector<std::int64_t> sent) {
  Route route{std::move(sent), std::vector<std::int64_t>(size_)};
  Requests requests;
  MPI_Ialltoall(route.sent.data(), 1, MPI_INT64_T, route.received.data(), 1, MPI_INT64_T,
                MPI_COMM_WORLD, requests.next());
  wait(requests);
  return route;
}

void Communicator::exchange(const Route& route, std::size_t item_bytes, const void* outgoing,
                            void* incoming, const std::function<void()>& meanwhile) {
  Requests requests;
  const auto start = [&](auto* buffer, const std::vector<std::int64_t>& counts, auto call) {
    for (int other = 0; other < size_; ++other) {
      for (std::size_t left = counts[other] * item_bytes; left > 0;) {
        const std::size_t bytes = std::min(left, kLargestMessage);
        call(buffer, static_cast<int>(bytes), MPI_BYTE, other, kData, MPI_COMM_WORLD,
             requests.next());
        buffer += bytes;
        left -= bytes;
      }
    }
  };
  start(static_cast<std::byte*>(incoming), route.received, MPI_Irecv);
  start(static_cast<const std::byte*>(outgoing), route.sent, MPI_Isend);
  try {
    if (meanwhile) meanwhile();
  } catch (...) {
    wait(requests);  // MPI still uses the buffers, which are about to be freed
    throw;
  }
  wait(requests);
}

void Communicator::agree(const std::function<void()>& work) {
  Status own;
  try {
    work();
  } catch (const std::exception& error) {
    own = failure_from(error);
  }
  const std::vector<int> failed = gather(own ? 1 : 0);
  const auto first = static_cast<int>(std::ranges::find(failed, 1) - failed.begin());
  if (first == size_) return;
  if (rank_ > 0) own = with_rank(rank_, own);
  const std::string text = broadcast(text_of(own), first);
  throw Error(own && rank_ == first ? *own : failure_in(text));
}

Status Communicator::conclude(const Status& own) {
  if (rank_ != 0) {
    const std::string text = text_of(with_rank(rank_, own));
    MPI_Send(text.data(), static_cast<int>(text.size()), MPI_BYTE, 0, kNotice, MPI_COMM_WORLD);
    return {};
  }
  // After a wait was given up, MPI could write to memory that has been freed.
  for (Stopwatch failed; !has_given_up_a_wait_ && ended_ranks_ < size_ - 1; pause_after(1)) {
    take_notices();
    if (!own && !others_failure_) failed = {};
    if (failed.seconds() > kSecondsForNotices) break;
  }
  return own ? own : others_failure_;
}

void Communicator::end(int exit_code) const {
  if (rank_ != 0) {
    for (int is_released = 0; is_released == 0; pause_after(1))
      MPI_Iprobe(0, kRelease, MPI_COMM_WORLD, &is_released, MPI_STATUS_IGNORE);
    MPI_Recv(nullptr, 0, MPI_BYTE, 0, kRelease, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else if (has_given_up_a_wait_ || ended_ranks_ < size_ - 1) {
    MPI_Abort(MPI_COMM_WORLD, exit_code);
  } else {
    for (int other = 1; other < size_; ++other)
      MPI_Send(nullptr, 0, MPI_BYTE, other, kRelease, MPI_COMM_WORLD);
  }
  MPI_Finalize();
}

}  // namespace spillway::ranks
