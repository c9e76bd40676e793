#include "renderer.hpp"

#include <algorithm>
#include <array>

#include "collision.hpp"
#include "shaders.hpp"
#include "skeleton.hpp"

namespace meshkiln::viewer {
namespace {

using runtime::Draw;
using runtime::Pass;

// Texture units after those of the material's maps.
constexpr int behind_unit = shaded_slots.size();
constexpr int palette_unit = behind_unit + 1;

// Linear colours.
constexpr Vec3 background{0.03f, 0.034f, 0.042f};
constexpr Vec3 shadowy{0.09f, 0.1f, 0.12f};
constexpr Vec3 wire{0.3f, 0.8f, 1};
constexpr Vec3 bone{1, 0.45f, 0.05f};
constexpr Vec3 shape_edge{0.1f, 1, 0.2f};

void set_enabled(GLenum feature, bool enabled) {
  if (enabled) {
    glEnable(feature);
  } else {
    glDisable(feature);
  }
}

/// The draws that show what lies behind them, the farthest first.
std::vector<const Draw*> see_through(std::span<const Draw> draws, const Mat4& view) {
  std::multimap<float, const Draw*> by_depth;
  for (const Draw& draw : draws) {
    if (draw.material->pass != Pass::blend && draw.material->pass != Pass::transmission) continue;
    const Mat4& world = draw.palette.empty() ? draw.world : draw.palette.front();
    const float depth = transform_point(view * world, draw.mesh->bounds.center()).z;
    by_depth.emplace(std::isnan(depth) ? 0 : depth, &draw);
  }
  std::vector<const Draw*> sorted;
  for (const auto& entry : by_depth) sorted.push_back(entry.second);
  return sorted;
}

}  // namespace

Renderer::Renderer()
    : surface_(shaders::mesh_vert,
               {shaders::varyings, shaders::environment, shaders::surface_frag}),
      debug_(shaders::mesh_vert, {shaders::varyings, shaders::debug_frag}),
      bone_(bone_mesh()) {
  const Mat4 identity;
  upload(GL_TEXTURE_BUFFER, palette_, std::as_bytes(std::span(identity.m)), GL_STREAM_DRAW);
  glActiveTexture(GL_TEXTURE0 + palette_unit);
  glBindTexture(GL_TEXTURE_BUFFER, palette_texture_.id());
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, palette_.id());
}

const Canvas& Renderer::render(const runtime::Instance* instance, const Orbit& camera,
                               ViewMode mode, Size size) {
  view_ = camera.view();
  projection_ = camera.projection(aspect_ratio(size));
  canvas_.begin(size);
  glClearColor(background.x, background.y, background.z, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glPointSize(std::max(2.0f, static_cast<float>(size.height) / 250));
  if (instance != nullptr) {
    adopt(instance->scene());
    // A file with only a rig and its clips would show nothing.
    const auto has_mesh = [](const runtime::SceneNode& node) { return node.mesh != nullptr; };
    if (std::ranges::none_of(scene_->nodes, has_mesh)) mode = ViewMode::skeleton;
    if (mode == ViewMode::shaded) {
      draw_shaded(instance->draws());
    } else {
      draw_debug(*instance, mode, camera.radius());
    }
  }
  canvas_.resolve();
  return canvas_;
}

void Renderer::adopt(const runtime::Handle<runtime::SceneAsset>& scene) {
  if (scene == scene_) return;
  meshes_.clear();
  shapes_.clear();
  materials_.forget_textures();
  scene_ = scene;
}

void Renderer::use(const Program& program) const {
  program.use();
  program.set("view", view_);
  program.set("projection", projection_);
  program.set("palette", palette_unit);
  program.set("behind", behind_unit);
}

void Renderer::draw_shaded(std::span<const Draw> draws) {
  use(surface_);
  // Blended materials are often solid for the most part. Drawing those parts with the opaque ones
  // lets the depth buffer order them, which sorting whole meshes cannot.
  for (const Draw& draw : draws) {
    if (draw.material->pass != Pass::transmission) draw_surface(draw, Coverage::solid);
  }

  const std::vector<const Draw*> sorted = see_through(draws, view_);
  const auto transmits = [](const Draw* draw) {
    return draw->material->pass == Pass::transmission;
  };
  if (std::ranges::any_of(sorted, transmits)) {
    // Glass shows the opaque scene, and rough glass shows one of its blurrier mips.
    canvas_.resolve();
    glActiveTexture(GL_TEXTURE0 + behind_unit);
    glBindTexture(GL_TEXTURE_2D, canvas_.picture().id());
    glGenerateMipmap(GL_TEXTURE_2D);
  }

  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  for (const Draw* draw : sorted) {
    glDepthMask(draw->material->values.alpha_mode != AlphaMode::blend);
    draw_surface(*draw, Coverage::all);
  }
  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
}

void Renderer::draw_surface(const Draw& draw, Coverage coverage) {
  const Material& values = draw.material->values;
  const bool blends = values.alpha_mode == AlphaMode::blend;
  float cutoff = values.alpha_mode == AlphaMode::mask ? values.alpha_cutoff : -1;
  if (blends && coverage == Coverage::solid) cutoff = 0.995f;
  materials_.bind(surface_, *draw.material);
  surface_.set("alpha_cutoff", cutoff);
  surface_.set("blends", blends && coverage == Coverage::all);
  set_enabled(GL_CULL_FACE, !values.double_sided);
  submit(surface_, draw);
}

void Renderer::draw_debug(const runtime::Instance& instance, ViewMode mode, float radius) {
  use(debug_);
  glDisable(GL_CULL_FACE);
  const std::span<const Draw> draws = instance.draws();
  if (mode == ViewMode::wireframe) {
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 1);
    paint(draws, Paint::clay, shadowy);
    glDisable(GL_POLYGON_OFFSET_FILL);
    draw_edges(draws, wire);
  } else if (mode == ViewMode::collision) {
    paint(draws, Paint::clay, shadowy);
    draw_shapes(instance);
  } else if (mode == ViewMode::skeleton) {
    paint(draws, Paint::clay, shadowy);
    const std::vector<Transform> bones = place_bones(instance, radius / 25);
    const std::array skeleton{Draw{.mesh = &bone_, .instances = bones}};
    glClear(GL_DEPTH_BUFFER_BIT);
    if (!bones.empty()) paint(skeleton, Paint::clay, bone);
  } else if (mode == ViewMode::backfaces) {
    paint(draws, Paint::facing);
  } else {
    paint(draws, mode == ViewMode::uv ? Paint::checker : Paint::normals);
  }
}

