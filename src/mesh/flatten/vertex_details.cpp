#include "meshkiln/vertex_details.hpp"

#include <fmt/core.h>

#include "core/detail_fields.hpp"

namespace meshkiln {

Description describe(const AttributeMissing& detail) {
  const std::string mesh = detail.mesh.empty() ? "the mesh" : fmt::format("mesh '{}'", detail.mesh);
  return {.message = fmt::format("{} comes without '{}' values", mesh, detail.attribute),
          .json = detail_fields("attribute", detail.attribute, "mesh", detail.mesh)};
}

Description describe(const AttributeCountMismatch& detail) {
  return {.message = fmt::format("primitive {} has {} '{}' values for {} vertices",
                                 detail.primitive, detail.count, detail.attribute, detail.vertices),
          .json = detail_fields("attribute", detail.attribute, "primitive", detail.primitive,
                                "count", detail.count, "vertices", detail.vertices)};
}

Description describe(const MorphCountMismatch& detail) {
  return {.message = fmt::format("primitive {} has {} morph targets where the mesh has {}",
                                 detail.primitive, detail.targets, detail.wanted),
          .json = detail_fields("primitive", detail.primitive, "targets", detail.targets, "wanted",
                                detail.wanted)};
}

Description describe(const ValueDoesNotFit& detail) {
  return {
      .message = fmt::format("'{}' is {:g} at vertex {}, which {} cannot hold", detail.attribute,
                             detail.value, detail.vertex, name_of(detail.encoding)),
      .json = detail_fields("attribute", detail.attribute, "vertex", detail.vertex, "value",
                            detail.value, "encoding", name_of(detail.encoding)),
      .hint = is_integer(detail.encoding) ? "choose a wider format" : ""};
}

}  // namespace meshkiln
