// Watches the folder of --kernels, and hands each saved state of it to the session.
#pragma once

#include "app/session/session.hpp"

namespace spillway::app {

class KernelWatch {
 public:
  // A folder that is new or empty is filled with the built-in kernels. Unless `skip_present`, what
  // it holds now counts as the first edit. Throws Error.
  KernelWatch(std::filesystem::path folder, bool skip_present);

  // Once a frame.
  void update(Session& session);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] int saves() const { return saves_; }

 private:
  [[nodiscard]] std::string fingerprint() const;

  std::filesystem::path folder_;
  Stopwatch since_look_;
  std::string last_seen_;
  std::string last_read_;
  int saves_ = 0;
};

}  // namespace spillway::app
