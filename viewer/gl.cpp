#include "gl.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <vector>

namespace meshkiln::viewer {
namespace {

struct Calls {
  void (*create)(GLsizei, GLuint*);
  void (*destroy)(GLsizei, const GLuint*);
};

Calls calls_for(GlObject::Kind kind) {
  const std::array calls{Calls{glGenBuffers, glDeleteBuffers},
                         Calls{glGenVertexArrays, glDeleteVertexArrays},
                         Calls{glGenTextures, glDeleteTextures},
                         Calls{glGenSamplers, glDeleteSamplers},
                         Calls{glGenFramebuffers, glDeleteFramebuffers},
                         Calls{glGenRenderbuffers, glDeleteRenderbuffers}};
  return calls[static_cast<std::size_t>(kind)];
}

GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

/// Returns the compiler's messages.
std::string attach(GLuint program, GLenum stage, std::initializer_list<const char*> pieces) {
  std::vector<const char*> sources{"#version 330 core\n"};
  sources.insert(sources.end(), pieces.begin(), pieces.end());
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, static_cast<GLsizei>(sources.size()), sources.data(), nullptr);
  glCompileShader(shader);
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  return log.data();
}

void copy_color(GLuint from, GLuint to, Size size, int left) {
  const auto width = static_cast<GLint>(size.width);
  const auto height = static_cast<GLint>(size.height);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  glBlitFramebuffer(0, 0, width, height, left, 0, left + width, height, GL_COLOR_BUFFER_BIT,
                    GL_NEAREST);
}

}  // namespace

GlObject::GlObject(Kind kind) : kind_(kind) { calls_for(kind_).create(1, &id_); }

GlObject::~GlObject() { calls_for(kind_).destroy(1, &id_); }

void upload(GLenum target, const GlObject& buffer, std::span<const std::byte> bytes, GLenum usage) {
  glBindBuffer(target, buffer.id());
  glBufferData(target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), usage);
}

Program::Program(const char* vertex, std::initializer_list<const char*> fragment)
    : id_(glCreateProgram()) {
  const std::string messages =
      attach(id_, GL_VERTEX_SHADER, {vertex}) + attach(id_, GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(id_);
  GLint linked = GL_FALSE;
  glGetProgramiv(id_, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  std::array<char, 2048> log{};
  glGetProgramInfoLog(id_, log.size(), nullptr, log.data());
  glDeleteProgram(id_);
  throw std::runtime_error("the OpenGL driver refused a shader: " + messages + log.data());
}

std::uint32_t Canvas::max_side() {
  return std::min(integer(GL_MAX_RENDERBUFFER_SIZE), integer(GL_MAX_TEXTURE_SIZE));
}

void Canvas::allocate() {
  const auto width = static_cast<GLsizei>(size_.width);
  const auto height = static_cast<GLsizei>(size_.height);
  const GLsizei samples = std::min(integer(GL_MAX_SAMPLES), 4);

  glBindTexture(GL_TEXTURE_2D, picture_.id());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_.id());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, picture_.id(), 0);

  glBindFramebuffer(GL_FRAMEBUFFER, target_.id());
  const auto add = [&](const GlObject& buffer, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer.id());
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.id());
  };
  add(color_, GL_SRGB8_ALPHA8, GL_COLOR_ATTACHMENT0);
  add(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw std::runtime_error("the OpenGL driver has no room for a picture of this size");
  }
}

void Canvas::begin(Size size) {
  if (std::exchange(size_, size) != size) allocate();
  glBindFramebuffer(GL_FRAMEBUFFER, target_.id());
  glViewport(0, 0, static_cast<GLsizei>(size.width), static_cast<GLsizei>(size.height));
  glEnable(GL_FRAMEBUFFER_SRGB);
}

void Canvas::resolve() {
  copy_color(target_.id(), resolved_.id(), size_, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, target_.id());
}

Bitmap Canvas::read() const {
  Bitmap pixels(size_);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_.id());
  glReadPixels(0, 0, static_cast<GLsizei>(size_.width), static_cast<GLsizei>(size_.height), GL_RGBA,
               GL_UNSIGNED_BYTE, pixels.rgba.data());
  // OpenGL's rows start at the bottom.
  const auto row = [&](std::size_t y) { return pixels.rgba.data() + y * size_.width * 4; };
  for (std::size_t y = 0; y < size_.height / 2; ++y) {
    std::swap_ranges(row(y), row(y + 1), row(size_.height - 1 - y));
  }
  return pixels;
}

void Canvas::copy_to_window(int left) const {
  // The texels are encoded already, and must pass unchanged.
  glDisable(GL_FRAMEBUFFER_SRGB);
  copy_color(resolved_.id(), 0, size_, left);
}

}  // namespace meshkiln::viewer
