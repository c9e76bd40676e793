#pragma once

// Second GUIDs. Where two IDs have come to name one asset, one stays and the other leads to it.

#include <map>

#include "project/files/json.hpp"

namespace meshkiln {

/// From an alias to the ID that it stands for, which is never an alias itself.
using Aliases = std::map<Guid, Guid>;

/// Makes `alias`, and whatever led to it, lead to `id`.
void add_alias(Aliases& aliases, const Guid& alias, const Guid& id);
/// `guid` itself, unless it is an alias.
[[nodiscard]] Guid resolve_alias(const Aliases& aliases, const Guid& guid);

/// The member "guidAliases" of an object, which is left out if there are none.
[[nodiscard]] Aliases read_aliases(JsonReader& reader, const Json& object);
void write_aliases(JsonWriter& json, const Aliases& aliases);

}  // namespace meshkiln
