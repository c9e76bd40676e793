#include "save/gltf/document.hpp"

#include "formats/gltf/schema.hpp"

namespace meshkiln::gltf {

Document::Document(const Scene& source, SideFiles* files)
    : scene(source), side_files(files), json(files != nullptr) {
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

JsonWriter& Object::extension(std::string_view name) {
  JsonWriter& json = document_.json;
  if (in_extension_) {
    json.end_object();
  } else {
    json.key("extensions").begin_object();
  }
  in_extension_ = true;
  document_.extensions_used.insert(name);
  return json.key(name).begin_object();
}

void Object::end_extensions() {
  if (in_extension_) document_.json.end_object().end_object();
  in_extension_ = false;
}

void Object::end(const Metadata& metadata) {
  if (metadata.xmp) extension(extension::xmp).field("packet", metadata.xmp.value);
  end_extensions();
  if (!metadata.extras.empty()) document_.json.key("extras").raw(metadata.extras);
  document_.json.end_object();
}

}  // namespace meshkiln::gltf
