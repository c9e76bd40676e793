#include "formats/gltf/read/draco.hpp"

namespace meshkiln::gltf::read {

bool can_decode_draco() { return false; }

DracoCounts draco_counts(std::span<const std::byte> /*data*/) { return {}; }

Result<DracoGeometry> decode_draco(std::span<const std::byte> /*data*/,
                                   std::span<const DracoAttribute> /*attributes*/,
                                   const Location& where, bool /*is_fused*/) {
  return draco_disabled(where);
}

}  // namespace meshkiln::gltf::read
