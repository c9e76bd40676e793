#include "save/gltf/compress/compress.hpp"

#include "save/gltf/compress/parts.hpp"

namespace meshkiln::gltf {

Compressed compress(const Scene& source, const CompressOptions& options, const Executor& executor) {
  const Extents extents = extents_of(source);
  Compressed out{.scene = source};
  const std::vector<VertexLoss> losses = compress_meshes(out, extents, options, executor);
  compress_clips(out, extents, options, executor);
  bound_pose_error(out, source, extents, losses, executor);
  return out;
}

}  // namespace meshkiln::gltf
