// Plain values to bytes and back, in this machine's order: little-endian.
#pragma once

#include <cstring>
#include <string>
#include <string_view>

#include "base/assert.hpp"

namespace spillway {

template <class T>
void put(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// Reads a value from the front of `bytes`, and removes its bytes from the view.
template <class T>
T take(std::string_view& bytes) {
  SPILLWAY_ASSERT(bytes.size() >= sizeof(T));
  T value;
  std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

}  // namespace spillway
