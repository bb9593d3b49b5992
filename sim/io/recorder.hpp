// Runs a solver and keeps its results in a folder: frames, probes, the motion of
// the bodies, and a checkpoint.
//
// Another thread writes the files, in the order in which they were asked for. So whatever a
// checkpoint has passed is on the disk before it, and a run can be killed at any moment.
//
// With several ranks, each has a Recorder. They write the particles together, between two steps.
// The first rank does everything else.
#pragma once

#include <future>

#include "sim/io/checkpoint.hpp"
#include "sim/io/results.hpp"
#include "sim/io/solids_vtk.hpp"
#include "sim/io/vtk.hpp"
#include "sim/measure/drive.hpp"
#include "sim/measure/probes.hpp"

namespace spillway {

// All of these throw Error. To keep other processes out, hold a FolderLock (files.hpp) meanwhile.
class Recorder {
 public:
  // What the folder holds from after the solver's time is dropped, and will be made again.
  Recorder(Solver& solver, std::filesystem::path folder, const Schedule& schedule);

  // Ends with a checkpoint, and makes one whenever `checkpoint_seconds` of the wall clock have
  // passed. `should_stop` is asked a few times a second.
  void run(double checkpoint_seconds, const std::function<bool()>& should_stop,
           const Observer& observer);

  [[nodiscard]] std::size_t frames() const { return frame_count_; }

 private:
  void keep_earlier_frames(const Results& results);
  void keep_earlier_solids(const Results& results);
  void record_frame();
  void record(bool frame, bool probes);
  void save_checkpoint();
  void finish_writing();
  void write_later(std::function<void()> work);
  void wait();

  Solver& solver_;
  std::filesystem::path folder_;
  Schedule schedule_;
  bool keeps_files_;              // false on all ranks but the first
  std::optional<Probes> probes_;  // several ranks read their probes themselves
  std::vector<std::string> probe_columns_;
  std::vector<std::string> body_columns_;
  SolidsWriter solids_;
  SeriesFile series_;  // these two are used by the writing thread
  SeriesFile solids_series_;
  std::size_t solids_count_ = 0;
  std::size_t frame_count_ = 0;
  std::size_t next_frame_number_ = 0;
  std::string unwritten_rows_;
  std::string unwritten_bodies_;
  bool has_rows_ = false;
  std::future<void> writing_;  // last, so that it ends before what it uses does
};

}  // namespace spillway
