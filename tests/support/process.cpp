#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "base/text.hpp"

namespace spillway::test {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "spillway-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& text) const {
  std::ofstream(path(name), std::ios::binary) << text;
  return path(name);
}

std::string Scratch::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(path(name), std::ios::binary).rdbuf();
  return text.str();
}

Process::Process(const std::vector<std::string>& command,
                 const std::vector<std::string>& environment) {
  std::vector<std::string> words = {"env", "--chdir=" + folder_.path()};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t k = 0; k < words.size(); ++k) arguments[k] = words[k].data();

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 1, folder_.path("stdout").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&files, 2, folder_.path("stderr").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  const int error = posix_spawnp(&id_, "env", &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::runtime_error("cannot start " + command.front());
}

Process::~Process() {
  if (running()) kill(id_, SIGTERM);
  wait();
}

void Process::reap(int options) {
  int status = 0;
  if (exit_code_ < 0 && waitpid(id_, &status, options) == id_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
}

int Process::wait() {
  reap(0);
  return exit_code_;
}

void Process::send(int signal) {
  if (running()) kill(id_, signal);
}

bool Process::running() {
  reap(WNOHANG);
  return exit_code_ < 0;
}

std::vector<std::string> spillway_command(const std::string& arguments) {
  std::vector<std::string> command = {
      std::filesystem::canonical("/proc/self/exe").replace_filename("spillway")};
  for (const std::string& word : split_words(arguments)) command.push_back(word);
  return command;
}

}  // namespace spillway::test
