#include "app/cli/film.hpp"

#include <unistd.h>

#include "base/failure.hpp"
#include "base/text.hpp"

namespace spillway::app {
namespace {

Film::Kind kind_of(const std::filesystem::path& path) {
  const std::string ending = lowered(path.extension());
  if (ending.empty()) return Film::Kind::kFolder;
  if (ending == ".png") return Film::Kind::kStill;
  if (ending == ".mp4") return Film::Kind::kMp4;
  if (ending == ".gif") return Film::Kind::kGif;
  throw bad_input(
      "--output takes a .png, an .mp4, a .gif, or a folder for numbered pictures, not '{0}'. "
      "For a folder of that name, write {0}/",
      path.string());
}

std::vector<std::filesystem::path> frames_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> frames;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("frame_") && name.ends_with(".png")) frames.push_back(entry.path());
  }
  return frames;
}

// An ffmpeg may be built without libx264, for its licence, and may list an encoder that does not
// work. So each is tried on one frame. The last two would blur the water at their default bit
// rates.
std::vector<std::string> first_working_codec(const std::filesystem::path& ffmpeg) {
  const std::vector<std::vector<std::string>> codecs = {
      {"libx264"}, {"libopenh264", "-b:v", "12M"}, {"mpeg4", "-q:v", "2"}};
  Finished trial;
  for (const std::vector<std::string>& codec : codecs) {
    trial = run_program(
        {ffmpeg, "-loglevel", "error", "-f", "rawvideo", "-video_size", "64x64", "-i", "/dev/zero",
         "-frames:v", "1", "-c:v", codec.front(), "-f", "null", "/dev/null"},
        60);
    if (trial.exit_code == 0) return codec;
  }
  throw bad_input(
      "{} cannot make an MP4 with libx264, libopenh264 or mpeg4. It said: {}\nInstall another "
      "('pixi global install ffmpeg'), or write a .gif or a folder of PNGs.",
      ffmpeg.string(), trimmed(trial.errors));
}

}  // namespace

Film::Film(std::filesystem::path path, bool force) : path_(std::move(path)), kind_(kind_of(path_)) {
  const bool is_folder = kind_ == Kind::kFolder;
  std::error_code ignored;
  if (!force && (is_folder ? !frames_in(path_).empty() : std::filesystem::exists(path_, ignored))) {
    throw bad_input("'{}' {}. --force replaces {}.", path_.string(),
                    is_folder ? "already has frames" : "is already there",
                    is_folder ? "them" : "it");
  }
  if (is_folder) create_folder(path_);
  require_writable(is_folder ? path_ / "frame_00000.png" : path_);
  if (kind_ != Kind::kMp4 && kind_ != Kind::kGif) return;
  const auto ffmpeg = find_program("ffmpeg");
  if (!ffmpeg) {
    throw bad_input(
        "Video needs ffmpeg, which is not on the PATH. Install it ('pixi global install ffmpeg', "
        "or "
        "your system's package), or name a folder to get PNGs.");
  }
  ffmpeg_ = *ffmpeg;
  if (kind_ == Kind::kMp4) codec_ = first_working_codec(ffmpeg_);
}

Film::~Film() {
  encoder_.reset();
  if (std::error_code ignored; !draft_.empty()) std::filesystem::remove(draft_, ignored);
}

void Film::start_encoder(glm::ivec2 size, double frames_per_second) {
  draft_ = std::filesystem::absolute(fmt::format("{}.{}.part", path_.string(), getpid()));
  std::vector<std::string> words = {ffmpeg_,
                                    "-loglevel",
                                    "error",
                                    "-y",
                                    "-f",
                                    "rawvideo",
                                    "-pixel_format",
                                    "rgb24",
                                    "-video_size",
                                    fmt::format("{}x{}", size.x, size.y),
                                    "-framerate",
                                    fmt::to_string(frames_per_second),
                                    "-i",
                                    "pipe:0"};
  if (kind_ == Kind::kGif) {
    // With one palette for all frames and an ordered dither, the parts that do not move keep their
    // pixels, which keeps the file small.
    words.insert(words.end(), {"-vf",
                               "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_"
                               "scale=5:diff_mode=rectangle",
                               "-f", "gif"});
  } else {
    // Most players take only this colour format, which needs even sizes.
    words.insert(words.end(), {"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p",
                               "-movflags", "+faststart", "-f", "mp4", "-c:v"});
    words.insert(words.end(), codec_.begin(), codec_.end());
  }
  words.push_back("file:" + draft_.string());  // or a colon in the name would make it a protocol
  encoder_ = std::make_unique<FedProgram>(words);
}

void Film::add(const render::Image& image, double frames_per_second) {
  if (kind_ == Kind::kStill) {
    write_file(path_, render::png_of(image));
  } else if (kind_ == Kind::kFolder) {
    if (frames_ == 0) {
      for (const std::filesystem::path& old : frames_in(path_)) std::filesystem::remove(old);
    }
    write_file(path_ / fmt::format("frame_{:05}.png", frames_), render::png_of(image));
  } else {
    if (!encoder_) start_encoder(image.size, frames_per_second);
    encoder_->feed(image.rgb);
  }
  ++frames_;
}

void Film::finish() {
  if (!encoder_) return;
  std::exchange(encoder_, {})->finish();
  std::error_code error;
  std::filesystem::rename(draft_, path_, error);
  if (error) throw bad_input("Cannot write '{}': {}.", path_.string(), error.message());
}

}  // namespace spillway::app