/// Through the meshes, which they often lie within.
void Renderer::draw_shapes(const runtime::Instance& instance) {
  const std::span<const runtime::SceneShape> shapes = instance.shapes();
  while (shapes_.size() < shapes.size()) shapes_.push_back(shape_mesh(shapes[shapes_.size()]));
  std::vector<Draw> draws;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    draws.push_back({.mesh = &shapes_[i],
                     .world = instance.world()[shapes[i].node],
                     .instances = scene_->nodes[shapes[i].node].instances.transforms.span()});
  }
  glClear(GL_DEPTH_BUFFER_BIT);
  draw_edges(draws, shape_edge);
}

void Renderer::draw_edges(std::span<const Draw> draws, Vec3 color) {
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  glDepthFunc(GL_LEQUAL);
  paint(draws, Paint::solid, color);
  glDepthFunc(GL_LESS);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void Renderer::paint(std::span<const Draw> draws, Paint paint, Vec3 color) {
  debug_.set("paint", static_cast<int>(paint));
  debug_.set("paint_color", color);
  for (const Draw& draw : draws) submit(debug_, draw);
}

void Renderer::submit(const Program& program, const Draw& draw) {
  GpuMesh& mesh = meshes_.try_emplace(draw.mesh, *draw.mesh).first->second;
  mesh.morph(draw.morph_weights);
  mesh.set_quantization(program);
  const bool skinned = !draw.palette.empty();
  if (skinned) upload(GL_TEXTURE_BUFFER, palette_, std::as_bytes(draw.palette), GL_STREAM_DRAW);
  program.set("skinned", skinned);
  program.set("has_faces", draw.mesh->submeshes[draw.submesh].topology == Topology::triangles);

  // A mirror turns the winding around, so mirrored copies need a call of their own.
  const bool skin_mirrors = skinned && determinant(draw.palette.front()) < 0;
  std::vector<Mat4> plain;
  std::vector<Mat4> mirrored;
  const auto place = [&](const Mat4& matrix) {
    ((determinant(matrix) < 0) == skin_mirrors ? plain : mirrored).push_back(matrix);
  };
  if (draw.instances.empty()) place(draw.world);
  for (const Transform& instance : draw.instances) place(draw.world * to_matrix(instance));
  for (const std::vector<Mat4>* placements : {&plain, &mirrored}) {
    glFrontFace(placements == &plain ? GL_CCW : GL_CW);
    if (!placements->empty()) mesh.draw(draw.part(), *placements);
  }
}

}  // namespace meshkiln::viewer
