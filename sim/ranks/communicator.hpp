// The processes of one run, and the messages between them. Each process is called a rank. Only
// mpi/communicator.cpp, which implements this class, calls MPI.
//
// A function that is marked "collective" must be called by all ranks, in the same order. Rank 0
// alone reports failures. So while it waits, it throws Error if another rank has failed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "base/failure.hpp"

namespace spillway::ranks {

// How many items go to each rank, and how many come from each.
struct Route {
  std::vector<std::int64_t> sent;
  std::vector<std::int64_t> received;

  [[nodiscard]] std::int64_t total_sent() const { return std::reduce(sent.begin(), sent.end()); }
  [[nodiscard]] std::int64_t total_received() const {
    return std::reduce(received.begin(), received.end());
  }
};

class Communicator {
 public:
  // Starts MPI. A process has only one.
  Communicator();
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator() = default;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  // Among the ranks on this machine.
  [[nodiscard]] int local_rank() const { return local_rank_; }
  [[nodiscard]] int local_size() const { return local_size_; }
  // The cores that this rank may use, divided by the ranks that may use them. At least 1.
  [[nodiscard]] int own_cores() const { return own_cores_; }
  [[nodiscard]] static std::string host_name();
  // Whether a message may be in a GPU's memory.
  [[nodiscard]] static bool is_cuda_aware();
  [[nodiscard]] double seconds_waited() const { return seconds_waited_; }

  // ---- All of these are collective.

  // Each rank's value, in the order of the ranks.
  template <class T>
  [[nodiscard]] std::vector<T> gather(const T& own) {
    std::vector<T> all(size_);
    gather_bytes(&own, sizeof own, all.data());
    return all;
  }
  // Replaces each value by its sum over the ranks.
  void sum(std::span<int> values);
  void sum(std::span<std::int64_t> values);
  void sum(std::span<float> values);
  void sum(std::span<double> values);
  [[nodiscard]] bool any(bool own);
  // The text of one rank.
  [[nodiscard]] std::string broadcast(std::string text, int from);

  // Tells each rank how much it will receive.
  [[nodiscard]] Route route(std::vector<std::int64_t> sent);
  // The items in both buffers are in the order of the ranks. `meanwhile` runs while they travel.
  void exchange(const Route& route, std::size_t item_bytes, const void* outgoing, void* incoming,
                const std::function<void()>& meanwhile = {});
  template <class T>
  [[nodiscard]] std::vector<T> exchange(const Route& route, const std::vector<T>& outgoing) {
    std::vector<T> incoming(route.total_received());
    exchange(route, sizeof(T), outgoing.data(), incoming.data());
    return incoming;
  }

  // If `work` throws on any rank, this throws the lowest such rank's Error on all. `work` must not
  // call a collective function.
  void agree(const std::function<void()>& work);

  // ---- The end of a run. Every rank calls these two, whatever has happened.

  // On rank 0, the failure to report: its own, or else another rank's. Empty on the other ranks.
  [[nodiscard]] Status conclude(const Status& own);
  // Ends MPI, or the whole job if some ranks still wait for a message.
  void end(int exit_code) const;

 private:
  struct Requests;

  void gather_bytes(const void* own, std::size_t bytes, void* all);
  template <class T>
  void sum_of(std::span<T> values);
  void wait(Requests& requests);
  void take_notices();

  int rank_ = 0;
  int size_ = 1;
  int local_rank_ = 0;
  int local_size_ = 1;
  int own_cores_ = 1;
  double seconds_waited_ = 0;

  // These three only on rank 0.
  int ended_ranks_ = 0;
  Status others_failure_;
  bool has_given_up_a_wait_ = false;
};

}  // namespace spillway::ranks
