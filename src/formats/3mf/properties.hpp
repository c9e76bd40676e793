#pragma once

// What a triangle's corners can be given: base materials, and the groups of the materials
// extension.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "formats/3mf/package.hpp"
#include "material/source_material.hpp"
#include "mesh/polygons/polygon_mesh.hpp"

namespace meshkiln::threemf {

/// One entry of a group.
struct Property {
  /// None means the plain material.
  MaterialIndex material{};
  /// Numbers of values in `Properties::colors` and `uvs`.
  std::uint32_t color = no_value;
  std::uint32_t uv = no_value;
};

/// The groups of all model parts. The arguments must outlive it.
class Properties {
 public:
  Properties(Package& package, ReadContext& context, Scene& scene);

  /// Reads the groups among a part's resources.
  void add_groups(const Part& part);

  /// Null if the part has no such group.
  [[nodiscard]] const std::vector<Property>* group(const Part& part, std::uint32_t id) const;
  /// `material`, or else the plain one. None if materials are not wanted.
  [[nodiscard]] MaterialIndex or_plain(MaterialIndex material);

  /// Four floats each.
  [[nodiscard]] std::span<const float> colors() const { return colors_; }
  /// Two floats each.
  [[nodiscard]] std::span<const float> uvs() const { return uvs_; }

 private:
  using Group = std::vector<Property>;
  using Key = std::pair<const Part*, std::uint32_t>;

  [[nodiscard]] Element resource(const Part& part, Element from, const char* attribute) const;
  [[nodiscard]] SourceMap texture(const Part& part, Element from, const char* attribute);
  [[nodiscard]] MaterialIndex add_material(const SourceMaterial& source);
  [[nodiscard]] std::uint32_t add_color(Vec4 color);
  [[nodiscard]] Vec4 color_of(const Property& property) const;
  [[nodiscard]] std::vector<Element> display_entries(const Part& part, Element group) const;

  [[nodiscard]] Group read_base_materials(const Part& part, Element group);
  [[nodiscard]] Group read_colors(const Part& part, Element group);
  [[nodiscard]] Group read_texture_coordinates(const Part& part, Element group);
  [[nodiscard]] Group read_composites(const Part& part, Element group);
  [[nodiscard]] Group read_layers(const Part& part, Element group);
  /// The same surface in white, for vertex colours to tint. None for a textured one.
  [[nodiscard]] MaterialIndex uncolored(MaterialIndex material);
  [[nodiscard]] Property blend(std::span<const Property> layers, std::span<const char> multiplies);

  Package& package_;
  ReadContext& context_;
  Scene& scene_;
  TextureTable textures_;
  std::map<Key, Element> resources_;
  std::map<Key, Group> groups_;
  std::map<std::string, ImageIndex> images_;
  std::map<MaterialIndex, MaterialIndex> uncolored_;
  std::vector<float> colors_;
  std::vector<float> uvs_;
  MaterialIndex plain_;
};

}  // namespace meshkiln::threemf
