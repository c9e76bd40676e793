#include <array>

#include "cli/inspect/report.hpp"
#include "core/json_writer.hpp"
#include "core/text.hpp"
#include "formats/gltf/schema.hpp"
#include "scene/node_marks.hpp"

namespace meshkiln::cli {
namespace {

class JsonReport {
 public:
  JsonReport(const Model& model, const Summary& summary, bool indents)
      : model_(model), scene_(model.scene), summary_(summary), json_(indents) {}

  std::string write(const std::string& path) {
    json_.begin_object().field("file", path).field("format", model_.format);
    json_.field("version", scene_.source.version).field("generator", scene_.source.generator);
    json_.field("copyright", scene_.source.copyright);
    counts(summary_.geometry);
    size();
    json_.key("gpu_bytes").begin_object();
    json_.field("geometry", summary_.geometry.bytes).field("textures", summary_.texture_bytes);
    json_.field("total", summary_.geometry.bytes + summary_.texture_bytes).end_object();

    std::vector<TreeEntry> entries(scene_.nodes.size());
    for (const TreeEntry& entry : summary_.tree) entries[entry.node.value] = entry;
    list("nodes", scene_.nodes, [&](std::size_t i) { node(entries[i]); });
    list("meshes", scene_.meshes, [&](std::size_t i) { mesh(i); });
    list("materials", scene_.materials, [&](std::size_t i) { material(scene_.materials[i]); });
    list("images", scene_.images, [&](std::size_t i) { image(scene_.images[i]); });
    list("skins", scene_.skins, [&](std::size_t i) { skin(scene_.skins[i]); });
    list("clips", scene_.clips, [&](std::size_t i) { clip(scene_.clips[i]); });
    list("cameras", scene_.cameras, [&](std::size_t i) { camera(scene_.cameras[i]); });
    list("lights", scene_.lights, [&](std::size_t i) { light(scene_.lights[i]); });
    list("variants", scene_.variants, [](std::size_t) {});

    json_.key("warnings").begin_array();
    for (const Diagnostic& warning : model_.warnings) json_.raw(meshkiln::to_json(warning));
    return json_.end_array().end_object().take();
  }

 private:
  /// Each object gets its name, and then whatever `write_members` adds.
  template <class T, class Write>
  void list(std::string_view key, const std::vector<T>& objects, const Write& write_members) {
    json_.key(key).begin_array();
    for (std::size_t i = 0; i < objects.size(); ++i) {
      json_.begin_object().field("name", objects[i].name);
      write_members(i);
      json_.end_object();
    }
    json_.end_array();
  }

  template <class T>
  void reference(std::string_view key, Index<T> index) {
    json_.key(key).raw(index ? std::to_string(index.value) : "null");
  }

  template <class T>
  void references(std::string_view key, const std::vector<Index<T>>& indices) {
    json_.key(key).begin_array();
    for (const Index<T> index : indices) json_.value(index.value);
    json_.end_array();
  }

  void vector(std::string_view key, Vec3 v) { json_.field(key, std::array{v.x, v.y, v.z}); }

  void corner(std::string_view key, Vec3 v) {
    const Vec3d origin = summary_.origin;
    if (origin == Vec3d{}) return vector(key, v);
    json_.field(key, std::array{origin.x + v.x, origin.y + v.y, origin.z + v.z});
  }

  void counts(const GeometrySummary& geometry) {
    json_.field("triangles", geometry.triangles).field("vertices", geometry.vertices);
    json_.field("lines", geometry.lines).field("points", geometry.points);
  }

  void size() {
    const Bounds& bounds = summary_.bounds;
    json_.key("bounds").begin_object();
    corner("min", bounds.empty() ? Vec3{} : bounds.min);
    corner("max", bounds.empty() ? Vec3{} : bounds.max);
    json_.end_object();
    vector("size", bounds.size());
    json_.field("states_space", scene_.source.states_space);
  }

  void node(const TreeEntry& entry) {
    const Node& node = scene_[entry.node];
    reference("parent", entry.parent);
    reference("mesh", node.mesh);
    reference("skin", node.skin);
    reference("camera", node.camera);
    reference("light", node.light);
    json_.field("instances", node.instances.transforms.size()).field("visible", node.visible);
    json_.field("collision", name_of(node.collision));
    json_.key("lod_level").raw(node.lod_level ? std::to_string(*node.lod_level) : "null");
    json_.field("in_default_scene", entry.in_default_scene);
  }

  void mesh(std::size_t index) {
    const Mesh& mesh = scene_.meshes[index];
    const MeshSummary& summary = summary_.meshes[index];
    json_.field("primitives", mesh.primitives.size());
    counts(summary.geometry);
    json_.field("instances", summary.instances).field("gpu_bytes", summary.geometry.bytes);
    json_.field("attributes", attribute_names(mesh));
    references("materials", materials_of(mesh));
    list("morphs", mesh.morphs,
         [&](std::size_t i) { json_.field("weight", mesh.morphs[i].weight); });
  }

  void material(const Material& material) {
    const Vec4 color = material.base_color;
    json_.field("base_color", std::array{color.x, color.y, color.z, color.w});
    json_.field("metallic", material.metallic).field("roughness", material.roughness);
    json_.field("alpha_mode", lowercase(gltf::to_gltf(gltf::alpha_modes, material.alpha_mode)));
    json_.field("double_sided", material.double_sided).field("layers", layer_names(material));
    json_.key("textures").begin_array();
    for (const TextureBinding& binding : material.textures) {
      const TextureSummary& texture = summary_.textures[binding.texture.value];
      json_.begin_object().field("slot", name_of(binding.slot)).field("uv_set", binding.uv_set);
      references("images", texture.images);
      json_.field("width", texture.size.width).field("height", texture.size.height);
      json_.field("gpu_bytes", texture.bytes).end_object();
    }
    json_.end_array();
  }

  void image(const Image& image) {
    json_.field("status", status_of(image)).field("type", name_of(image.type));
    json_.field("authored_path", image.authored_path).field("path", image.path);
    json_.field("file_bytes", image.data.size());
  }

  void skin(const Skin& skin) {
    references("joints", skin.joints);
    reference("skeleton", skin.skeleton);
  }

  void clip(const Clip& clip) {
    json_.field("duration", clip.duration()).field("channels", clip.channels.size());
    json_.field("keys", key_count(clip));
  }

  void camera(const Camera& camera) {
    json_.field("projection", gltf::to_gltf(gltf::projections, camera.projection));
    if (camera.projection == Projection::perspective) {
      json_.field("vertical_fov", camera.vertical_fov);
    } else {
      json_.field("half_size", std::array{camera.half_size.x, camera.half_size.y});
    }
    json_.field("near_plane", camera.near_plane).field("far_plane", camera.far_plane);
  }

  void light(const Light& light) {
    json_.field("type", gltf::to_gltf(gltf::light_types, light.type));
    vector("color", light.color);
    json_.field("intensity", light.intensity).field("range", light.range);
  }

  const Model& model_;
  const Scene& scene_;
  const Summary& summary_;
  JsonWriter json_;
};

}  // namespace

std::string to_json(const std::string& path, const Model& model, const Summary& summary,
                    bool indents) {
  return JsonReport(model, summary, indents).write(path);
}

}  // namespace meshkiln::cli
