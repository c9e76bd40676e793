#pragma once

// From Assimp's scene, which has passed its own validation, to ours. Its importers differ in their
// conventions, so `kind` names the format by its usual extension, such as "smd".

#include <assimp/scene.h>

#include <span>
#include <string>
#include <vector>

#include "assimp/stated_materials.hpp"
#include "core/code_page.hpp"
#include "core/text.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln::assimp {

[[nodiscard]] inline std::string text_of(const aiString& text, ReadContext& context) {
  if (is_utf8(text.C_Str())) return text.C_Str();
  const CodePage* page = find_code_page(context.options().encoding);
  if (page == nullptr) context.warn(not_utf8(text.C_Str()));
  return to_utf8(text.C_Str(), page);
}

[[nodiscard]] inline Vec3 to_vec3(const aiVector3D& v) { return {v.x, v.y, v.z}; }

/// One material for each of Assimp's, in its order.
[[nodiscard]] StatedMaterials materials_of(const aiScene& source, std::string_view kind,
                                           ReadContext& context);

/// The nodes, root first, with their meshes, skins, cameras, lights and clips.
[[nodiscard]] Result<void> add_nodes(const aiScene& source, std::string_view kind,
                                     ReadContext& context, Scene& scene);

/// Bakes axes and unit into a finished scene.
[[nodiscard]] Result<void> settle_space(std::string_view kind, ReadContext& context, Scene& scene);

struct ConvertedMesh {
  /// Triangles, lines and points. Joints are numbered as the mesh's bones.
  std::vector<Primitive> primitives{};
  std::vector<Morph> morphs{};
  /// Whether some vertex has no bone, and so is weighted to a joint after the last bone.
  bool needs_spare_joint = false;
};

[[nodiscard]] Result<ConvertedMesh> convert_mesh(const aiMesh& mesh, ReadContext& context);

}  // namespace meshkiln::assimp
