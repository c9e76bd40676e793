#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "cli/console.hpp"
#include "cli/inspect/report.hpp"
#include "cli/table.hpp"
#include "core/text.hpp"
#include "formats/gltf/schema.hpp"
#include "scene/node_marks.hpp"

namespace meshkiln::cli {
namespace {

constexpr std::size_t most_rows = 20;
constexpr std::size_t most_nodes = 40;
constexpr std::size_t most_in_cell = 3;
constexpr std::size_t longest_name = 40;
/// Deeper nodes state their depth instead, so that a line never grows with it.
constexpr std::size_t most_indents = 16;

std::string unless_zero(std::uint64_t count) { return count == 0 ? "" : with_commas(count); }

std::string number(float value) {
  const bool is_large = std::abs(value) >= 1000 && std::abs(value) < 1e9f;
  return is_large ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value + 0.0f);
}

std::string joined(const std::vector<std::string>& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) {
    if (!word.empty()) text.append(text.empty() ? "" : separator).append(word);
  }
  return text;
}

std::string numbers(Vec3 v, std::string_view separator) {
  return joined({number(v.x), number(v.y), number(v.z)}, separator);
}

std::string corner_of(Vec3 v, Vec3d origin) {
  if (origin == Vec3d{}) return numbers(v, ", ");
  return fmt::format("{:.3f}, {:.3f}, {:.3f}", origin.x + v.x, origin.y + v.y, origin.z + v.z);
}

std::string color_of(Vec3 v) { return fmt::format("{:.2f} {:.2f} {:.2f}", v.x, v.y, v.z); }

class TableReport {
 public:
  TableReport(const Model& model, const Summary& summary, bool all)
      : model_(model), scene_(model.scene), summary_(summary), all_(all) {}

  void print(const std::string& path) {
    overview(path);
    nodes();
    meshes();
    materials();
    textures();
    skins();
    clips();
    cameras();
    lights();
    section("Variants", scene_.variants.size(), {{""}},
            [&](Table& table, std::size_t i) { table.add({label(VariantIndex(i))}); });
    warnings();
  }

 private:
  [[nodiscard]] std::string text(std::string_view raw) const {
    return all_ ? printable(raw) : shortened(printable(raw), longest_name);
  }

  template <class T>
  [[nodiscard]] std::string label(Index<T> index) const {
    const std::string& name = scene_[index].name;
    return name.empty() ? fmt::format("#{}", index.value) : text(name);
  }

  [[nodiscard]] std::string image_label(ImageIndex index) const {
    const Image& image = scene_[index];
    const std::string name = image.authored_path.empty() ? label(index) : text(image.authored_path);
    const std::string_view status = status_of(image);
    return status == "found" ? name : fmt::format("{} ({})", name, status);
  }

  [[nodiscard]] std::string cell(std::vector<std::string> words, std::size_t most) const {
    if (all_ || words.size() <= most) return joined(words, ", ");
    const std::size_t more = words.size() - most;
    words.resize(most);
    return fmt::format("{} +{}", joined(words, ", "), with_commas(more));
  }

  static void print_heading(std::string_view title, std::size_t count) {
    print_line(fmt::format("\n{} ({})", title, with_commas(count)));
  }

  static void print_rest(std::size_t count) {
    if (count != 0)
      print_line(fmt::format("  … and {} more; --all lists them", with_commas(count)));
  }

  template <class AddRow>
  void section(std::string_view title, std::size_t count, Table table, const AddRow& add_row,
               std::size_t most = most_rows) const {
    if (count == 0) return;
    const std::size_t shown = all_ ? count : std::min(count, most);
    for (std::size_t i = 0; i < shown; ++i) add_row(table, i);
    print_heading(title, count);
    table.print();
    print_rest(count - shown);
  }

  void overview(const std::string& path) const {
    const GeometrySummary& geometry = summary_.geometry;
    const SourceInfo& source = scene_.source;
    print_line(printable(path));
    Table table{{""}, {""}};
    table.add({"Format", joined({model_.format, text(source.version)}, " ")});
    if (!source.generator.empty()) table.add({"Written by", text(source.generator)});
    if (!source.copyright.empty()) table.add({"Copyright", text(source.copyright)});
    table.add({"Geometry",
               joined({counted(geometry.triangles, "triangle", "triangles"),
                       geometry.lines != 0 ? counted(geometry.lines, "line", "lines") : "",
                       geometry.points != 0 ? counted(geometry.points, "point", "points") : "",
                       counted(geometry.vertices, "vertex", "vertices")},
                      ", ")});
    if (const Bounds& bounds = summary_.bounds; !bounds.empty()) {
      table.add({"Size", numbers(bounds.size(), " × ") + " m" +
                             (source.states_space ? "" : " (the format states no unit)")});
      table.add({"Bounds", fmt::format("({}) to ({})", corner_of(bounds.min, summary_.origin),
                                       corner_of(bounds.max, summary_.origin))});
    }
    table.add(
        {"GPU memory", fmt::format("{} ({} geometry, {} textures)",
                                   byte_size(geometry.bytes + summary_.texture_bytes),
                                   byte_size(geometry.bytes), byte_size(summary_.texture_bytes))});
    table.print();
  }

