#include "save/gltf/json_text.hpp"

#include "core/json.hpp"
#include "core/json_writer.hpp"
#include "core/text.hpp"
#include "formats/gltf/read/json_reader.hpp"

namespace meshkiln::gltf {

bool is_json_object(const std::string& text) {
  return trim(text).starts_with('{') && is_json(text);
}

std::string with_member(const std::string& object, std::string_view key, std::string_view value) {
  JsonWriter json;
  json.begin_object();
  if (is_json_object(object)) {
    const read::JsonText text{.file = to_bytes(object), .size = object.size()};
    read::Store store;
    read::JsonReader in(text, store, object.size());
    in.every_member([&](std::string_view name) {
      if (name != key) json.key(name).raw(in.copy());
    });
  }
  return json.key(key).raw(value).end_object().take();
}

std::vector<std::string> extensions_within(const std::string& json) {
  constexpr std::string_view opening = R"("extensions":{)";
  std::vector<std::string> names;
  read::JsonText text;
  for (std::size_t at = json.find(opening); at != std::string::npos;
       at = json.find(opening, at + 1)) {
    if (text.file.empty()) text.file = to_bytes(json);
    text.offset = at + opening.size() - 1;
    text.size = json.size() - text.offset;
    read::Store store;
    read::JsonReader in(text, store, json.size());
    in.members([&](std::string_view name) { names.emplace_back(name); });
  }
  return names;
}

}  // namespace meshkiln::gltf
