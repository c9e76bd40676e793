#pragma once

#include <string>

#include "meshkiln/project/cook.hpp"
#include "project/output/output.hpp"

namespace meshkiln {

/// Whether a damaged pack makes its source stale. `verify` reports the two apart.
enum class PackCheck : std::uint8_t { no, yes };

// Each says why a receipt no longer stands, for people, or is empty if it does. Any thread may
// call.

/// Going by its own inputs and searches alone.
[[nodiscard]] std::string why_outdated(Project& project, const Source& source,
                                       const Receipt& receipt);
/// Going by its textures and its pack too.
[[nodiscard]] std::string why_stale(Project& project, const Output& output, const Source& source,
                                    const Receipt& receipt, PackCheck packs);
/// The same for the output's texture of this name.
[[nodiscard]] std::string why_texture_stale(Project& project, const Output& output,
                                            const std::string& name, PackCheck packs);

/// The output's receipt that stands for the model, with its warnings in `result`, or null and the
/// reason there.
[[nodiscard]] const Receipt* current_receipt(Project& project, const Output& output,
                                             const Source& model, CookedSource& result);

}  // namespace meshkiln
