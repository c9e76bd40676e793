#include "scene/extensions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "core/json.hpp"
#include "core/text.hpp"
#include "formats/gltf/schema.hpp"
#include "save/gltf/repair/passes.hpp"

namespace meshkiln::gltf {
namespace {

/// Accessors and buffer views are numbered anew, and no side file of an extension is written.
/// `json` is compact, and a quote within a string is escaped, so these only match members' names.
bool names_data(const std::string& json) {
  constexpr auto endings =
      std::to_array<std::string_view>({"accessor\":", "accessors\":", "buffer\":", "bufferview\":",
                                       "bufferviews\":", "indices\":", "propertytable\":"});
  const std::string text = lowercase(json);
  constexpr std::string_view uri = R"("uri":")";
  for (std::size_t at = text.find(uri); at != std::string::npos; at = text.find(uri, at + 1)) {
    if (text.compare(at + uri.size(), 5, "data:") != 0) return true;
  }
  return std::ranges::any_of(
      endings, [&](std::string_view ending) { return text.find(ending) != std::string::npos; });
}

/// Why it cannot be written, or null.
const char* objection_to(const UnknownExtension& unknown) {
  if (!unknown.json.starts_with('{')) return "is not a JSON object";
  if (unknown.name.empty() || is_known_extension(unknown.name)) return "does not belong there";
  if (unknown.outdated || names_data(unknown.json)) return "may refer to what has moved or is gone";
  return nullptr;
}

}  // namespace

void repair_extensions(Scene& scene, WriteLog& log) {
  // The parts of an extension refer to each other, so they stay or go together.
  std::set<std::string> dropped;
  bool has_any = false;
  for_each_metadata(scene, [&](Metadata& metadata, std::string_view list, std::size_t index) {
    for (UnknownExtension& unknown : metadata.extensions) {
      has_any = true;
      unknown.json = compact_json(unknown.json);
      const char* const objection = objection_to(unknown);
      if (objection == nullptr || !dropped.insert(unknown.name).second) continue;
      log.dropped(fmt::format("the extension {}, which {}", unknown.name, objection),
                  {list, index});
    }
  });
  if (!has_any) return;
  for_each_metadata(scene, [&](Metadata& metadata, std::string_view list, std::size_t index) {
    std::set<std::string> seen;
    std::erase_if(metadata.extensions, [&](const UnknownExtension& unknown) {
      if (dropped.contains(unknown.name)) return true;
      if (seen.insert(unknown.name).second) return false;
      log.dropped("a second extension with the same name", {list, index});
      return true;
    });
  });
}

}  // namespace meshkiln::gltf
