#include "base/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <thread>
#include <utility>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/timings.hpp"

namespace spillway {
namespace {

pid_t start(std::vector<std::string> words, const std::filesystem::path& output,
            const std::filesystem::path& errors, int input = -1) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t k = 0; k < words.size(); ++k) arguments[k] = words[k].data();

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  if (input >= 0) {
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t id = 0;
  const int error = posix_spawn(&id, arguments[0], &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw bad_input("Cannot start '{}': {}.", words[0], std::generic_category().message(error));
  }
  return id;
}

// Nothing while the program is still running.
std::optional<int> exit_code_of(pid_t id, const std::string& name, int options) {
  int status = 0;
  pid_t ended = waitpid(id, &status, options);
  while (ended < 0 && errno == EINTR) ended = waitpid(id, &status, options);
  if (ended < 0) {
    throw bad_input("Cannot learn how '{}' ended: {}.", name,
                    std::generic_category().message(errno));
  }
  if (ended == 0) return std::nullopt;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// The process and all that descend from it, parents first.
std::vector<pid_t> family_of(pid_t id) {
  std::vector<pid_t> family = {id};
  for (std::size_t k = 0; k < family.size(); ++k) {
    std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", family[k]));
    for (pid_t child = 0; children >> child;) family.push_back(child);
  }
  return family;
}

Limit limit_passed(const Limits& limits, pid_t id, const TemporaryFolder& folder, double seconds) {
  if (seconds > limits.seconds) return Limit::kTime;
  if (file_size(folder / "output") + file_size(folder / "errors") > limits.printed_bytes)
    return Limit::kOutput;
  if (limits.memory_bytes == Limits{}.memory_bytes) return Limit::kNone;
  const auto is_too_large = [&](pid_t member) {
    return resident_bytes_of(member) > limits.memory_bytes;
  };
  return std::ranges::any_of(family_of(id), is_too_large) ? Limit::kMemory : Limit::kNone;
}

std::string first_bytes(const std::filesystem::path& file, std::size_t most) {
  if (file_size(file) > most) resize_file(file, most);
  return read_bytes(file, most);
}

}  // namespace

std::size_t resident_bytes_of(int id) {
  std::size_t pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", id)) >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

std::string Limits::excess(Limit limit) const {
  if (limit == Limit::kTime) return fmt::format("it was still running after {:g} s", seconds);
  if (limit == Limit::kOutput)
    return fmt::format("it printed more than {} MiB", printed_bytes >> 20);
  if (limit == Limit::kMemory)
    return fmt::format("it took more than {} MiB of memory", memory_bytes >> 20);
  return "it was no longer wanted";
}

Finished run_program(const std::vector<std::string>& words, const Limits& limits,
                     const std::stop_token& stop) {
  const TemporaryFolder folder;
  write_file(folder / "output", "");
  write_file(folder / "errors", "");
  const pid_t id = start(words, folder / "output", folder / "errors");

  Finished finished;
  for (const Stopwatch stopwatch;;) {
    if (const std::optional<int> code = exit_code_of(id, words[0], WNOHANG)) {
      finished.exit_code = *code;
      break;
    }
    if (!finished.killed) {
      finished.exceeded = limit_passed(limits, id, folder, stopwatch.seconds());
      finished.killed = finished.exceeded != Limit::kNone || stop.stop_requested();
      if (finished.killed)
        std::ranges::for_each(family_of(id), [](pid_t member) { kill(member, SIGKILL); });
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
  finished.output = first_bytes(folder / "output", limits.printed_bytes);
  finished.errors = first_bytes(folder / "errors", limits.printed_bytes);
  return finished;
}

// A pair of sockets serves as the pipe, because writing to one whose reader has gone need not raise
// a signal.
FedProgram::FedProgram(const std::vector<std::string>& words) : name_(words.at(0)) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw bad_input("Cannot start '{}': {}.", name_, std::generic_category().message(errno));
  try {
    id_ = start(words, folder_ / "output", folder_ / "errors", ends[0]);
  } catch (const Error&) {
    for (const int end : ends) close(end);
    throw;
  }
  close(ends[0]);
  input_ = ends[1];
}

FedProgram::~FedProgram() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  close(input_);
  waitpid(id_, nullptr, 0);
}

void FedProgram::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      finish();
      throw bad_input("'{}' stopped reading.", name_);
    }
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

void FedProgram::finish() {
  if (id_ == 0) return;
  close(input_);
  if (exit_code_of(std::exchange(id_, 0), name_, 0) != 0)
    throw bad_input("'{}' failed: {}", name_, trimmed(read_bytes(folder_ / "errors", 1 << 30)));
}

std::optional<std::filesystem::path> find_program(const std::string& name,
                                                  std::vector<std::filesystem::path> folders) {
  const char* path = std::getenv("PATH");
  for (const std::string_view folder : split(path != nullptr ? path : "", ':')) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  for (const std::filesystem::path& folder : folders) {
    if (access((folder / name).c_str(), X_OK) == 0) return folder / name;
  }
  return std::nullopt;
}

}  // namespace spillway
