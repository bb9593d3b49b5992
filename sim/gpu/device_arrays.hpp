// Arrays that are copied to the device once, and live as long as their owner.
#pragma once

#include <vector>

#include "device/runtime/handles.hpp"

namespace spillway::gpu {

class DeviceArrays {
 public:
  // Null for no values. Throws Error.
  template <class T>
  T* upload(const std::vector<T>& values, cudaStream_t stream) {
    if (values.empty()) return nullptr;
    const Buffer& buffer = buffers_.emplace_back(values.size() * sizeof(T), Place::kDevice);
    copy(buffer.as<void>(), values.data(), buffer.bytes(), stream);
    return buffer.as<T>();
  }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = 0;
    for (const Buffer& buffer : buffers_) total += buffer.bytes();
    return total;
  }

 private:
  std::vector<Buffer> buffers_;
};

}  // namespace spillway::gpu