  [[nodiscard]] std::string contents_of(const TreeEntry& entry, bool is_joint) const {
    const Node& node = scene_[entry.node];
    const std::size_t instances = node.instances.transforms.size();
    return joined(
        {node.mesh ? "mesh " + label(node.mesh) : "",
         instances != 0 ? counted(instances, "instance", "instances") : "",
         node.materials.empty() ? "" : "own materials", node.skin ? "skin " + label(node.skin) : "",
         node.camera ? "camera " + label(node.camera) : "",
         node.light ? "light " + label(node.light) : "", is_joint ? "joint" : "",
         node.lod_level ? fmt::format("LOD {}", *node.lod_level) : "",
         node.collision == Collision::none ? ""
                                           : fmt::format("{} collision", name_of(node.collision)),
         node.visible ? "" : "hidden",
         entry.in_default_scene || entry.parent ? "" : "not in the default scene"},
        ", ");
  }

  /// `is_last` says for each depth whether the latest node there was its parent's last child.
  [[nodiscard]] std::string branch_to(const TreeEntry& entry, std::vector<bool>& is_last) const {
    is_last.resize(entry.depth + 1);
    if (!entry.parent) return "";
    is_last[entry.depth] = scene_[entry.parent].children.back() == entry.node;
    std::string branch;
    for (std::size_t depth = 1; depth < std::min(entry.depth, most_indents); ++depth) {
      branch += is_last[depth] ? "  " : "│ ";
    }
    if (entry.depth > most_indents) return fmt::format("{}  (depth {}) ", branch, entry.depth);
    return branch + (is_last[entry.depth] ? "└ " : "├ ");
  }

  void nodes() const {
    std::vector<bool> is_joint(scene_.nodes.size());
    for (const Skin& skin : scene_.skins) {
      for (const NodeIndex joint : skin.joints) is_joint[joint.value] = true;
    }
    std::vector<bool> is_last;
    const auto add_row = [&](Table& table, std::size_t i) {
      const TreeEntry& entry = summary_.tree[i];
      table.add({branch_to(entry, is_last) + label(entry.node),
                 contents_of(entry, is_joint[entry.node.value])});
    };
    section("Nodes", summary_.tree.size(), {{""}, {""}}, add_row, most_nodes);
  }

  void meshes() const {
    const Table columns{{"Name"},
                        {"Triangles", Align::right},
                        {"Lines", Align::right},
                        {"Points", Align::right},
                        {"Vertices", Align::right},
                        {"Morphs", Align::right},
                        {"Drawn", Align::right},
                        {"Memory", Align::right},
                        {"Attributes"},
                        {"Materials"}};
    section("Meshes", scene_.meshes.size(), columns, [&](Table& table, std::size_t i) {
      const Mesh& mesh = scene_.meshes[i];
      const GeometrySummary& geometry = summary_.meshes[i].geometry;
      std::vector<std::string> attributes;
      for (const std::string& name : attribute_names(mesh)) attributes.push_back(text(name));
      std::vector<std::string> materials;
      for (const MaterialIndex material : materials_of(mesh)) materials.push_back(label(material));
      table.add({label(MeshIndex(i)), with_commas(geometry.triangles), unless_zero(geometry.lines),
                 unless_zero(geometry.points), with_commas(geometry.vertices),
                 unless_zero(mesh.morphs.size()), with_commas(summary_.meshes[i].instances) + "×",
                 byte_size(geometry.bytes), cell(attributes, 8), cell(materials, most_in_cell)});
    });
  }

  void materials() const {
    const Table columns{
        {"Name"},  {"Base colour"}, {"Metallic", Align::right}, {"Roughness", Align::right},
        {"Alpha"}, {"Features"}};
    section("Materials", scene_.materials.size(), columns, [&](Table& table, std::size_t i) {
      const Material& material = scene_.materials[i];
      const Vec4 color = material.base_color;
      std::string alpha = lowercase(gltf::to_gltf(gltf::alpha_modes, material.alpha_mode));
      if (material.alpha_mode != AlphaMode::opaque) alpha += fmt::format(" {:.2f}", color.w);
      std::vector<std::string> features = layer_names(material);
      if (material.double_sided) features.emplace_back("double-sided");
      table.add({label(MaterialIndex(i)), color_of({color.x, color.y, color.z}),
                 fmt::format("{:.2f}", material.metallic),
                 fmt::format("{:.2f}", material.roughness), alpha, joined(features, ", ")});
    });
  }

