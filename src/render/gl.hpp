// Owners of OpenGL objects. All need a current context, for as long as they live.
#pragma once

#include <glad/gl.h>

#include <bit>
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
  /// With RGBA rows, and with mipmaps.
  void fill_picture(glm::ivec2 size, const uint32_t* texels, GLint wrap) const;
};

template <class T>
void fill_buffer(const Buffer& buffer, const std::vector<T>& items) {
  glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(items.size() * sizeof(T)), items.data(),
               GL_STATIC_DRAW);
}

/// A texture that compute shaders write, of GL_R32UI, GL_RGBA8 or GL_RGBA32F.
class Image : public Texture {
 public:
  explicit Image(GLint storage = GL_R32UI) : storage_(storage) {}

  void resize(glm::ivec2 size);
  /// Sets each texel of a GL_R32UI image.
  void clear(GLuint value) const;
  void bind(GLuint unit) const { bind_as(unit, storage_); }
  void bind_as(GLuint unit, GLenum format) const {
    glBindImageTexture(unit, id(), 0, GL_FALSE, 0, GL_READ_WRITE, format);
  }
  [[nodiscard]] glm::ivec2 size() const { return size_; }

 private:
  GLint storage_;
  glm::ivec2 size_{0};
  Framebuffer framebuffer_;
};

/// A buffer that only shaders fill.
class Scratch : public Buffer {
 public:
  /// Makes room for at least so many bytes, and binds it for storage.
  void bind(GLuint binding, size_t bytes = 0);
  /// The same, and sets each word.
  void bind_cleared(GLuint binding, size_t bytes, GLuint word = 0);

 private:
  size_t room_ = 0;
};

/// Runs the compute shader in use for each pixel, in groups of `side` × `side`. Later commands see its results.
void for_each_pixel(glm::ivec2 size, int side = 8);
/// The same for so many items, in groups of 64.
void for_each_item(uint32_t count);

/// OpenGL takes a place in a bound buffer as a pointer.
inline const void* offset_of(size_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

/// Describes one attribute in the bound buffer to the bound vertex array.
void attribute(GLuint location, int parts, GLenum type, size_t stride, size_t offset, bool per_instance);

/// shaders/NAME.vert and NAME.frag, or NAME.comp, each after common.glsl and paint.glsl. They may
/// `#include` other files. It is compiled when it is first used.
class Program {
 public:
  explicit Program(std::string name, std::string defines = "")
      : name_(std::move(name)), defines_(std::move(defines)) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { glDeleteProgram(id_); }

  void use() const;
  void set(const char* name, float value) const { glUniform1f(location(name), value); }
  void set(const char* name, int value) const { glUniform1i(location(name), value); }
  void set(const char* name, glm::vec4 value) const { glUniform4fv(location(name), 1, &value.x); }
  void set(const char* name, std::span<const float> values) const {
    glUniform1fv(location(name), static_cast<GLsizei>(values.size()), values.data());
  }
  void set(const char* name, std::span<const glm::vec4> values) const {
    glUniform4fv(location(name), static_cast<GLsizei>(values.size()), &values[0].x);
  }
  void set(const char* name, const glm::mat4& value) const {
    glUniformMatrix4fv(location(name), 1, GL_FALSE, &value[0].x);
  }
  void set(const char* name, const Texture& texture, int unit) const;
  /// Lets the shader read a buffer, through a texture that serves nothing else.
  void set(const char* name, const Texture& texture, GLenum format, GLuint buffer, int unit) const;

 private:
  [[nodiscard]] GLint location(const char* name) const { return glGetUniformLocation(id_, name); }
  void compile() const;

  std::string name_;
  std::string defines_;
  mutable GLuint id_ = 0;
};

/// A picture to draw into, with depth and stencil.
class Target {
 public:
  /// Makes it the one drawn to, at this size. Throws std::runtime_error if it cannot be had.
  void bind(glm::ivec2 size);

  /// Rows of RGB, from the top.
  [[nodiscard]] std::vector<uint8_t> read() const;

  [[nodiscard]] glm::ivec2 size() const { return size_; }

  Texture color;
  Texture depth;

 private:
  Framebuffer framebuffer_;
  glm::ivec2 size_{0};
};

/// What surface.glsl writes for each sample. A shadow map has only the distances.
class Surfaces {
 public:
  explicit Surfaces(bool has_only_distances) : has_only_distances_(has_only_distances) {}

  /// Makes them the ones drawn to, at this size, with nothing on them.
  void clear(glm::ivec2 size);
  void bind() const;

  Image colors{GL_RGBA8};
  Image distances;
  Image normals;

 private:
  bool has_only_distances_;
  Texture depth_;
  Framebuffer framebuffer_;
};

/// The bits of the distance where there is no surface, as in common.glsl.
inline constexpr GLuint kNothing = std::bit_cast<GLuint>(1e18F);

std::string renderer_name();
bool is_software();

}  // namespace throng::gl
