#include "sim/io/recorder.hpp"

#include <fmt/ranges.h>

#include <charconv>
#include <cmath>
#include <ranges>

#include "base/files.hpp"
#include "base/text.hpp"

namespace spillway {
namespace {

// The first multiple of `interval` that is still to come. It depends on the time alone, so a
// resumed run keeps the beat.
double next_beat(double time, double interval) {
  if (interval <= 0) return Goal{}.time;
  double count = std::max(std::floor(time / interval) - 1, 0.0);
  if (count > 1e15) return std::nextafter(time, Goal{}.time);  // where adding 1 changes nothing
  while (count * interval <= time) ++count;
  return count * interval;
}

}  // namespace

Recorder::Recorder(Solver& solver, std::filesystem::path folder, const Schedule& schedule)
    : solver_(solver), folder_(std::move(folder)), schedule_(schedule), probes_(solver.model()) {
  const Results results = results_in(folder_);
  keep_earlier_rows();
  keep_earlier_frames(results);
  for (const std::filesystem::path& draft : results.drafts) std::filesystem::remove(draft);
}

void Recorder::keep_earlier_rows() {
  const std::string plain_heading = fmt::format("time_s,{}", fmt::join(probes_.columns(), ","));
  std::string heading = "time_s";
  for (const std::string& column : probes_.columns()) heading += "," + without_formulas(column);
  std::string rows = heading + "\n";
  if (std::filesystem::exists(folder_ / kProbesName)) {
    const std::string text = read_text(folder_ / kProbesName, std::size_t{1} << 32);
    const std::vector<std::string_view> lines =
        lines_of(std::string_view(text).substr(0, text.find_last_of("\r\n") + 1));
    if (!lines.empty() && lines[0] != heading && lines[0] != plain_heading) {
      throw bad_input(
          "'{}' has other columns than the scene's probes. Resume into another folder, with "
          "--output.",
          (folder_ / kProbesName).string());
    }
    for (const std::string_view line : lines | std::views::drop(1)) {
      // A line that is not a row is the user's note. A power cut can leave zero bytes.
      double time = 0;
      const bool is_row = std::from_chars(line.begin(), line.end(), time).ec == std::errc{};
      if (time > solver_.progress().time || line.find('\0') != std::string_view::npos) continue;
      rows.append(line) += '\n';
      has_rows_ = has_rows_ || is_row;
    }
  }
  if (!probes_.columns().empty()) write_file(folder_ / kProbesName, rows);
}

// The series is written before the later frames are removed, and those go last one first. So a kill
// at any moment leaves neither a listed frame that is missing nor a gap in the numbers.
void Recorder::keep_earlier_frames(const Results& results) {
  std::vector<Frame> frames;
  std::vector<std::filesystem::path> later;
  for (const auto& [number, time] : results.frames) {
    if (time > solver_.progress().time) {
      later.push_back(folder_ / frame_name(number));
    } else {
      frames.push_back({time, frame_name(number)});
      next_frame_number_ = number + 1;
    }
  }
  frame_count_ = frames.size();
  series_ = SeriesFile(folder_ / kSeriesName, std::move(frames));
  if (!results.frames.empty()) series_.write_without_blank_lines();
  for (const auto& path : later | std::views::reverse) std::filesystem::remove(path);
}

void Recorder::wait() {
  if (writing_.valid()) writing_.get();
}

// Rows of probes go with the next file, so that they never make the solver wait for a frame.
void Recorder::write_later(std::function<void()> work) {
  writing_ = std::async(std::launch::async,
                        [this, rows = std::exchange(unwritten_rows_, {}), work = std::move(work)] {
                          if (!rows.empty()) append_to_file(folder_ / kProbesName, rows);
                          if (work) work();
                        });
}

void Recorder::record(bool frame, bool probes) {
  const double time = solver_.progress().time;
  if (probes && !probes_.columns().empty()) {
    unwritten_rows_ += fmt::format("{},{:.7g}\n", time, fmt::join(probes_.read(solver_), ","));
  }
  if (frame && schedule_.every > 0) {
    wait();
    ++frame_count_;
    write_later(
        [this, fetch = solver_.state_later(), time, name = frame_name(next_frame_number_++)] {
          require_unused(folder_ / name);
          write_vtp(folder_ / name, solver_.model(), fetch());
          series_.add({time, name});
        });
  } else if (unwritten_rows_.size() > 4096 &&
             (!writing_.valid() ||
              writing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
    wait();
    write_later({});
  }
}

void Recorder::save_checkpoint() {
  wait();
  write_later([this, fetch = solver_.state_later(), memory = solver_.memory_of_the_run()] {
    spillway::save_checkpoint(folder_ / kCheckpointName, solver_.model(),
                              {fetch(), memory, schedule_});
  });
}

void Recorder::finish_writing() {
  wait();
  write_later([this] {
    if (frame_count_ > 0) series_.write_without_blank_lines();
  });
  wait();
}

void Recorder::run(double checkpoint_seconds, const std::function<bool()>& should_stop,
                   const Observer& observer) {
  const Goal goal = schedule_.goal;
  const Progress start = solver_.progress();
  if (!std::filesystem::exists(folder_ / kCheckpointName)) save_checkpoint();
  record(frame_count_ == 0, !has_rows_);

  Stopwatch since_checkpoint;
  for (std::int64_t slice = 1; !goal.reached(solver_.progress()) && !should_stop();) {
    const Progress before = solver_.progress();
    const double frame_due = next_beat(before.time, schedule_.every);
    const double probes_due =
        next_beat(before.time, probes_.columns().empty() ? 0 : schedule_.probe_every);
    const Stopwatch stopwatch;
    const Status failure = solver_.advance(
        {std::min(goal.step, before.step + slice), std::min({goal.time, frame_due, probes_due})});
    if (failure) {  // what was measured up to here is kept, and so is the last good checkpoint
      finish_writing();
      throw Error(*failure);
    }
    const Progress now = solver_.progress();
    if (stopwatch.seconds() < 0.05 && now.step == before.step + slice) slice *= 2;
    record(now.time >= frame_due, now.time >= probes_due);
    if (since_checkpoint.seconds() >= checkpoint_seconds) {
      save_checkpoint();
      since_checkpoint = {};
    }
    if (observer) observer("simulating", goal.fraction(start, now));
  }
  save_checkpoint();
  finish_writing();
}

}  // namespace spillway
