#include "sim/io/recorder.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/files.hpp"
#include "sim/io/time_table.hpp"
#include "sim/measure/body_motion.hpp"
#include "sim/rank_control.hpp"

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
    : solver_(solver),
      folder_(std::move(folder)),
      schedule_(schedule),
      keeps_files_(solver.rank_control() == nullptr || solver.rank_control()->is_first()),
      probe_columns_(probe_columns(solver.model())),
      body_columns_(body_columns(solver.model())),
      solids_(solver.model()) {
  if (solver.rank_control() == nullptr) probes_.emplace(solver.model());
  ranks::on_first_rank(solver, [&] {
    const Results results = results_in(folder_);
    has_rows_ =
        continue_table(folder_ / kProbesName, probe_columns_, solver.progress().time, "probes");
    keep_earlier_frames(results);
    keep_earlier_solids(results);
    for (const std::filesystem::path& draft : results.drafts) std::filesystem::remove(draft);
  });
}

// A file that is not among the results is the user's.
void Recorder::keep_earlier_solids(const Results& results) {
  const auto require_own = [&](const char* name) {
    if (std::ranges::count(results.files, folder_ / name) == 0) require_unused(folder_ / name);
  };
  if (!body_columns_.empty()) {
    require_own(kBodiesName);
    const bool has_rows =
        continue_table(folder_ / kBodiesName, body_columns_, solver_.progress().time, "bodies");
    has_rows_ = has_rows_ || has_rows;
  }
  if (solids_.empty() || schedule_.every <= 0) return;
  require_own(kSolidsSeriesName);
  std::vector<Frame> frames;
  for (const auto& [number, time] : results.solids) {
    if (number < next_frame_number_) frames.push_back({time, solids_name(number)});
  }
  solids_count_ = frames.size();
  solids_series_ = SeriesFile(folder_ / kSolidsSeriesName, std::move(frames));
  if (solids_count_ > 0) solids_series_.write_without_blank_lines();
  for (const auto& [number, time] : results.solids) {
    if (number >= next_frame_number_) std::filesystem::remove(folder_ / solids_name(number));
  }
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
  if (!keeps_files_) {
    unwritten_rows_ = unwritten_bodies_ = {};
    return;
  }
  writing_ = std::async(std::launch::async,
                        [this, rows = std::exchange(unwritten_rows_, {}),
                         bodies = std::exchange(unwritten_bodies_, {}), work = std::move(work)] {
                          if (!rows.empty()) append_to_file(folder_ / kProbesName, rows);
                          if (!bodies.empty()) append_to_file(folder_ / kBodiesName, bodies);
                          if (work) work();
                        });
}

void Recorder::record_frame() {
  wait();
  const Model& model = solver_.model();
  const std::size_t number = next_frame_number_++;
  const std::filesystem::path path = folder_ / frame_name(number);
  ++frame_count_;
  // Solids that never move are written only once.
  const bool with_solids =
      !solids_.empty() && (solids_count_ == 0 || model.has_motion() || !body_columns_.empty());
  solids_count_ += with_solids ? 1 : 0;

  std::function<void()> write_water;
  if (auto* ranks = solver_.rank_control()) {
    ranks->on_first([&] { require_unused(path); });
    write_water = ranks->draft_frame(path);
  } else {
    write_water = [&model, path, fetch = solver_.state_later()] {
      write_vtp(path, model, fetch());
    };
  }
  write_later([=, this, time = solver_.progress().time, bodies = solver_.bodies()] {
    require_unused(path);
    if (with_solids) {
      require_unused(folder_ / solids_name(number));
      solids_.write(folder_ / solids_name(number), solver_.model(), time, bodies);
      solids_series_.add({time, solids_name(number)});
    }
    write_water();
    series_.add({time, frame_name(number)});
  });
}

void Recorder::record(bool frame, bool probes) {
  const double time = solver_.progress().time;
  if (probes && !probe_columns_.empty()) {
    unwritten_rows_ +=
        table_row(time, probes_ ? probes_->read(solver_) : solver_.rank_control()->read_probes());
  }
  if (probes && !body_columns_.empty())
    unwritten_bodies_ += table_row(time, body_row(solver_.model(), solver_.bodies()));
  if (frame && schedule_.every > 0) {
    record_frame();
  } else if (unwritten_rows_.size() + unwritten_bodies_.size() > 4096 &&
             (!writing_.valid() ||
              writing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
    wait();
    write_later({});
  }
}

void Recorder::save_checkpoint() {
  wait();
  if (auto* ranks = solver_.rank_control()) {
    write_later(ranks->draft_checkpoint(folder_ / kCheckpointName, schedule_));
    return;
  }
  write_later([this, fetch = solver_.state_later(), memory = solver_.memory_of_the_run()] {
    spillway::save_checkpoint(folder_ / kCheckpointName, solver_.model(),
                              {fetch(), memory, schedule_});
  });
}

void Recorder::finish_writing() {
  wait();
  write_later([this] {
    if (frame_count_ > 0) series_.write_without_blank_lines();
    if (solids_count_ > 0) solids_series_.write_without_blank_lines();
  });
  wait();
}

void Recorder::run(double checkpoint_seconds, const std::function<bool()>& should_stop,
                   const Observer& observer) {
  const Goal goal = schedule_.goal;
  const Progress start = solver_.progress();
  // All ranks must take the same decisions, though each has its own clock and its own signals.
  const auto any = [&](bool own) { return ranks::on_any_rank(solver_, own); };
  if (any(keeps_files_ && !std::filesystem::exists(folder_ / kCheckpointName))) save_checkpoint();
  const bool has_frames = any(frame_count_ > 0);
  record(!has_frames, !any(has_rows_));

  Stopwatch since_checkpoint;
  for (std::int64_t slice = 1; !goal.reached(solver_.progress()) && !any(should_stop());) {
    const Progress before = solver_.progress();
    const double frame_due = next_beat(before.time, schedule_.every);
    const double probes_due = next_beat(
        before.time, probe_columns_.empty() && body_columns_.empty() ? 0 : schedule_.probe_every);
    const Stopwatch stopwatch;
    const Status failure = solver_.advance(
        {std::min(goal.step, before.step + slice), std::min({goal.time, frame_due, probes_due})});
    if (failure) {  // what was measured up to here is kept, and so is the last good checkpoint
      finish_writing();
      throw Error(*failure);
    }
    const Progress now = solver_.progress();
    if (!any(stopwatch.seconds() >= 0.05) && now.step == before.step + slice) slice *= 2;
    record(now.time >= frame_due, now.time >= probes_due);
    if (any(since_checkpoint.seconds() >= checkpoint_seconds)) {
      save_checkpoint();
      since_checkpoint = {};
    }
    if (observer) observer("simulating", goal.fraction(start, now));
  }
  save_checkpoint();
  finish_writing();
}

}  // namespace spillway
