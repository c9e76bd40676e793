#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "formats/collada/document.hpp"
#include "material/source_material.hpp"

namespace meshkiln::collada {

/// The UV set behind each `texcoord` name of an effect. A name that is absent means set 0.
using UvBindings = std::map<std::string_view, std::uint32_t>;

/// Reads materials in the common profile, and the images that they use.
class EffectReader {
 public:
  EffectReader(TextureTable& textures, Log& log);

  [[nodiscard]] Material read(Element material, const UvBindings& uv_sets);

  /// The image of an `<image>` element, read the first time that it is asked for.
  [[nodiscard]] ImageIndex image(Element element, const ImageUse& use);

  /// Whether it is embedded or its file can be found. Warns of nothing.
  [[nodiscard]] bool resolves(Element image);

 private:
  TextureTable& textures_;
  Log& log_;
  /// In lower case.
  std::string tool_;
  std::map<Element, ImageIndex> images_;
};

}  // namespace meshkiln::collada
