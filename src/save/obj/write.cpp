#include "save/obj/write.hpp"

#include "core/parallel.hpp"
#include "core/try.hpp"
#include "save/obj/parts.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln::obj {
namespace {

/// Makes set 0 the UVs that each primitive's material uses.
Scene with_main_uvs(Scene scene) {
  for (Mesh& mesh : scene.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      if (!primitive.material) continue;
      const Attribute* uvs = primitive.find(Semantic::uv, main_uv_set(scene[primitive.material]));
      if (uvs != nullptr) primitive.set({.semantic = Semantic::uv, .stream = uvs->stream});
    }
  }
  return scene;
}

}  // namespace

Result<std::vector<Bytes>> obj_pieces(const Scene& scene, const SaveOptions& options,
                                      SideFiles& files, WriteLog& log) {
  log.set_loss_hint("OBJ cannot hold it; write GLB or glTF to keep it");
  report_losses(scene, log);
  const Scene source = with_main_uvs(scene);
  const PoseByOrigins placed = rest_pose_by_origins(source);
  MESHKILN_TRY(const FlatScene flat, flatten(source, {.tangents = false,
                                                      .hidden = true,
                                                      .pose = &placed.pose,
                                                      .limits = options.limits,
                                                      .executor = options.executor}));
  const Library library = write_library(source, flat, options, files, log);
  return write_geometry(source, flat, placed.origins, library, files.close(),
                        executor_or_default(options.executor), log);
}

}  // namespace meshkiln::obj
