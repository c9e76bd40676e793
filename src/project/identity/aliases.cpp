#include "project/identity/aliases.hpp"

#include <nlohmann/json.hpp>

namespace meshkiln {

void add_alias(Aliases& aliases, const Guid& alias, const Guid& id) {
  if (alias == id) return;
  aliases.erase(id);
  for (auto& item : aliases) {
    if (item.second == alias) item.second = id;
  }
  aliases[alias] = id;
}

Guid resolve_alias(const Aliases& aliases, const Guid& guid) {
  const auto found = aliases.find(guid);
  return found != aliases.end() ? found->second : guid;
}

Aliases read_aliases(JsonReader& reader, const Json& object) {
  Aliases aliases;
  const Json* list = find_member(object, "guidAliases");
  if (list == nullptr) return aliases;
  for (const auto& [name, member] : reader.object(*list).items()) {
    const std::optional<Guid> alias = parse_guid(name);
    if (!alias) reader.refuse(member, "named by a GUID");
    aliases[alias.value_or(Guid{})] = reader.guid(member);
  }
  return aliases;
}

void write_aliases(JsonWriter& json, const Aliases& aliases) {
  if (aliases.empty()) return;
  json.key("guidAliases").begin_object();
  for (const auto& [alias, id] : aliases) json.field(to_string(alias), to_string(id));
  json.end_object();
}

}  // namespace meshkiln
