// EXT_mesh_gpu_instancing.

#include <algorithm>
#include <set>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/assembly.hpp"
#include "formats/gltf/read/places.hpp"
#include "formats/gltf/schema.hpp"

namespace meshkiln::gltf::read {
namespace {

Location place_of(const InstancingRecord& record) {
  return pointer("/nodes/{}/extensions/{}", record.node, extension::instancing);
}

struct Parts {
  Stream translations;
  Stream rotations;
  Stream scales;
  std::vector<Attribute> custom;
  std::size_t count = 0;
};

Result<std::size_t> read_part(const Assembly& file, const NamedIndex& attribute, Parts& parts) {
  Use use{attribute.index, attribute.name, {3, 3}};
  Stream* part = nullptr;
  if (attribute.name == "TRANSLATION") part = &parts.translations;
  if (attribute.name == "SCALE") part = &parts.scales;
  if (attribute.name == "ROTATION") {
    part = &parts.rotations;
    use.shape = {4, 4, Shape::Storage::fraction};
  }
  if (part != nullptr) {
    MESHKILN_TRY(*part, file.accessors.read_finite(use));
    return part->count;
  }
  use.shape = {};
  MESHKILN_TRY(const Values values, file.accessors.read(use));
  parts.custom.push_back(
      {.semantic = Semantic::custom, .stream = values.stream, .name = std::string(attribute.name)});
  return values.stream.count;
}

Result<Parts> read_parts(const Assembly& file, const InstancingRecord& record) {
  Parts parts;
  std::set<std::string_view> seen;
  for (const NamedIndex& attribute : record.attributes) {
    if (attribute.name.empty() || !seen.insert(attribute.name).second) continue;
    MESHKILN_TRY(const std::size_t count, read_part(file, attribute, parts));
    if (seen.size() > 1 && count != parts.count) {
      return fail(
          InstancingCountMismatch{record.node, std::string(attribute.name), count, parts.count},
          place_of(record));
    }
    parts.count = count;
  }
  return parts;
}

Array<Transform> transforms_of(const Parts& parts) {
  Buffer<Transform> transforms(parts.count, Transform());
  const auto copy = [&]<class T>(const Stream& stream, T Transform::*member) {
    const View<T> values = stream.view<T>();
    for (std::size_t i = 0; i < values.size(); ++i) transforms[i].*member = values[i];
  };
  copy(parts.translations, &Transform::translation);
  copy(parts.rotations, &Transform::rotation);
  copy(parts.scales, &Transform::scale);
  // Rounding to integers has changed their length.
  if (parts.rotations.format.normalized) {
    for (Transform& transform : transforms) transform.rotation = normalize(transform.rotation);
  }
  return std::move(transforms).share();
}

}  // namespace

Result<void> read_instances(const Assembly& file) {
  const bool is_optional =
      std::ranges::count(file.document.required_extensions, extension::instancing) == 0;
  for (const InstancingRecord& record : file.document.instancing) {
    checkpoint();
    Node& node = file.scene.nodes[record.node];
    MESHKILN_TRY(Parts parts, read_parts(file, record));
    if (!node.mesh || parts.count == 0) {
      file.context.warn(
          diagnose(FeatureDropped{"instancing without a mesh or instances"}, place_of(record)));
      continue;
    }
    count_derived(parts.count * sizeof(Transform));
    node.instances = {transforms_of(parts), std::move(parts.custom), is_optional};
  }
  return {};
}

}  // namespace meshkiln::gltf::read
