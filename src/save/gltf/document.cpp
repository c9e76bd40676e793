#include "save/gltf/document.hpp"

#include <utility>

#include "formats/gltf/schema.hpp"
#include "save/gltf/json_text.hpp"

namespace meshkiln::gltf {

Document::Document(const Scene& source, SideFiles* files, const PackedRotations* packed_rotations)
    : scene(source),
      side_files(files),
      rotations(packed_rotations),
      json(files != nullptr && !is_compressed()),
      binary(is_compressed()) {
  for (const Clip& clip : scene.clips) {
    for (const Channel& channel : clip.channels) {
      if (channel.target == ChannelTarget::pointer) pointers.insert(channel.pointer);
    }
  }
}

void Document::require(std::string_view extension) {
  extensions_used.insert(extension);
  extensions_required.insert(extension);
}

bool Document::is_animated(const std::string& prefix) const {
  const auto first = pointers.lower_bound(prefix);
  return first != pointers.end() && first->starts_with(prefix);
}

Object::Object(Document& document, std::string_view name) : document_(document) {
  document_.json.begin_object();
  if (!name.empty()) document_.json.field("name", name);
}

JsonWriter& Object::extension_key(std::string_view name) {
  JsonWriter& json = document_.json;
  if (std::exchange(in_extension_, false)) json.end_object();
  if (!std::exchange(in_extensions_, true)) json.key("extensions").begin_object();
  document_.extensions_used.insert(name);
  return json.key(name);
}

JsonWriter& Object::extension(std::string_view name) {
  JsonWriter& json = extension_key(name).begin_object();
  in_extension_ = true;
  return json;
}

void Object::end_extensions(const std::vector<UnknownExtension>& unknown) {
  for (const UnknownExtension& each : unknown) {
    extension_key(*document_.names.insert(each.name).first).raw(each.json);
    for (std::string& name : extensions_within(each.json)) {
      document_.extensions_used.insert(*document_.names.insert(std::move(name)).first);
    }
  }
  if (std::exchange(in_extension_, false)) document_.json.end_object();
  if (std::exchange(in_extensions_, false)) document_.json.end_object();
}

void Object::end(const Metadata& metadata) {
  if (metadata.xmp) extension(extension::xmp).field("packet", metadata.xmp.value);
  end_extensions(metadata.extensions);
  if (!metadata.extras.empty()) document_.json.key("extras").raw(metadata.extras);
  document_.json.end_object();
}

}  // namespace meshkiln::gltf
