#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>

#include "formats/gltf/read/assembly.hpp"
#include "formats/gltf/read/draco.hpp"
#include "formats/gltf/read/stream_repairs.hpp"

namespace meshkiln::gltf::read {

/// As lenient as KHR_mesh_quantization, whether or not the file declares it.
[[nodiscard]] Shape shape_of(Semantic semantic);

/// One primitive of the file, and what its mesh and nodes ask of it.
struct PrimitiveSource {
  const PrimitiveRecord& record;
  /// The accessors whose colours have been checked, for all primitives.
  std::set<std::uint32_t>& colors_seen;
  Repairs& repairs;
  /// Null unless it was compressed.
  const DracoGeometry* draco = nullptr;
  std::size_t mesh = 0;
  std::size_t position_in_mesh = 0;
  /// The joints of the smallest skin that the mesh is used with.
  std::size_t joints = SIZE_MAX;

  [[nodiscard]] Location where() const;
};

/// Gives `primitive` its streams. One with nothing to draw is left without indices, after a
/// warning. Returns whether its normals are missing or not all finite.
[[nodiscard]] Result<bool> read_primitive(const Assembly& file, const PrimitiveSource& source,
                                          Primitive& primitive);

using DracoResults = std::map<const PrimitiveRecord*, DracoGeometry>;

/// Decodes the primitives that are compressed with Draco, on threads. Their sizes are checked
/// against the limits before any of them is.
[[nodiscard]] Result<DracoResults> decode_draco_primitives(const Assembly& file);

// Most primitives use their accessors as they are stored, and have no fault. Those need no warning,
// no new data and nothing that threads would have to share, so threads can read them in any order.
// `read_primitive` gives the same result for them, and takes all the others in the file's order.

/// Gives each such primitive its streams, and leaves the others untouched. The accessors must have
/// been scanned. Returns whether no primitive is left.
[[nodiscard]] bool read_plain_primitives(const Assembly& file);

}  // namespace meshkiln::gltf::read
