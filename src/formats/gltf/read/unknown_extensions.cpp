// A scene holds no accessors or buffer views, so an extension that names one cannot be written
// again. Those that nothing else uses give it away, whatever it calls them.

#include <vector>

#include "formats/gltf/read/assembly.hpp"
#include "scene/extensions.hpp"

namespace meshkiln::gltf::read {
namespace {

/// Which indices of a list nothing has used so far.
class Spare {
 public:
  explicit Spare(std::size_t count) : is_spare_(count, true) {}

  void use(std::uint32_t index) {
    if (index < is_spare_.size()) is_spare_[index] = false;
  }
  void use(NamedIndices all) {
    for (const NamedIndex& named : all) use(named.index);
  }
  [[nodiscard]] bool holds(std::size_t index) const {
    return index < is_spare_.size() && is_spare_[index];
  }

 private:
  std::vector<bool> is_spare_;
};

Spare spare_accessors(const Document& document) {
  Spare accessors(document.accessors.size());
  for (const std::span<const PrimitiveRecord> mesh : document.meshes) {
    for (const PrimitiveRecord& primitive : mesh) {
      accessors.use(primitive.attributes);
      accessors.use(primitive.indices);
      for (const NamedIndices target : primitive.targets) accessors.use(target);
    }
  }
  for (const InstancingRecord& record : document.instancing) accessors.use(record.attributes);
  for (const std::uint32_t matrices : document.inverse_bind) accessors.use(matrices);
  for (const ClipRecord& clip : document.clips) {
    for (const ClipRecord::Sampler& sampler : clip.samplers) {
      accessors.use(sampler.input);
      accessors.use(sampler.output);
    }
  }
  return accessors;
}

Spare spare_views(const Document& document) {
  Spare views(document.views.size());
  for (const AccessorRecord& accessor : document.accessors) {
    views.use(accessor.view);
    if (accessor.sparse == nullptr) continue;
    views.use(accessor.sparse->indices.view);
    views.use(accessor.sparse->values.view);
  }
  for (const ImageRecord& image : document.images) views.use(image.view);
  for (const std::span<const PrimitiveRecord> mesh : document.meshes) {
    for (const PrimitiveRecord& primitive : mesh) {
      if (primitive.draco != nullptr) views.use(primitive.draco->view);
    }
  }
  return views;
}

}  // namespace

void check_unknown_extensions(const Assembly& file) {
  const Document& document = file.document;
  if (!document.has_unknown_extensions) return;
  const Spare accessors = spare_accessors(document);
  const Spare views = spare_views(document);
  outdate_extensions_if(file.scene, [&](const UnknownExtension& unknown) {
    // VRM names neither, and holds so many numbers that any stray accessor would match one.
    const bool may_name_data = !unknown.name.starts_with("VRM");
    return may_hold_index(unknown, [&](std::size_t index) {
      return document.has_unread_lists ||
             (may_name_data && (accessors.holds(index) || views.holds(index)));
    });
  });
}

}  // namespace meshkiln::gltf::read
