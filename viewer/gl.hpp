#pragma once

// OpenGL objects that free themselves. All need the current context, also when they end.

#include <epoxy/gl.h>

#include <cstdint>
#include <initializer_list>
#include <span>

#include "bitmap.hpp"
#include "meshkiln/math.hpp"

namespace meshkiln::viewer {

class GlObject {
 public:
  enum class Kind : std::uint8_t {
    buffer,
    vertex_array,
    texture,
    sampler,
    framebuffer,
    renderbuffer
  };

  explicit GlObject(Kind kind);
  GlObject(const GlObject&) = delete;
  GlObject& operator=(const GlObject&) = delete;
  ~GlObject();

  [[nodiscard]] GLuint id() const { return id_; }

 private:
  Kind kind_;
  GLuint id_ = 0;
};

/// Binds the buffer and replaces its contents.
void upload(GLenum target, const GlObject& buffer, std::span<const std::byte> bytes, GLenum usage);

class Program {
 public:
  /// The fragment shader comes in pieces. Throws `std::runtime_error` if the driver refuses it.
  Program(const char* vertex, std::initializer_list<const char*> fragment);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { glDeleteProgram(id_); }

  void use() const { glUseProgram(id_); }

  // These set a uniform of the program in use, if it has one of that name.
  [[nodiscard]] GLint location(const char* name) const { return glGetUniformLocation(id_, name); }
  void set(const char* name, int value) const { glUniform1i(location(name), value); }
  void set(const char* name, float value) const { glUniform1f(location(name), value); }
  void set(const char* name, Vec3 v) const { glUniform3f(location(name), v.x, v.y, v.z); }
  void set(const char* name, Vec4 v) const { glUniform4f(location(name), v.x, v.y, v.z, v.w); }
  void set(const char* name, const Mat4& matrix) const {
    glUniformMatrix4fv(location(name), 1, GL_FALSE, matrix.m.data());
  }

 private:
  GLuint id_;
};

/// What a frame is drawn into: multisampled, and stored as sRGB, so that blending is linear.
class Canvas {
 public:
  /// The longest side that it may have.
  [[nodiscard]] static std::uint32_t max_side();

  /// Makes it the target, at this size. Throws `std::runtime_error` if the driver has no room.
  void begin(Size size);
  /// Averages the samples drawn so far into `picture`. Drawing may go on afterwards.
  void resolve();

  // These give what was last resolved.
  [[nodiscard]] const GlObject& picture() const { return picture_; }
  [[nodiscard]] Bitmap read() const;
  void copy_to_window(int left) const;

 private:
  void allocate();

  Size size_;
  GlObject target_{GlObject::Kind::framebuffer};
  GlObject color_{GlObject::Kind::renderbuffer};
  GlObject depth_{GlObject::Kind::renderbuffer};
  GlObject resolved_{GlObject::Kind::framebuffer};
  GlObject picture_{GlObject::Kind::texture};
};

}  // namespace meshkiln::viewer
