#pragma once

#include <map>
#include <span>
#include <vector>

#include "camera.hpp"
#include "gl.hpp"
#include "gpu_materials.hpp"
#include "gpu_mesh.hpp"
#include "meshkiln/runtime/instance.hpp"
#include "view_mode.hpp"

namespace meshkiln::viewer {

/// Turns an instance's draw list into OpenGL calls.
class Renderer {
 public:
  Renderer();

  /// Draws the instance as its last `update` left it. Null draws the background alone.
  const Canvas& render(const runtime::Instance* instance, const Orbit& camera, ViewMode mode,
                       Size size);

 private:
  /// How debug.frag.glsl colours a surface.
  enum class Paint : std::uint8_t { solid, clay, normals, checker, facing };
  /// Which fragments of a blended material are drawn. Other materials draw all of theirs.
  enum class Coverage : std::uint8_t { solid, all };

  void adopt(const runtime::Handle<runtime::SceneAsset>& scene);
  void use(const Program& program) const;
  void draw_shaded(std::span<const runtime::Draw> draws);
  void draw_surface(const runtime::Draw& draw, Coverage coverage);
  void draw_debug(const runtime::Instance& instance, ViewMode mode, float radius);
  void draw_shapes(const runtime::Instance& instance);
  void draw_edges(std::span<const runtime::Draw> draws, Vec3 color);
  void paint(std::span<const runtime::Draw> draws, Paint paint, Vec3 color = {});
  void submit(const Program& program, const runtime::Draw& draw);

  Program surface_;
  Program debug_;
  Canvas canvas_;
  Mat4 view_;
  Mat4 projection_;
  GlObject palette_{GlObject::Kind::buffer};
  GlObject palette_texture_{GlObject::Kind::texture};
  runtime::MeshAsset bone_;
  /// Keeps alive the assets whose addresses are the keys below.
  runtime::Handle<runtime::SceneAsset> scene_;
  /// One for each of the scene's shapes, once they have been shown.
  std::vector<runtime::MeshAsset> shapes_;
  std::map<const runtime::MeshAsset*, GpuMesh> meshes_;
  GpuMaterials materials_;
};

}  // namespace meshkiln::viewer
