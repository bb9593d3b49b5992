#include "render/image.hpp"

#include <glad/glad.h>
#include <png.h>

#include <vector>

#include "render/surface.hpp"

namespace spillway::render {

std::string capture_png(glm::ivec2 size) {
  const int row_bytes = 3 * size.x;
  std::vector<png_byte> pixels(static_cast<std::size_t>(row_bytes) * size.y);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());

  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = size.x;
  image.height = size.y;
  image.format = PNG_FORMAT_RGB;
  png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string file(bytes, '\0');
  // OpenGL's rows run upward, which a negative stride tells libpng.
  if (png_image_write_to_memory(&image, file.data(), &bytes, 0, pixels.data(), -row_bytes,
                                nullptr) == 0) {
    throw GraphicsError(image.message);
  }
  file.resize(bytes);
  return file;
}

}  // namespace spillway::render
