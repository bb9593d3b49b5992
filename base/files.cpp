#include "base/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace spillway {
namespace {

struct Closer {
  void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

// Renaming onto a link, a pipe or a device would replace it instead of writing to it.
std::filesystem::path draft_for(const std::filesystem::path& path) {
  std::error_code ignored;
  const auto status = std::filesystem::symlink_status(path, ignored);
  if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) return {};
  return fmt::format("{}.{}.part", path.string(), getpid());
}

}  // namespace

Error cannot(std::string_view verb, const std::filesystem::path& path, int reason) {
  return bad_input("Cannot {} '{}': {}.", verb, path.string(),
                   std::generic_category().message(reason));
}

std::string read_bytes(const std::filesystem::path& path, std::size_t most_bytes) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw cannot("read", path, errno);
  std::string bytes;
  std::array<char, 65536> piece{};
  while (std::feof(file.get()) == 0) {
    bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw cannot("read", path, errno);
    if (bytes.size() > most_bytes) {
      throw bad_input("'{}' is larger than {} bytes. Is it the right file?", path.string(),
                      most_bytes);
    }
  }
  return bytes;
}

std::string read_start(const std::filesystem::path& path, std::size_t count) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw cannot("read", path, errno);
  std::string bytes(count, 0);
  bytes.resize(std::fread(bytes.data(), 1, count, file.get()));
  if (std::ferror(file.get()) != 0) throw cannot("read", path, errno);
  return bytes;
}

std::string read_text(const std::filesystem::path& path, std::size_t most_bytes) {
  std::string text = read_bytes(path, most_bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw bad_input("'{}' is saved as UTF-16. Save it as UTF-8.", path.string());
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

FileDraft::FileDraft(std::filesystem::path path)
    : path_(std::move(path)),
      draft_(draft_for(path_)),
      file_(std::fopen(written_path().c_str(), "wb"),
            [](std::FILE* file) { return std::fclose(file); }) {
  if (!file_) throw cannot("write", path_, errno);
}

FileDraft::~FileDraft() {
  std::error_code ignored;
  if (!draft_.empty()) std::filesystem::remove(draft_, ignored);
}

void FileDraft::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size())
    throw cannot("write", path_, errno);
}

void FileDraft::finish(bool durably) {
  if (std::fflush(file_.get()) != 0 ||
      (durably && !draft_.empty() && fsync(fileno(file_.get())) != 0) ||
      std::fclose(file_.release()) != 0 ||
      (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0)) {
    throw cannot("write", path_, errno);
  }
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  FileDraft file(path);
  file.write(bytes);
  file.finish();
}

std::filesystem::path link_target(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_symlink(path, error) || !std::filesystem::is_regular_file(path, error))
    return path;
  std::filesystem::path target = std::filesystem::canonical(path, error);
  if (error) return path;
  return target;
}

void append_to_file(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  File file(std::fopen(path.c_str(), "ab"));
  if (file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
      std::fflush(file.get()) == 0)
    return;
  const int reason = errno;
  file.reset();
  if (!error) std::filesystem::resize_file(path, size, error);
  throw cannot("write", path, reason);
}

void overwrite_in_file(const std::filesystem::path& path, std::size_t offset,
                       std::string_view bytes) {
  const File file(std::fopen(path.c_str(), "r+b"));
  if (!file || pwrite(fileno(file.get()), bytes.data(), bytes.size(), static_cast<off_t>(offset)) !=
                   std::ssize(bytes))
    throw cannot("write", path, errno);
}

void require_writable(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw cannot("write", path, EISDIR);
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const std::filesystem::path& target = std::filesystem::exists(path, ignored) ? path : folder;
  if (access(target.c_str(), W_OK) != 0) throw cannot("write", path, errno);
}

std::string unused_name(std::string_view stem, std::string_view extension) {
  std::string name = fmt::format("{}{}", stem, extension);
  std::error_code ignored;
  for (int k = 2; std::filesystem::exists(name, ignored); ++k)
    name = fmt::format("{}-{}{}", stem, k, extension);
  return name;
}

void create_folder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw cannot("create", path, error.value());
}

void write_with_folders(const std::filesystem::path& path, std::string_view bytes) {
  if (path.has_parent_path()) create_folder(path.parent_path());
  write_file(path, bytes);
}

FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw cannot("open", folder, errno);
  // Any other error means that the file system has no locks, which must not prevent a run.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(descriptor_);
  throw bad_input(
      "Another run is writing to '{}'. Wait until it ends, or name another folder with --output.",
      folder.string());
}

FolderLock::~FolderLock() { close(descriptor_); }

std::filesystem::path new_temporary_folder() {
  const char* parent = std::getenv("TMPDIR");
  std::string name =
      fmt::format("{}/spillway-XXXXXX", parent != nullptr && *parent != 0 ? parent : "/tmp");
  if (mkdtemp(name.data()) == nullptr) throw cannot("create", name, errno);
  return name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace spillway
