#include "base/assert.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>

namespace spillway {

void fail_assertion(const char* condition, std::source_location where) {
  throw std::logic_error(fmt::format("{}:{} expected that {}",
                                     std::filesystem::path(where.file_name()).filename().string(),
                                     where.line(), condition));
}

}  // namespace spillway
