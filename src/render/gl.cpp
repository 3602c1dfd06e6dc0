#include "render/gl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/resources.hpp"

namespace throng::gl {

void Texture::fill(GLint storage, glm::ivec2 size, GLenum format, GLenum type, const void* texels,
                   GLint filter) const {
  glBindTexture(GL_TEXTURE_2D, id());
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, storage, size.x, size.y, 0, format, type, texels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void attribute(GLuint location, int parts, GLenum type, size_t stride, size_t offset, bool per_instance) {
  const auto* start = reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr): OpenGL's way
  glEnableVertexAttribArray(location);
  if (type == GL_UNSIGNED_INT) {
    glVertexAttribIPointer(location, parts, type, static_cast<GLsizei>(stride), start);
  } else {
    glVertexAttribPointer(location, parts, type, GL_TRUE, static_cast<GLsizei>(stride), start);
  }
  glVertexAttribDivisor(location, per_instance ? 1 : 0);
}

Program::Program(const std::string& name, const std::string& defines) {
  std::string log(4096, '\0');
  GLint succeeded = GL_FALSE;
  for (const auto& [stage, extension] :
       {std::pair{GL_VERTEX_SHADER, ".vert"}, {GL_FRAGMENT_SHADER, ".frag"}, {GL_COMPUTE_SHADER, ".comp"}}) {
    const auto file = resources().find("shaders/" + name + extension);
    if (file == resources().end()) {
      continue;
    }
    const std::string source =
        fmt::format("#version 430 core\n{}\n{}{}\n#line 1\n{}", defines, resources().at("shaders/common.glsl"),
                    resources().at("shaders/paint.glsl"), file->second);
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
    glGetShaderInfoLog(shader, static_cast<GLsizei>(log.size()), nullptr, log.data());
    glAttachShader(id_, shader);
    glDeleteShader(shader);
    if (succeeded == GL_FALSE) {
      throw std::runtime_error(fmt::format("shaders/{}{}: {}", name, extension, log.data()));
    }
  }
  glLinkProgram(id_);
  glGetProgramiv(id_, GL_LINK_STATUS, &succeeded);
  if (succeeded == GL_FALSE) {
    glGetProgramInfoLog(id_, static_cast<GLsizei>(log.size()), nullptr, log.data());
    throw std::runtime_error(fmt::format("shaders/{}: {}", name, log.data()));
  }
}

void Program::set(const char* name, const Texture& texture, int unit) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture.id());
  glActiveTexture(GL_TEXTURE0);
  glUniform1i(location(name), unit);
}

void Program::set(const char* name, const Texture& texture, GLenum format, GLuint buffer, int unit) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_BUFFER, texture.id());
  glTexBuffer(GL_TEXTURE_BUFFER, format, buffer);
  glActiveTexture(GL_TEXTURE0);
  glUniform1i(location(name), unit);
}

void Target::bind(glm::ivec2 size) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  if (size != size_) {
    const bool is_picture = storage_ == GL_RGBA8;
    color.fill(storage_, size, is_picture ? GL_RGBA : GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, nullptr,
               is_picture ? GL_LINEAR : GL_NEAREST);
    depth.fill(GL_DEPTH24_STENCIL8, size, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, nullptr, GL_NEAREST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color.id(), 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D, depth.id(), 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
      throw std::runtime_error(fmt::format("OpenGL cannot draw a picture of {} × {}", size.x, size.y));
    }
    size_ = size;
  }
  glViewport(0, 0, size.x, size.y);
}

std::vector<uint8_t> Target::read() const {
  const std::ptrdiff_t row = std::ptrdiff_t{3} * size_.x;
  std::vector<uint8_t> pixels(row * size_.y);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.id());
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size_.x, size_.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  for (int y = 0; y < size_.y / 2; ++y) {
    std::swap_ranges(pixels.begin() + y * row, pixels.begin() + (y + 1) * row, pixels.end() - (y + 1) * row);
  }
  return pixels;
}

std::string renderer_name() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

bool is_software() { return renderer_name().find("pipe") != std::string::npos; }

}  // namespace throng::gl
