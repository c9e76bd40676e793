#pragma once

#include <functional>
#include <span>
#include <vector>

#include "formats/obj/document.hpp"
#include "formats/obj/outline.hpp"

namespace meshkiln::obj {

using SideTask = std::function<Result<void>()>;

/// An unnamed mesh for each part, with a primitive for each kind of element and material.
/// The side tasks run beside that work. Fails with the first of their errors.
[[nodiscard]] Result<std::vector<Mesh>> build_meshes(const Document& document,
                                                     const Outline& outline, ReadContext& context,
                                                     std::span<const SideTask> side_tasks);

/// Reads the outline's libraries, and adds its materials to `scene` in order. A material that no
/// library defines gets default values and a warning. Fails with `limit_exceeded`.
[[nodiscard]] Result<void> add_materials(const Document& document, const Outline& outline,
                                         ReadContext& context, Scene& scene);

}  // namespace meshkiln::obj
