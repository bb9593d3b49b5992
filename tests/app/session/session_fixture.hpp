// A real Session with its worker thread and the real compilers, on the CPU and with no window.
#pragma once

#include <chrono>
#include <thread>

#include "app/session/session.hpp"
#include "device/compile/kernel_files.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {

// Compiling takes most of these tests' time. Other block sizes use the same compiled kernels.
inline Settings all_pairs(int block_size = 64) {
  Settings settings;
  settings.neighbors = Neighbors::kAllPairs;
  settings.memory = Memory::kGlobal;
  settings.block_size = block_size;
  return settings;
}

inline Settings with_edit(Settings settings, const std::string& file, const std::string& from,
                          const std::string& to) {
  KernelFiles files = built_in_kernel_files();
  std::string& text = files.text.at(file);
  text.replace(text.find(from), from.size(), to);
  settings.kernels = std::make_shared<const KernelFiles>(std::move(files));
  return settings;
}

class Session : public testing::Test {
 protected:
  explicit Session(Backend backend = Backend::kCpu)
      : session(scene_of("dam-break-400"), backend, all_pairs(), gpu::card_named("sm_90")) {
    session.trial_seconds = 300;  // a busy machine must not change a verdict
  }

  // Runs frames, as the window does, until all that was asked for is done and `frame` returns true.
  void finish_work(const std::function<bool()>& frame = [] { return true; }) {
    constexpr std::chrono::milliseconds kFrame(1);
    session.update();
    while (!frame() || session.compiling() || session.opening() || !session.idle()) {
      session.work_for(kFrame);
      if (session.idle()) std::this_thread::sleep_for(kFrame);
      session.update();
    }
  }

  void ask_for_steps(int count) {
    for (int k = 0; k < count; ++k) session.step_once();
  }

  State water() {
    finish_work();
    return session.free_solver()->state();
  }

  [[nodiscard]] std::string notice() const { return session.notice().value_or(Failure{}).message; }

  app::Session session;
};

}  // namespace spillway::test
