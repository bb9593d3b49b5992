// Where `render` puts its frames: one PNG, a folder of them, or a video made by ffmpeg.
#pragma once

#include <filesystem>
#include <memory>

#include "base/process.hpp"
#include "render/image.hpp"

namespace spillway::app {

// Everything here throws Error.
class Film {
 public:
  enum class Kind : std::uint8_t { kStill, kFolder, kMp4, kGif };

  // The constructor only checks that the output can be made. Earlier results stay until add() or
  // finish().
  Film(std::filesystem::path path, bool force);
  Film(const Film&) = delete;
  Film& operator=(const Film&) = delete;
  ~Film();

  [[nodiscard]] Kind kind() const { return kind_; }
  // The name of ffmpeg's encoder for an MP4, or nothing.
  [[nodiscard]] std::string codec() const { return codec_.empty() ? "" : codec_.front(); }
  void add(const render::Image& image, double frames_per_second);
  // A video is written under a temporary name, and gets its real name here.
  void finish();

 private:
  void start_encoder(glm::ivec2 size, double frames_per_second);

  std::filesystem::path path_;
  Kind kind_;
  std::filesystem::path ffmpeg_;
  std::vector<std::string> codec_;  // its name, and then its options
  std::filesystem::path draft_;
  std::unique_ptr<FedProgram> encoder_;
  int frames_ = 0;
};

}  // namespace spillway::app
