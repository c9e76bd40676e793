#pragma once

#include "formats/obj/document.hpp"
#include "formats/obj/outline.hpp"

namespace meshkiln::obj {

/// Reads the outline's libraries, and adds its materials to `scene` in order. A material that no
/// library defines gets default values and a warning. Fails with `limit_exceeded`.
[[nodiscard]] Result<void> add_materials(const Document& document, const Outline& outline,
                                         ReadContext& context, Scene& scene);

}  // namespace meshkiln::obj
