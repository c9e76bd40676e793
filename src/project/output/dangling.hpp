#pragma once

#include <span>
#include <vector>

#include "project/output/receipt.hpp"

namespace meshkiln {

/// A warning for each GUID that these packs refer to and lack, or hold as the wrong kind. Its file
/// is the referring source, within the project.
[[nodiscard]] std::vector<Diagnostic> find_dangling(std::span<const Receipt* const> receipts);

}  // namespace meshkiln
