#pragma once

// What a reimport would lose, which is never left unsaid.

#include <span>
#include <vector>

#include "project/files/project_files.hpp"
#include "project/identity/reconcile.hpp"

namespace meshkiln {

/// An `id_retired` for each retired ID, with a new asset of its kind as the heir.
[[nodiscard]] std::vector<Diagnostic> retirements_of(const Reconciled& result,
                                                     std::span<const SourceAsset> assets,
                                                     const ReconcileOptions& options);

/// One error for all of those, whose command decides what becomes of each ID.
[[nodiscard]] Diagnostic refuse_retirements(const std::vector<Diagnostic>& retirements,
                                            const ReconcileOptions& options);

/// The warning about a material library, if a material that `stored` knew as defined has fallen
/// back to default values for lack of it. Else null. `inputs` are those of the load.
[[nodiscard]] const Diagnostic* find_lost_materials(const Sidecar& stored, const Reconciled& result,
                                                    const std::vector<Diagnostic>& warnings,
                                                    const std::vector<Input>& inputs);

}  // namespace meshkiln
