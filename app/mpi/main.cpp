// The entry point of `spillway-mpi`, which mpirun or srun starts once for each rank.
#include <csignal>
#include <cstdio>

#include "app/cli/command_line.hpp"
#include "device/runtime/device.hpp"
#include "sim/ranks/rank_solver.hpp"
#include "sim/threads.hpp"

int main(int argc, char** argv) try {
  using namespace spillway;
  (void)std::signal(SIGXFSZ, SIG_IGN);  // a file that grows too large is an error like a full disk
  // mpirun passes SIGUSR1 on. After SIGTERM, it kills the ranks before they can save a checkpoint.
  (void)std::signal(SIGUSR1, [](int) { (void)std::raise(SIGTERM); });
  ranks::Communicator ranks;
  cpu::prefer_threads(ranks.own_cores());
  gpu::choose_card(ranks.local_rank());
  const app::Job job{
      ranks.size(), ranks.rank() == 0,
      [&](const Model& model, Backend backend, const Settings& settings, std::optional<int> axis) {
        return ranks::make_rank_solver(ranks, model, backend, settings, axis);
      },
      [&](const Status& own) { return ranks.conclude(own); }};
  const int exit_code = app::run_command_line(argc, argv, &job);
  ranks.end(exit_code);
  return exit_code;
} catch (const std::exception& error) {  // the report itself could not be written
  std::perror(error.what());
  return static_cast<int>(spillway::cause_of(error));
}
