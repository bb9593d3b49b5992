// Catches a kernel's access outside its arrays before it happens, and knows the line. The hardware
// misses an access just past an array, since that memory exists; after an access further out, the
// process can no longer use the GPU.
#pragma once

#include "device/runtime/guarded_ptx.hpp"
#include "device/runtime/handles.hpp"

namespace spillway::gpu {

// While one exists, its thread's Buffers are listed with it, and its thread's Modules are loaded
// with the checks, which makes them much slower. It must outlive both.
class Guard {
 public:
  Guard();
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard();

  static Guard* of_this_thread();

  void allow(const void* array, std::size_t bytes);
  void forget(const void* array);

  // Null if the driver cannot compile this PTX, because it is older than the compiler. Throws
  // Error.
  [[nodiscard]] Library load(std::string_view ptx);

  // The first bad access so far. Throws Error.
  [[nodiscard]] Status violation() const;

 private:
  [[nodiscard]] std::string whereabouts(std::uint64_t address, int bytes) const;

  Buffer table_{sizeof(GuardTable), Place::kDevice};
  std::vector<GuardTable::Range> arrays_;
  std::vector<Access> sites_;
};

}  // namespace spillway::gpu
