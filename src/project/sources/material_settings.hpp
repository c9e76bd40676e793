#pragma once

// The settings "materials" and "materialRemaps". They apply once a model's assets have their IDs,
// which therefore do not depend on them.

#include "project/sources/sidecar_update.hpp"

namespace meshkiln {

/// Whether `apply_material_settings` may withdraw some of a load's warnings.
[[nodiscard]] bool replaces_materials(const Settings& settings);

/// Changes the materials, lists their new textures as shared ones, and withdraws the warnings about
/// textures that are replaced or that only remapped materials use.
///
/// Fails if the source's own sidecar, or an override for it by name, names a material that it
/// lacks, or if an image cannot be had.
[[nodiscard]] Result<void> apply_material_settings(Project& project, const Source& source,
                                                   const Recorder& recorder, LoadedSource& loaded,
                                                   Identity& identity);

}  // namespace meshkiln
