// reproc++ starts, feeds and cleans up each child process. This file adds the limits.
#include "base/process.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <reproc++/reproc.hpp>
#include <thread>
#include <utility>

#include "base/assert.hpp"
#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/timings.hpp"

namespace spillway {
namespace {

// reproc gives a child the default action for every signal. If this program runs under nohup, its
// children must run under nohup too, or they would end when the terminal closes.
std::vector<std::string> with_nohup_inherited(std::vector<std::string> words) {
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN || access(words[0].c_str(), X_OK) != 0) return words;
  if (words[0] == "/proc/self/exe") words[0] = fmt::format("/proc/{}/exe", getpid());
  words.insert(words.begin(), find_program("nohup", {"/usr/bin"}).value_or("nohup"));
  return words;
}

// If the child is still running when the result is destroyed, it is killed.
reproc::process start(const std::vector<std::string>& words, reproc::options options) {
  SPILLWAY_ASSERT(!words.empty());
  options.stop.first = {reproc::stop::kill, std::chrono::seconds(1)};
  reproc::process child;
  if (const std::error_code error = child.start(with_nohup_inherited(words), options))
    throw bad_input("Cannot start '{}': {}.", words[0], error.message());
  return child;
}

// The child prints into two files in `folder`, so it never has to wait for a reader.
reproc::process start(const std::vector<std::string>& words, const TemporaryFolder& folder,
                      enum reproc::redirect::type input) {
  const std::filesystem::path output = folder / "output";
  const std::filesystem::path errors = folder / "errors";
  reproc::options options;
  options.redirect.in.type = input;
  options.redirect.out.path = output.c_str();
  options.redirect.err.path = errors.c_str();
  return start(words, std::move(options));
}

// With WNOHANG in `options`, the result is empty while the child is still running.
//
// reproc's own wait() watches a pipe that the child inherits. It would ignore the time limit if the
// child closed that pipe, and it would also wait for programs that the child left in the
// background.
std::optional<int> exit_code_of(reproc::process& child, const std::string& name, int options) {
  siginfo_t end{};
  while (waitid(P_PID, child.pid().first, &end, WEXITED | WNOWAIT | options) != 0) {
    if (errno == EINTR) continue;
    throw bad_input("Cannot learn how '{}' ended: {}.", name,
                    std::generic_category().message(errno));
  }
  if (end.si_pid == 0) return std::nullopt;
  return end.si_code == CLD_EXITED ? end.si_status : 128 + end.si_status;
}

// Writing to a pipe whose reader has ended raises SIGPIPE, which would end this program. While this
// object exists, such a write in this thread only returns an error.
class SigpipeBlock {
 public:
  SigpipeBlock() {
    sigemptyset(&sigpipe_);
    sigaddset(&sigpipe_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &sigpipe_, &before_);
  }
  SigpipeBlock(const SigpipeBlock&) = delete;
  SigpipeBlock& operator=(const SigpipeBlock&) = delete;
  ~SigpipeBlock() {
    const timespec no_wait{};
    sigtimedwait(&sigpipe_, nullptr, &no_wait);  // discards the signal, if it was raised
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }

 private:
  sigset_t sigpipe_{};
  sigset_t before_{};
};

// The process and all that descend from it, parents first.
std::vector<pid_t> process_tree(pid_t id) {
  std::vector<pid_t> tree = {id};
  for (std::size_t k = 0; k < tree.size(); ++k) {
    std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", tree[k]));
    for (pid_t child = 0; children >> child;) tree.push_back(child);
  }
  return tree;
}

Limit limit_passed(const Limits& limits, pid_t id, std::size_t printed_bytes, double seconds) {
  if (seconds > limits.seconds) return Limit::kTime;
  if (printed_bytes > limits.printed_bytes) return Limit::kOutput;
  if (limits.memory_bytes == Limits{}.memory_bytes) return Limit::kNone;
  const auto is_too_large = [&](pid_t member) {
    return resident_bytes_of(member) > limits.memory_bytes;
  };
  return std::ranges::any_of(process_tree(id), is_too_large) ? Limit::kMemory : Limit::kNone;
}

template <class CountPrinted>
Finished wait_within_limits(reproc::process& child, const std::string& name, const Limits& limits,
                            const std::stop_token& stop, CountPrinted printed_bytes) {
  const pid_t id = child.pid().first;
  Finished finished;
  for (const Stopwatch stopwatch;;) {
    if (const std::optional<int> code = exit_code_of(child, name, WNOHANG)) {
      finished.exit_code = *code;
      return finished;
    }
    if (!finished.killed) {
      finished.exceeded = limit_passed(limits, id, printed_bytes(), stopwatch.seconds());
      finished.killed = finished.exceeded != Limit::kNone || stop.stop_requested();
      if (finished.killed)
        std::ranges::for_each(process_tree(id), [](pid_t member) { kill(member, SIGKILL); });
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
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
  reproc::process child = start(words, folder, reproc::redirect::discard);
  Finished finished = wait_within_limits(child, words[0], limits, stop, [&] {
    return file_size(folder / "output") + file_size(folder / "errors");
  });
  finished.output = first_bytes(folder / "output", limits.printed_bytes);
  finished.errors = first_bytes(folder / "errors", limits.printed_bytes);
  return finished;
}

Finished run_attached_program(const std::vector<std::string>& words, const Limits& limits,
                              const std::stop_token& stop) {
  (void)std::fflush(stdout);  // so that it comes before the child's output
  reproc::options options;
  options.redirect.parent = true;
  reproc::process child = start(words, std::move(options));
  return wait_within_limits(child, words[0], limits, stop, [] { return 0; });
}

FedProgram::FedProgram(const std::vector<std::string>& words)
    : name_(words.at(0)),
      child_(std::make_unique<reproc::process>(start(words, folder_, reproc::redirect::pipe))) {}

FedProgram::~FedProgram() = default;

void FedProgram::feed(std::string_view bytes) {
  const SigpipeBlock block;
  while (child_ && !bytes.empty()) {
    const auto [written, error] =
        child_->write(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    if (!error) {
      bytes.remove_prefix(written);
    } else if (error != std::errc::interrupted) {
      finish();
    }
  }
  if (!bytes.empty()) throw bad_input("'{}' stopped reading.", name_);
}

void FedProgram::finish() {
  const std::unique_ptr<reproc::process> child = std::move(child_);
  if (!child) return;
  const std::error_code error = child->close(reproc::stream::in);
  SPILLWAY_ASSERT(!error);
  if (exit_code_of(*child, name_, 0) != 0)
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
