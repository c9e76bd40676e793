#include "formats/collada/names.hpp"

#include <string>

#include "core/fbx_escapes.hpp"
#include "core/text.hpp"

namespace meshkiln::collada {

void unescape_names(Scene& scene, const CodePage* page, ReadContext& context) {
  const auto unescape_all = [&](auto& objects) {
    for (auto& object : objects) {
      if (object.name.find(fbx_escape) == std::string::npos) continue;
      const std::string bytes = without_fbx_escapes(object.name);
      if (page == nullptr && !is_utf8(bytes)) context.warn(not_utf8(bytes));
      object.name = to_utf8(bytes, page);
    }
  };
  unescape_all(scene.root_lists);
  unescape_all(scene.nodes);
  unescape_all(scene.meshes);
  for (Mesh& mesh : scene.meshes) unescape_all(mesh.morphs);
  unescape_all(scene.skins);
  unescape_all(scene.materials);
  unescape_all(scene.images);
  unescape_all(scene.cameras);
  unescape_all(scene.lights);
  unescape_all(scene.clips);
}

}  // namespace meshkiln::collada
