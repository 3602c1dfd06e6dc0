#include "render/gl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/resources.hpp"

namespace throng::gl {
namespace {

std::string with_includes(std::string text) {
  constexpr std::string_view kInclude = "#include \"";
  for (size_t at = text.find(kInclude); at != std::string::npos; at = text.find(kInclude, at)) {
    const size_t name = at + kInclude.size();
    const size_t end = text.find('"', name);
    text.replace(at, end + 1 - at, resources().at("shaders/" + text.substr(name, end - name)));
  }
  return text;
}

void check_framebuffer(glm::ivec2 size) {
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw std::runtime_error(fmt::format("OpenGL cannot draw a picture of {} × {}", size.x, size.y));
  }
}

}  // namespace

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

void Texture::fill_picture(glm::ivec2 size, const uint32_t* texels, GLint wrap) const {
  fill(GL_RGBA8, size, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
}

void Image::resize(glm::ivec2 size) {
  if (std::exchange(size_, size) != size) {
    const bool is_whole = storage_ == GL_R32UI;
    fill(storage_, size, is_whole ? GL_RED_INTEGER : GL_RGBA, GL_UNSIGNED_INT, nullptr,
         is_whole ? GL_NEAREST : GL_LINEAR);
  }
}

void Image::clear(GLuint value) const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, id(), 0);
  glClearBufferuiv(GL_COLOR, 0, std::array{value, value, value, value}.data());
}

void Scratch::bind(GLuint binding, size_t bytes) {
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, id());
  if (bytes > room_) {
    room_ = bytes;
    glBufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(room_), nullptr, GL_DYNAMIC_COPY);
  }
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, id());
}

void Scratch::bind_cleared(GLuint binding, size_t bytes, GLuint word) {
  bind(binding, bytes);
  glClearBufferSubData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, 0, static_cast<GLsizeiptr>(bytes), GL_RED_INTEGER,
                       GL_UNSIGNED_INT, &word);
}

void for_each_pixel(glm::ivec2 size, int side) {
  const glm::uvec2 groups = (size + side - 1) / side;
  glDispatchCompute(groups.x, groups.y, 1);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void for_each_item(uint32_t count) {
  glDispatchCompute((count + 63) / 64, 1, 1);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void attribute(GLuint location, int parts, GLenum type, size_t stride, size_t offset, bool per_instance) {
  const void* start = offset_of(offset);
  glEnableVertexAttribArray(location);
  if (type == GL_UNSIGNED_INT) {
    glVertexAttribIPointer(location, parts, type, static_cast<GLsizei>(stride), start);
  } else {
    glVertexAttribPointer(location, parts, type, GL_TRUE, static_cast<GLsizei>(stride), start);
  }
  glVertexAttribDivisor(location, per_instance ? 1 : 0);
}

void Program::use() const {
  if (id_ == 0) {
    compile();
  }
  glUseProgram(id_);
}

void Program::compile() const {
  id_ = glCreateProgram();
  std::string log(4096, '\0');
  GLint succeeded = GL_FALSE;
  for (const auto& [stage, extension] :
       {std::pair{GL_VERTEX_SHADER, ".vert"}, {GL_FRAGMENT_SHADER, ".frag"}, {GL_COMPUTE_SHADER, ".comp"}}) {
    const auto file = resources().find("shaders/" + name_ + extension);
    if (file == resources().end()) {
      continue;
    }
    const std::string source =
        fmt::format("#version 430 core\n{}\n{}{}\n#line 1\n{}", defines_, resources().at("shaders/common.glsl"),
                    resources().at("shaders/paint.glsl"), with_includes(std::string(file->second)));
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
    glGetShaderInfoLog(shader, static_cast<GLsizei>(log.size()), nullptr, log.data());
    glAttachShader(id_, shader);
    glDeleteShader(shader);
    if (succeeded == GL_FALSE) {
      throw std::runtime_error(fmt::format("shaders/{}{}: {}", name_, extension, log.data()));
    }
  }
  glLinkProgram(id_);
  glGetProgramiv(id_, GL_LINK_STATUS, &succeeded);
  if (succeeded == GL_FALSE) {
    glGetProgramInfoLog(id_, static_cast<GLsizei>(log.size()), nullptr, log.data());
    throw std::runtime_error(fmt::format("shaders/{}: {}", name_, log.data()));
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
    color.fill(GL_RGBA8, size, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    depth.fill(GL_DEPTH24_STENCIL8, size, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, nullptr, GL_NEAREST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color.id(), 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D, depth.id(), 0);
    check_framebuffer(size);
    size_ = size;
  }
  glViewport(0, 0, size.x, size.y);
}

void Surfaces::clear(glm::ivec2 size) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  if (size != distances.size()) {
    std::array<GLenum, 3> outputs = {GL_NONE, GL_NONE, GL_NONE};
    for (GLenum output = 0; Image * image : {&colors, &distances, &normals}) {
      if (image == &distances || !has_only_distances_) {
        image->resize(size);
        outputs[output] = GL_COLOR_ATTACHMENT0 + output;
        glFramebufferTexture2D(GL_FRAMEBUFFER, outputs[output], GL_TEXTURE_2D, image->id(), 0);
      }
      ++output;
    }
    glDrawBuffers(outputs.size(), outputs.data());
    glReadBuffer(GL_NONE);
    depth_.fill(GL_DEPTH24_STENCIL8, size, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, nullptr, GL_NEAREST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D, depth_.id(), 0);
    check_framebuffer(size);
  }
  glViewport(0, 0, size.x, size.y);
  glClearBufferfv(GL_COLOR, 0, std::array<float, 4>().data());
  glClearBufferuiv(GL_COLOR, 1, std::array{kNothing, kNothing, kNothing, kNothing}.data());
  glClearBufferuiv(GL_COLOR, 2, std::array<GLuint, 4>().data());
  glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
}

void Surfaces::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  glViewport(0, 0, distances.size().x, distances.size().y);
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
