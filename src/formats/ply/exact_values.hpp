#pragma once

// Streams, glTF and packs have no doubles and no signed or 64-bit integers. Such numbers travel as
// their bytes, in 16-bit words, which all three hold. docs/formats/ply.md tells how to read them.

#include <optional>

#include "formats/ply/document.hpp"

namespace meshkiln::ply {

/// A scalar's numbers under the name NAME_TYPE, or none if floats hold them all.
[[nodiscard]] std::optional<Attribute> exact_values(const Property& scalar,
                                                    const Executor& executor);

}  // namespace meshkiln::ply
