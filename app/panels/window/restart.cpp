#include "app/panels/window/restart.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "app/panels/view_words.hpp"
#include "app/session/children.hpp"
#include "base/assert.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "sim/io/checkpoint.hpp"

namespace spillway::app {

namespace {

std::vector<std::string> prepare_restart(const WindowOptions& options, const Desk& desk,
                                         bool as_json) {
  const Session& session = desk.session;
  SPILLWAY_ASSERT(session.loss().has_value());
  Failure loss = session.loss().value_or(Failure{});
  const std::filesystem::path snapshot = new_temporary_folder() / "snapshot.checkpoint";
  write_checkpoint(snapshot, make_model(session.scene()), session.snapshot());

  // The new window runs the built-in kernels. If those have caused two faults, another restart will
  // not help.
  Settings settings = session.plan().asked;
  if (options.lost_context && !settings.kernels) {
    loss.message += fmt::format(" It happened again after a restart. The water is saved in '{}'.",
                                snapshot.string());
    throw Error(loss);
  }
  settings.kernels = nullptr;

  std::vector<std::string> words = scene_words(session.scene());
  words.insert(words.begin(), "spillway");
  std::ranges::copy(flag_words(settings), std::back_inserter(words));
  const auto add = [&](const char* flag, const auto& value) {
    words.insert(words.end(), {flag, fmt::to_string(value)});
  };
  add("--backend", "gpu");
  add("--resume", snapshot.string());
  add("--lost-context", loss.cuda_error.empty() ? "an error" : loss.cuda_error);
  if (options.graphics.size) add("--size", *options.graphics.size);
  add("--time-limit", session.trial_seconds);
  if (desk.watch) add("--kernels", desk.watch->folder().string());
  if (options.scale) add("--scale", *options.scale);
  if (options.frames) add("--frames", std::max<std::int64_t>(*options.frames - desk.frames, 1));
  if (options.screenshot) add("--screenshot", *options.screenshot);
  if (options.status_file) add("--status", *options.status_file);
  if (!desk.allow_interop) words.emplace_back("--no-interop");
  if (options.graphics.software_gl || desk.fault_stops_drawing) words.emplace_back("--software-gl");
  if (desk.lab_is_open) words.emplace_back("--lab");
  std::ranges::copy(view_words(desk.look, desk.camera, session.tuning, session.model()),
                    std::back_inserter(words));
  if (as_json) words.emplace_back("--json");
  return words;
}

}  // namespace

void restart(const WindowOptions& options, const Desk& desk, bool as_json) {
  std::vector<std::string> command = prepare_restart(options, desk, as_json);
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t k = 0; k < command.size(); ++k) arguments[k] = command[k].data();
  (void)std::fflush(nullptr);
  // The driver keeps the old context, and its memory, for as long as its files are open.
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int file = leading_int(entry.path().filename().string());
    if (file > STDERR_FILENO) fcntl(file, F_SETFD, FD_CLOEXEC);
  }
  execv(kThisProgram, arguments.data());
  throw Error(
      {Cause::kGpuRefused,
       fmt::format(
           "The GPU's context was lost, and the program could not restart: {}. To go on: {}",
           std::generic_category().message(errno), shell_line(command))});
}

}  // namespace spillway::app
