// Owners for OpenGL's objects. They must not outlive the Surface.
#pragma once

#include <glad/glad.h>

#include <string_view>

namespace spillway::render {

// A vertex array and the buffer that it reads.
class Mesh {
 public:
  Mesh();
  Mesh(const Mesh&) = delete;
  Mesh& operator=(const Mesh&) = delete;
  ~Mesh();

  void bind() const;
  [[nodiscard]] GLuint buffer() const { return buffer_; }

 private:
  GLuint array_ = 0;
  GLuint buffer_ = 0;
};

class Shader {
 public:
  // From assets/shaders/NAME.vert and NAME.frag. Throws GraphicsError.
  explicit Shader(std::string_view name);
  Shader(const Shader&) = delete;
  Shader& operator=(const Shader&) = delete;
  ~Shader();

  void use() const { glUseProgram(program_); }
  [[nodiscard]] GLint uniform(const char* name) const {
    return glGetUniformLocation(program_, name);
  }

 private:
  GLuint program_;
};

}  // namespace spillway::render