  void textures() const {
    std::vector<std::pair<MaterialIndex, const TextureBinding*>> uses;
    for (std::size_t i = 0; i < scene_.materials.size(); ++i) {
      for (const TextureBinding& binding : scene_.materials[i].textures) {
        uses.emplace_back(MaterialIndex(i), &binding);
      }
    }
    const Table columns{{"Material"},
                        {"Slot"},
                        {"UV set", Align::right},
                        {"Size", Align::right},
                        {"Memory", Align::right},
                        {"Image"}};
    section("Texture slots", uses.size(), columns, [&](Table& table, std::size_t i) {
      const TextureBinding& binding = *uses[i].second;
      const TextureSummary& texture = summary_.textures[binding.texture.value];
      std::vector<std::string> images;
      for (const ImageIndex image : texture.images) images.push_back(image_label(image));
      const bool is_known = texture.bytes != 0;
      table.add({i > 0 && uses[i - 1].first == uses[i].first ? "" : label(uses[i].first),
                 std::string(name_of(binding.slot)), unless_zero(binding.uv_set),
                 is_known ? fmt::format("{} × {}", texture.size.width, texture.size.height) : "",
                 is_known ? byte_size(texture.bytes) : "",
                 (scene_[binding.texture].recipe ? "made from " : "") + joined(images, ", ")});
    });
  }

  void skins() const {
    const Table columns{{"Name"}, {"Joints", Align::right}, {"First joint"}, {"Skeleton"}};
    section("Skins", scene_.skins.size(), columns, [&](Table& table, std::size_t i) {
      const Skin& skin = scene_.skins[i];
      table.add({label(SkinIndex(i)), with_commas(skin.joints.size()), label(skin.joints.front()),
                 skin.skeleton ? label(skin.skeleton) : ""});
    });
  }

  void clips() const {
    const Table columns{
        {"Name"}, {"Duration", Align::right}, {"Channels", Align::right}, {"Keys", Align::right}};
    section("Clips", scene_.clips.size(), columns, [&](Table& table, std::size_t i) {
      const Clip& clip = scene_.clips[i];
      table.add({label(ClipIndex(i)), fmt::format("{:.2f} s", clip.duration()),
                 with_commas(clip.channels.size()), with_commas(key_count(clip))});
    });
  }

  void cameras() const {
    const Table columns{
        {"Name"}, {"Projection"}, {"View"}, {"Near", Align::right}, {"Far", Align::right}};
    section("Cameras", scene_.cameras.size(), columns, [&](Table& table, std::size_t i) {
      const Camera& camera = scene_.cameras[i];
      const std::string view =
          camera.projection == Projection::perspective
              ? fmt::format("{:.1f}° high", camera.vertical_fov * 180 / std::numbers::pi)
              : number(camera.half_size.x * 2) + " × " + number(camera.half_size.y * 2) + " m";
      table.add({label(CameraIndex(i)),
                 std::string(gltf::to_gltf(gltf::projections, camera.projection)), view,
                 number(camera.near_plane) + " m",
                 camera.far_plane == 0 ? "none" : number(camera.far_plane) + " m"});
    });
  }

  void lights() const {
    const Table columns{
        {"Name"}, {"Type"}, {"Colour"}, {"Intensity", Align::right}, {"Range", Align::right}};
    section("Lights", scene_.lights.size(), columns, [&](Table& table, std::size_t i) {
      const Light& light = scene_.lights[i];
      table.add({label(LightIndex(i)), std::string(gltf::to_gltf(gltf::light_types, light.type)),
                 color_of(light.color),
                 number(light.intensity) + (light.type == LightType::directional ? " lx" : " cd"),
                 light.range == 0 ? "" : number(light.range) + " m"});
    });
  }

  void warnings() const {
    const std::size_t count = model_.warnings.size();
    if (count == 0) return;
    print_heading("Warnings", count);
    const std::size_t shown = all_ ? count : std::min(count, most_rows);
    for (std::size_t i = 0; i < shown; ++i) {
      std::string line = "  ";
      for (const char c :
           to_string(without_repeated_hint(std::span(model_.warnings).first(shown), i))) {
        line += c;
        if (c == '\n') line += "  ";
      }
      print_line(line);
    }
    print_rest(count - shown);
  }

  const Model& model_;
  const Scene& scene_;
  const Summary& summary_;
  bool all_;
};

}  // namespace

void print_tables(const std::string& path, const Model& model, const Summary& summary, bool all) {
  TableReport(model, summary, all).print(path);
}

}  // namespace meshkiln::cli
