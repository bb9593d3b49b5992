#include "render/gl_objects.hpp"

#include <fmt/format.h>

#include <array>

#include "render/surface.hpp"
#include "sim/embedded.hpp"

namespace spillway {

std::span<const EmbeddedFile> embedded_shaders();

namespace render {
namespace {

void attach(GLuint program, GLenum stage, const std::string& path) {
  const char* text = embedded_text(embedded_shaders(), path).begin();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // it lives for as long as it is attached
}

}  // namespace

Mesh::Mesh() {
  glGenVertexArrays(1, &array_);
  glGenBuffers(1, &buffer_);
}

Mesh::~Mesh() {
  glDeleteBuffers(1, &buffer_);
  glDeleteVertexArrays(1, &array_);
}

void Mesh::bind() const {
  glBindVertexArray(array_);
  glBindBuffer(GL_ARRAY_BUFFER, buffer_);
}

Shader::Shader(std::string_view name) : program_(glCreateProgram()) {
  attach(program_, GL_VERTEX_SHADER, fmt::format("assets/shaders/{}.vert", name));
  attach(program_, GL_FRAGMENT_SHADER, fmt::format("assets/shaders/{}.frag", name));
  glLinkProgram(program_);
  GLint linked = GL_FALSE;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 2048> log{};
    glGetProgramInfoLog(program_, log.size(), nullptr, log.data());
    glDeleteProgram(program_);
    throw GraphicsError(fmt::format("the shader '{}' was refused: {}", name, log.data()));
  }
}

Shader::~Shader() { glDeleteProgram(program_); }

}  // namespace render
}  // namespace spillway
