// Files of which each of several processes writes or reads one part. All of these throw Error.
#pragma once

#include <cstdint>

#include "base/files.hpp"

namespace spillway {

// Writes into a file that exists, at any offsets.
class FilePatch {
 public:
  explicit FilePatch(std::filesystem::path path);

  void write(std::uint64_t offset, std::string_view bytes);
  // Waits until the bytes are on the disk.
  void finish();

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

// A file that is not empty, as memory. Only the bytes that are used are read.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::string_view bytes() const { return {static_cast<char*>(start_), size_}; }

 private:
  void* start_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace spillway
