#pragma once

#include <glm/vec2.hpp>
#include <string>

namespace spillway::render {

// What has been drawn and not yet presented, as the bytes of a PNG file. Throws GraphicsError.
std::string capture_png(glm::ivec2 size);

}  // namespace spillway::render
