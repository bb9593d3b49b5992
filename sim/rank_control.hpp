// What a solver on several ranks does in place of state() and load(), which would need all the
// water in one process. Solver::rank_control() returns it. Every rank must call the same functions
// in the same order, and all of them may throw Error.
#pragma once

#include <array>
#include <filesystem>

#include "base/check.hpp"
#include "sim/solver.hpp"

namespace spillway {
struct Checkpoint;
struct Schedule;
struct Totals;
struct TotalsAndHash;
}  // namespace spillway

namespace spillway::ranks {

struct RankLoad {
  std::array<char, 64> host{};
  int card = -1;  // its number on that host
  int threads = 0;
  double slab_start = 0;  // along the axis, in the scene's coordinates
  double slab_end = 0;
  std::int64_t particles = 0;
  std::int64_t ghosts = 0;
  std::int64_t walls = 0;
  double halo_bytes_per_step = 0;  // these two are what it has sent
  std::int64_t migrants = 0;
  std::int64_t resizes = 0;
  double waiting_seconds = 0;  // for other ranks, during the steps
  std::size_t device_bytes = 0;
  std::size_t peak_host_bytes = 0;
};

struct Loads {
  int axis = 0;
  std::string_view transport;  // where the messages are: "host", "pinned" or "cuda-aware"
  double imbalance = 0;        // the most particles of any rank over their mean, minus one
  double worst_imbalance = 0;  // in any step
  std::int64_t rebalances = 0;
  std::int64_t halos = 0;
  std::vector<RankLoad> ranks;
};

class RankControl : public Solver {
 public:
  using Solver::Solver;

  [[nodiscard]] RankControl* rank_control() final { return this; }
  [[nodiscard]] const RankControl* rank_control() const final { return this; }

  // This process alone can call these two. The second is the solver of its own slab.
  [[nodiscard]] virtual bool is_first() const = 0;
  [[nodiscard]] virtual Solver& own_solver() const = 0;

  // Whether it is true on any rank.
  [[nodiscard]] virtual bool any(bool own) = 0;
  // Only the first rank does the work, but all get its Error.
  virtual void on_first(const std::function<void()>& work) = 0;
  [[nodiscard]] virtual Loads loads() const = 0;

  [[nodiscard]] virtual Totals totals() = 0;
  [[nodiscard]] virtual Totals initial_totals() = 0;
  [[nodiscard]] virtual TotalsAndHash totals_and_hash() = 0;
  [[nodiscard]] virtual std::vector<double> read_probes() = 0;
  // Takes one step, and judges it against the reference.
  [[nodiscard]] virtual std::vector<Check> check_next_step() = 0;

  // These two write a draft of the file, to the path that the first rank gives. The file appears
  // when that rank calls the result, which it may do in any thread.
  [[nodiscard]] virtual std::function<void()> draft_frame(const std::filesystem::path& path) = 0;
  [[nodiscard]] virtual std::function<void()> draft_checkpoint(const std::filesystem::path& path,
                                                               const Schedule& schedule) = 0;
  // Loads the checkpoint, and returns it without its state.
  [[nodiscard]] virtual Checkpoint resume_from(const std::filesystem::path& path) = 0;
};

// The same as its members, for any solver.
inline bool on_any_rank(Solver& solver, bool own) {
  return solver.rank_control() != nullptr ? solver.rank_control()->any(own) : own;
}

template <class AnySolver>
AnySolver& own_solver_of(AnySolver& solver) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): AnySolver& cannot bind a temporary
  return solver.rank_control() != nullptr ? solver.rank_control()->own_solver() : solver;
}

inline void on_first_rank(Solver& solver, const std::function<void()>& work) {
  if (solver.rank_control() != nullptr) {
    solver.rank_control()->on_first(work);
  } else {
    work();
  }
}

}  // namespace spillway::ranks
