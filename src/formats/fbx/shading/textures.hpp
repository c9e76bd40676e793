#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "formats/fbx/objects/graph.hpp"
#include "formats/fbx/objects/settings.hpp"
#include "material/source_material.hpp"

namespace meshkiln::fbx {

/// Follows texture objects to their images.
class TextureReader {
 public:
  TextureReader(const Graph& graph, const Settings& settings, TextureTable& table);

  /// Absent if no image feeds the texture. `attributes` are those of a primitive that uses the
  /// material, whose UV sets the texture may name.
  [[nodiscard]] SourceMap read(ObjectId texture, const ImageUse& use,
                               std::span<const Attribute> attributes);

  /// Of the textures on one input, the first whose image can be had, or else the first.
  [[nodiscard]] ObjectId first_layer(std::span<const ObjectId> layers);

  /// The authored path of the texture's image, or empty. Warns of no missing file.
  [[nodiscard]] const std::string& image_path(ObjectId texture);

 private:
  /// A texture that names an image, and what lies between it and the material.
  struct Found {
    ObjectId texture;
    bool is_layered = false;
    bool is_processed = false;
  };

  /// What all materials that use a texture have in common.
  struct Resolved {
    Found found;
    std::string path{};
    Record content{};
    std::string uv_set{};
    /// Without the image and the UV set.
    SourceMap map{};
  };

  const Resolved& resolved(ObjectId texture);
  [[nodiscard]] Resolved resolve(ObjectId texture) const;
  [[nodiscard]] bool has_image(ObjectId texture) const;
  [[nodiscard]] Found find_image_texture(ObjectId start) const;
  [[nodiscard]] std::string path_of(ObjectId texture) const;
  [[nodiscard]] Record content_of(ObjectId texture) const;
  ImageIndex image_of(const Resolved& texture, const ImageUse& use);

  const Graph& graph_;
  const Settings& settings_;
  TextureTable& table_;
  /// Exporters embed a file once, with the first video that names it.
  std::map<std::string_view, Record> contents_;
  /// The videos that have content of their own.
  std::map<ObjectId, Record> own_contents_;
  std::map<const char*, ImageIndex> embedded_;
  std::map<ObjectId, Resolved> resolved_;
};

}  // namespace meshkiln::fbx
