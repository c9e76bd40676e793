#include "meshkiln/details.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/detail_fields.hpp"
#include "core/limit_fields.hpp"

namespace meshkiln {
namespace {

template <class T>
std::string listed(const std::vector<T>& items) {
  std::string text;
  for (const auto& item : items) text += fmt::format(", {}", item);
  return items.empty() ? "none" : text.substr(2);
}

}  // namespace

Description describe(const Custom& detail) {
  return {.message = fmt::format("{}: {}", detail.name, detail.message),
          .json = detail_fields("name", detail.name),
          .hint = detail.hint};
}

Description describe(const InvalidArgument& detail) {
  return {
      .message = fmt::format("{} cannot be {}", detail.name, detail.value),
      .json = detail_fields("name", detail.name, "value", detail.value, "allowed", detail.allowed),
      .expected = detail.allowed,
      .hint = "it must be " + detail.allowed};
}

Description describe(const LimitExceeded& detail) {
  // The others are bounds of a file format.
  const bool is_setting =
      std::ranges::count(limit_fields, std::string_view(detail.limit), &LimitField::name) != 0;
  return {.message = fmt::format("the limit '{}' is {}, but this needs at least {}", detail.limit,
                                 detail.allowed, detail.needed),
          .json = detail_fields("limit", detail.limit, "needed", detail.needed, "allowed",
                                detail.allowed),
          .hint = is_setting
                      ? fmt::format(
                            "if you trust the file, raise it with --limit {0}=VALUE or Limits::{0}",
                            detail.limit)
                      : "split the model"};
}

Description describe(const FeatureDisabled& detail) {
  return {.message = fmt::format("this build lacks {}", detail.feature),
          .json = detail_fields("feature", detail.feature, "option", detail.option),
          .hint = fmt::format("install the libraries that it needs, and configure with -D{}=ON",
                              detail.option)};
}

Description describe(const UnknownFormat& detail) {
  return {.message = detail.extension.empty()
                         ? "the file has no extension, and no supported format fits"
                         : fmt::format("'{}' is not a supported format", detail.extension),
          .json = detail_fields("extension", detail.extension, "supported", detail.supported),
          .hint = "use one of " + listed(detail.supported)};
}

Description describe(const UnsupportedVersion& detail) {
  return {.message = fmt::format("{} version {} is not supported", detail.format, detail.version),
          .json = detail_fields("format", detail.format, "version", detail.version, "supported",
                                detail.supported),
          .expected = fmt::format("{} version {}", detail.format, detail.supported),
          .hint = fmt::format(
              "open it in a modelling tool or converter, and export it as {} version {}",
              detail.format, detail.supported)};
}

Description describe(const Truncated& detail) {
  return {
      fmt::format("{} needs {} bytes, but {} are left", detail.what, detail.declared,
                  detail.present),
      detail_fields("what", detail.what, "declared", detail.declared, "present", detail.present)};
}

Description describe(const InvalidReference& detail) {
  return {fmt::format("there is no {} {}", detail.kind, detail.target),
          detail_fields("kind", detail.kind, "target", detail.target)};
}

Description describe(const FeatureDropped& detail) {
  return {"left out: " + detail.feature, detail_fields("feature", detail.feature)};
}

Description describe(const FeatureApproximated& detail) {
  return {fmt::format("{}: approximated by {}", detail.feature, detail.replacement),
          detail_fields("feature", detail.feature, "replacement", detail.replacement)};
}

Description describe(const FaceIndexOutOfRange& detail) {
  return {fmt::format("corner names vertex {}, the file has {}", detail.index, detail.vertices),
          detail_fields("index", detail.index, "vertices", detail.vertices)};
}

Description describe(const AttributeIndexOutOfRange& detail) {
  return {fmt::format("corner names {} {}, the file has {}", detail.attribute, detail.index,
                      detail.available),
          detail_fields("attribute", detail.attribute, "index", detail.index, "available",
                        detail.available)};
}

Description describe(const MaterialLibraryMissing& detail) {
  return {fmt::format("material library '{}' was not found", detail.path),
          detail_fields("path", detail.path, "tried", detail.tried)};
}

Description describe(const MaterialMissing& detail) {
  return {fmt::format("material '{}' is used but not defined", detail.material),
          detail_fields("material", detail.material)};
}

Description describe(const TextureMissing& detail) {
  // The folders are those of the artist's disk as often as not.
  const std::string name = detail.path.substr(detail.path.find_last_of("/\\") + 1);
  const std::string user =
      detail.slot.empty() ? "" : fmt::format("material '{}', {}: ", detail.material, detail.slot);
  return {fmt::format("{}'{}' was not found", user, name.empty() ? detail.path : name),
          detail_fields("material", detail.material, "slot", detail.slot, "path", detail.path,
                        "tried", detail.tried)};
}

Description describe(const TextureLoadFailed& detail) {
  const std::string image = detail.image.empty() ? "an image" : "image '" + detail.image + "'";
  return {fmt::format("{} cannot be loaded: {}", image, detail.reason),
          detail_fields("image", detail.image, "reason", detail.reason)};
}

Description describe(const UnsupportedImageType& detail) {
  return {fmt::format("image '{}' is of an unsupported type{}", detail.image,
                      detail.type.empty() ? "" : " (" + detail.type + ")"),
          detail_fields("image", detail.image, "type", detail.type)};
}

Description describe(const MissingUvSet& detail) {
  return {fmt::format("material '{}' samples {} with UV set {}, which primitive {} of mesh '{}' "
                      "lacks (its sets: {})",
                      detail.material, detail.slot, detail.requested, detail.primitive, detail.mesh,
                      listed(detail.available)),
          detail_fields("material", detail.material, "mesh", detail.mesh, "primitive",
                        detail.primitive, "slot", detail.slot, "requested", detail.requested,
                        "available", detail.available)};
}

Description describe(const TransmissionWithBlend& detail) {
  return {fmt::format("material '{}' has both transmission and alpha blending", detail.material),
          detail_fields("material", detail.material)};
}

Description describe(const TooManyJoints& detail) {
  return {fmt::format("skin '{}' has {} joints, more than {}", detail.skin, detail.joints,
                      detail.allowed),
          detail_fields("skin", detail.skin, "joints", detail.joints, "allowed", detail.allowed)};
}

Description describe(const UnnamedJoint& detail) {
  return {fmt::format("node {}, a joint of skin '{}', has no name", detail.node, detail.skin),
          detail_fields("skin", detail.skin, "node", detail.node)};
}

Description describe(const MalformedGlbHeader& detail) {
  return {
      .message = fmt::format("the GLB's {} is {}; it must be {}", detail.field, detail.found,
                             detail.wanted),
      .json = detail_fields("field", detail.field, "found", detail.found, "wanted", detail.wanted),
      .expected = detail.wanted};
}

Description describe(const BufferMissing& detail) {
  return {detail.uri.empty()
              ? fmt::format("buffer {} has no data", detail.buffer)
              : fmt::format("buffer {}, '{}', was not found", detail.buffer, detail.uri),
          detail_fields("buffer", detail.buffer, "uri", detail.uri)};
}

Description describe(const BufferOutOfBounds& detail) {
  return {fmt::format("{} ends at byte {}, but there are {}", detail.what, detail.end,
                      detail.available),
          detail_fields("what", detail.what, "end", detail.end, "available", detail.available)};
}

Description describe(const InvalidDataUri& detail) {
  return {"the data URI does not decode: " + detail.reason, detail_fields("reason", detail.reason)};
}

Description describe(const UnsupportedRequiredExtension& detail) {
  return {fmt::format("the file requires {}, which is not supported", detail.extension),
          detail_fields("extension", detail.extension)};
}

Description describe(const AccessorTypeMismatch& detail) {
  return {.message = fmt::format("accessor {} ({}) is {}, not {}", detail.accessor, detail.semantic,
                                 detail.found, detail.wanted),
          .json = detail_fields("semantic", detail.semantic, "accessor", detail.accessor, "found",
                                detail.found, "wanted", detail.wanted),
          .expected = detail.wanted};
}

Description describe(const MalformedAccessor& detail) {
  return {fmt::format("accessor {} ({}): {}", detail.accessor, detail.semantic, detail.reason),
          detail_fields("semantic", detail.semantic, "accessor", detail.accessor, "reason",
                        detail.reason)};
}

Description describe(const MalformedColorAccessor& detail) {
  constexpr std::array faults{"count", "bounds", "type", "non-finite", "reference"};
  return {
      fmt::format("accessor {} ({}): {}", detail.accessor, detail.semantic, detail.reason),
      detail_fields("semantic", detail.semantic, "accessor", detail.accessor, "fault",
                    faults.at(static_cast<std::size_t>(detail.fault)), "reason", detail.reason)};
}

Description describe(const InstancingCountMismatch& detail) {
  return {fmt::format("node {} has {} instances, but {} values of {}", detail.node, detail.wanted,
                      detail.count, detail.attribute),
          detail_fields("node", detail.node, "attribute", detail.attribute, "count", detail.count,
                        "wanted", detail.wanted)};
}

}  // namespace meshkiln
