// Whole files in and out. All of these throw Error, naming the path and the system's reason.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "base/failure.hpp"

namespace spillway {

// "Cannot VERB 'PATH': " and the system's text for the error number.
Error cannot(std::string_view verb, const std::filesystem::path& path, int reason);

// Refuses files of more than `most_bytes`.
std::string read_bytes(const std::filesystem::path& path, std::size_t most_bytes);

// The first `count` bytes, or the whole of a shorter file.
std::string read_start(const std::filesystem::path& path, std::size_t count);

// As read_bytes(), without a byte-order mark. Refuses text that is not UTF-8 by that mark.
std::string read_text(const std::filesystem::path& path, std::size_t most_bytes);

// The file appears whole or not at all, and a failure leaves an older one as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

// The same for a file that is written piece by piece. It appears when it is finished.
class FileDraft {
 public:
  explicit FileDraft(std::filesystem::path path);
  FileDraft(const FileDraft&) = delete;
  FileDraft& operator=(const FileDraft&) = delete;
  ~FileDraft();

  // Where the bytes go until it is finished.
  [[nodiscard]] const std::filesystem::path& written_path() const {
    return draft_.empty() ? path_ : draft_;
  }
  void write(std::string_view bytes);
  // With `durably`, this waits until the file is on the disk.
  void finish(bool durably = false);

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;  // empty if the path is written directly
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

// The path itself, unless it is a link to a regular file. A link, such as /dev/stdout, is written
// directly. So a file that must always be whole is written by the name that this returns.
std::filesystem::path link_target(const std::filesystem::path& path);

// A failure leaves the file as it was.
void append_to_file(const std::filesystem::path& path, std::string_view bytes);

// Replaces bytes inside a file, with one system call.
void overwrite_in_file(const std::filesystem::path& path, std::size_t offset,
                       std::string_view bytes);

// For long commands, which should learn of a bad path before the work and not after.
void require_writable(const std::filesystem::path& path);

// "spillway.png", or if that is there, "spillway-2.png", and so on.
std::string unused_name(std::string_view stem, std::string_view extension);

// With its parents, unless it is there.
void create_folder(const std::filesystem::path& path);

// As write_file(), after it has created the folders on the way to the file.
void write_with_folders(const std::filesystem::path& path, std::string_view bytes);

// While it lives, no other FolderLock can be made for the folder. The system releases the lock when
// the process ends, so a killed run leaves nothing to clean up.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

// Under $TMPDIR; only this user can read it.
std::filesystem::path new_temporary_folder();

// A new temporary folder. The destructor removes it with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder() = default;
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const {
    return path_ / name;
  }

 private:
  std::filesystem::path path_ = new_temporary_folder();
};

}  // namespace spillway
