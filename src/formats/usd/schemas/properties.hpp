#pragma once

#include <string>

#include "formats/usd/schemas/import.hpp"

namespace meshkiln::usd {

/// A prim's custom attributes and `customData` as a JSON object, or nothing.
[[nodiscard]] std::string extras_of(Import& import, const Prim& prim);

/// What the root layer says of itself.
[[nodiscard]] SourceInfo describe_source(Import& import);

}  // namespace meshkiln::usd
