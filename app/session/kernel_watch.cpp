#include "app/session/kernel_watch.hpp"

#include <set>

#include <fmt/ranges.h>

namespace spillway::app {

KernelWatch::KernelWatch(std::filesystem::path folder, bool skip_present)
    : folder_(std::move(folder)) {
  std::error_code error;
  if (!std::filesystem::exists(folder_, error) || std::filesystem::is_empty(folder_, error)) {
    write_kernel_files(built_in_kernel_files(), folder_);
  }
  last_seen_ = fingerprint();
  if (skip_present || !read_kernel_files(folder_)) last_read_ = last_seen_;
}

// Looking at times works on network drives and in containers, where inotify does not.
std::string KernelWatch::fingerprint() const {
  std::set<std::string> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, error)) {
    if (!is_kernel_file(entry.path())) continue;
    files.insert(fmt::format("{} {} {}", entry.path().string(), entry.file_size(error),
                             entry.last_write_time(error).time_since_epoch().count()));
  }
  return fmt::format("{}", files);
}

void KernelWatch::update(Session& session) {
  const bool is_first_look = saves_ == 0 && last_read_.empty();
  if (since_look_.ms() < 100 && !is_first_look) return;
  since_look_ = {};

  // An editor may save in several writes, so the folder must look the same twice.
  const std::string seen = fingerprint();
  if (std::exchange(last_seen_, seen) != seen || seen == last_read_) return;
  last_read_ = seen;
  ++saves_;
  session.attempt([&] {
    Settings settings = session.settings();
    settings.kernels = read_kernel_files(folder_);
    session.change(settings);
  });
}

}  // namespace spillway::app
