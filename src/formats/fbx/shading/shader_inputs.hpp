#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fbx/objects/settings.hpp"
#include "formats/fbx/shading/textures.hpp"

namespace meshkiln::fbx {

/// A material's values and maps by name.
///
/// Vendors spell one input in several ways, so names are folded: "3dsMax|main|base_color" and
/// "Maya|baseColor" are both "|basecolor", and FBX's own "DiffuseColor" is "diffusecolor".
class ShaderInputs {
 public:
  /// `textures` are those that feed the material's properties. All arguments must outlive it.
  ShaderInputs(const Graph& graph, ObjectId material, std::span<const Link> textures,
               std::span<const Attribute> attributes, TextureReader& reader);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Under their exact names, and with the template's defaults.
  [[nodiscard]] const Properties& properties() const { return properties_; }
  [[nodiscard]] Record record() const { return record_; }

  /// These see the material's own properties only. A colour read as a number gives its mean.
  [[nodiscard]] bool has(std::string_view input) const { return values_.contains(input); }
  [[nodiscard]] float number(std::string_view input, float fallback) const;
  [[nodiscard]] Vec3 color(std::string_view input, Vec3 fallback) const;
  /// Within 0 and 1.
  [[nodiscard]] float share(std::string_view input, float fallback) const;

  /// The map of the first of these inputs that has one and is not switched off. `slot` is for
  /// warnings.
  [[nodiscard]] SourceMap map(std::initializer_list<std::string_view> inputs,
                              std::string_view slot) const;

  [[nodiscard]] bool has_map(std::string_view input) const { return textures_.contains(input); }
  /// Says that the input's map is left out on purpose.
  void pass_over(std::string_view input) const;
  /// Warns of the maps that nobody asked for, unless their image serves another input.
  void report_unused_maps() const;

  /// For a shader whose author names its inputs: the vendor's input with a map that is called one
  /// of `roles`, give or take a prefix and a word such as "Texture". Empty if there is none.
  [[nodiscard]] std::string_view map_input_for(std::initializer_list<std::string_view> roles) const;
  /// Whether a vendor's input whose name ends so is not zero.
  [[nodiscard]] bool is_any_on(std::string_view ending) const;

 private:
  const Graph& graph_;
  Record record_;
  std::string name_;
  Properties properties_;
  std::map<std::string, const Property*, std::less<>> values_;
  std::span<const Link> links_;
  /// Several on one input are layers.
  std::map<std::string, std::vector<ObjectId>, std::less<>> textures_;
  /// The textures that were read or passed over.
  mutable std::set<ObjectId> settled_;
  std::span<const Attribute> attributes_;
  TextureReader& reader_;
};

/// Tells the kind of shader from its inputs, and reads it by that shader's own rules.
[[nodiscard]] SourceMaterial read_shader(const ShaderInputs& inputs, const Settings& settings);

}  // namespace meshkiln::fbx
