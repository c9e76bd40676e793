#pragma once

#include <string>

#include "formats/3mf/package.hpp"
#include "mesh/space/far_parts.hpp"

namespace meshkiln::threemf {

/// The `<metadata>` among the children of `owner` as a JSON object, or nothing.
[[nodiscard]] std::string metadata_of(const Part& part, Element owner);

/// Adds a node for each build item of the root model, with its components below it, in the file's
/// own space. A mesh is stored once however often it is placed. `far_parts` comes with its unit,
/// and gets the rest.
[[nodiscard]] Result<void> add_build(const Part& root, Package& package, ReadContext& context,
                                     Scene& scene, FarParts& far_parts);

}  // namespace meshkiln::threemf
