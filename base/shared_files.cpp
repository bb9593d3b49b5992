#include "base/shared_files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

namespace spillway {

FilePatch::FilePatch(std::filesystem::path path)
    : path_(std::move(path)),
      file_(std::fopen(path_.c_str(), "r+b"), [](std::FILE* file) { return std::fclose(file); }) {
  if (!file_) throw cannot("write", path_, errno);
}

void FilePatch::write(std::uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written =
        pwrite(fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0) throw cannot("write", path_, errno);
    offset += written;
    bytes.remove_prefix(written);
  }
}

void FilePatch::finish() {
  if (fsync(fileno(file_.get())) != 0) throw cannot("write", path_, errno);
}

MappedFile::MappedFile(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) throw cannot("read", path, errno);
  size_ = lseek(file, 0, SEEK_END);
  start_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file, 0);
  const int reason = errno;
  close(file);
  if (start_ == MAP_FAILED) throw cannot("read", path, reason);
}

MappedFile::~MappedFile() { munmap(start_, size_); }

}  // namespace spillway
