// Particles for ParaView: VTK's XML formats, with raw binary data and 64-bit sizes.
#pragma once

#include <filesystem>
#include <optional>

#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

// A .vtp of the water, in the scene's coordinates. Throws Error, and leaves no part of a file.
void write_vtp(const std::filesystem::path& path, const Model& model, const State& state);

// One rank's points of a .vtp that several ranks write. Its ids have 64 bits.
struct VtpPart {
  std::span<const NumberedParticle> particles;
  std::int64_t first_point = 0;
  std::int64_t all_points = 0;
  bool has_text = false;  // one of the parts also has all bytes that are not of a point
};

using WriteAt = std::function<void(std::uint64_t offset, std::string_view bytes)>;
void write_vtp_part(const Model& model, double time, const VtpPart& part, const WriteAt& write);

// The time in a .vtp that those functions made. Empty for any other file.
std::optional<double> time_of_vtp(const std::filesystem::path& path);

struct Frame {
  double time = 0;
  std::string file;
};

// The text of a .pvd, which makes frames a time series, and the frames in one that this wrote.
std::string pvd_text(const std::vector<Frame>& frames);
std::vector<Frame> frames_in_pvd(std::string_view text);

// Whether the file starts as pvd_text() does. It may be cut short.
bool is_own_pvd(const std::filesystem::path& path);

// A .pvd that grows. It is a whole XML file at every moment, and n frames take O(n) bytes of
// writing: a frame's line replaces blank lines, and only when those run out is the file written
// anew, at twice its size. The functions throw Error.
class SeriesFile {
 public:
  SeriesFile() = default;
  // Writes nothing yet.
  SeriesFile(std::filesystem::path path, std::vector<Frame> frames)
      : path_(std::move(path)), frames_(std::move(frames)) {}

  void add(Frame frame);
  void write_without_blank_lines();

 private:
  void write(bool with_blank_lines);

  std::filesystem::path path_;
  std::vector<Frame> frames_;
  std::size_t blanks_begin_ = 0;  // offsets in the file
  std::size_t blanks_end_ = 0;
};

}  // namespace spillway
