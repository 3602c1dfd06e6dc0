// Owners of OpenGL objects. All need a current context, for as long as they live.
#pragma once

#include <glad/gl.h>

#include <glm/glm.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace throng::gl {

/// `Create` and `Destroy` are the addresses of GLAD's function pointers.
template <auto* Create, auto* Destroy>
class Object {
 public:
  Object() { (*Create)(1, &id_); }
  Object(Object&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Object() { (*Destroy)(1, &id_); }
  [[nodiscard]] GLuint id() const { return id_; }

 private:
  GLuint id_ = 0;
};

using Buffer = Object<&glad_glGenBuffers, &glad_glDeleteBuffers>;
using VertexArray = Object<&glad_glGenVertexArrays, &glad_glDeleteVertexArrays>;
using Framebuffer = Object<&glad_glGenFramebuffers, &glad_glDeleteFramebuffers>;

/// Owns a texture name, and fills it as a 2D image.
class Texture : public Object<&glad_glGenTextures, &glad_glDeleteTextures> {
 public:
  void fill(GLint storage, glm::ivec2 size, GLenum format, GLenum type, const void* texels,
            GLint filter = GL_LINEAR) const;
};

template <class T>
void fill_buffer(const Buffer& buffer, const std::vector<T>& items) {
  glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(items.size() * sizeof(T)), items.data(),
               GL_STATIC_DRAW);
}

/// Describes one attribute in the bound buffer to the bound vertex array.
void attribute(GLuint location, int parts, GLenum type, size_t stride, size_t offset, bool per_instance);

/// shaders/NAME.vert and NAME.frag, or NAME.comp, each after common.glsl and paint.glsl.
class Program {
 public:
  explicit Program(const std::string& name, const std::string& defines = "");
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { glDeleteProgram(id_); }

  void use() const { glUseProgram(id_); }
  void set(const char* name, float value) const { glUniform1f(location(name), value); }
  void set(const char* name, int value) const { glUniform1i(location(name), value); }
  void set(const char* name, glm::vec4 value) const { glUniform4fv(location(name), 1, &value.x); }
  void set(const char* name, const glm::mat4& value) const {
    glUniformMatrix4fv(location(name), 1, GL_FALSE, &value[0].x);
  }
  void set(const char* name, const Texture& texture, int unit) const;
  /// Lets the shader read a buffer, through a texture that serves nothing else.
  void set(const char* name, const Texture& texture, GLenum format, GLuint buffer, int unit) const;

 private:
  [[nodiscard]] GLint location(const char* name) const { return glGetUniformLocation(id_, name); }

  GLuint id_ = glCreateProgram();
};

/// A picture to draw into, with depth and stencil.
class Target {
 public:
  explicit Target(GLint storage = GL_RGBA8) : storage_(storage) {}

  /// Makes it the one drawn to, at this size. Throws std::runtime_error if it cannot be had.
  void bind(glm::ivec2 size);

  /// Rows of RGB, from the top.
  [[nodiscard]] std::vector<uint8_t> read() const;

  [[nodiscard]] glm::ivec2 size() const { return size_; }

  Texture color;
  Texture depth;

 private:
  GLint storage_;
  Framebuffer framebuffer_;
  glm::ivec2 size_{0};
};

std::string renderer_name();
bool is_software();

}  // namespace throng::gl
