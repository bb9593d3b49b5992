// A command's output. With --json, standard output gets one object at the end and nothing else;
// without, it gets text. Notes, progress and errors always go to standard error.
#pragma once

#include "app/session/json.hpp"
#include "sim/measure/drive.hpp"

namespace spillway::app {

class Report {
 public:
  // A silent report prints nothing. It is for all ranks but the first.
  explicit Report(bool as_json, bool is_silent = false)
      : as_json_(as_json), is_silent_(is_silent) {}

  [[nodiscard]] bool as_json() const { return as_json_; }
  Json& operator[](const char* key) { return json_[key]; }

  template <class... Args>
  void say(fmt::format_string<Args...> format, Args&&... args) {
    print(fmt::format(format, std::forward<Args>(args)...));
  }
  void note(std::string_view text);
  // For input that is legal, but whose result will mislead. Each warning is given only once.
  void warn(const std::string& text);
  [[nodiscard]] Observer progress();

  // These two add the JSON keys that say what was run.
  void stamp(const Model& model, const Settings& settings);
  void stamp(const Solver& whole);
  // `arch`, and `findings`, which stays empty unless the command fails with some.
  void stamp_virtual_gpu(const gpu::Card& card);
  void say_what_runs(const Solver& solver);
  // The keys that `run` and `bench` share. A resumed run took `steps_before` of its steps earlier.
  void add_run(const Solver& solver, std::int64_t steps, double simulated_seconds,
               double wall_seconds, std::int64_t steps_before = 0);
  // Prints the checks, and throws Error if any failed.
  void add_checks(std::span<const Check> checks);

  // Returns the exit code.
  int finish(const Status& failure);

 private:
  void stamp_backend(const Solver& solver);
  void print(const std::string& line);
  void show_progress(std::string_view task, double fraction);
  void clear_progress();

  bool as_json_;
  bool is_silent_;
  Json json_ = Json::object();
  std::vector<std::string> warnings_;

  std::string task_;
  Stopwatch task_time_;
  double task_first_fraction_ = 0;
  double last_shown_ = 0;
  bool progress_on_screen_ = false;
};

}  // namespace spillway::app
