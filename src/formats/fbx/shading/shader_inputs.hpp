#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/fbx/objects/settings.hpp"
#include "formats/fbx/shading/shader_inputs.hpp"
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

 private:
  Record record_;
  std::string name_;
  Properties properties_;
  std::map<std::string, const Property*, std::less<>> values_;
  std::map<std::string, ObjectId, std::less<>> textures_;
  std::span<const Attribute> attributes_;
  TextureReader& reader_;
};

/// Tells the kind of shader from its inputs, and reads it by that shader's own rules.
[[nodiscard]] SourceMaterial read_shader(const ShaderInputs& inputs, const Settings& settings);

}  // namespace meshkiln::fbx
