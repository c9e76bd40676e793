#pragma once

// `lookup` and `verify` for a bundle, which has neither sources nor receipts.

#include <optional>

#include "meshkiln/project/lookup.hpp"

namespace meshkiln {

[[nodiscard]] bool names_bundle(const LookupOptions& options);

/// Of the whole file, or of one asset and what it refers to.
[[nodiscard]] Result<Verification> verify_bundle(const LookupOptions& options,
                                                 const std::optional<Guid>& guid);

[[nodiscard]] Result<Lookup> look_in_bundle(const LookupOptions& options, const Guid& guid);

}  // namespace meshkiln
