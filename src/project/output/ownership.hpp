#pragma once

// Whose an output folder is. A cook replaces its catalog and deletes its packs, so it has to know.

#include <functional>
#include <string>
#include <unordered_set>

#include "project/output/output.hpp"

namespace meshkiln {

/// What is about to be written to an output folder.
struct Claim {
  /// The project's folder, with every link followed. Empty if that is not known.
  std::string root{};
  /// Every GUID of the project.
  std::unordered_set<Guid> guids{};
  /// Why there is nothing to write, if there is not, and what to do about that.
  std::string empty{};
  std::string empty_hint{};
  /// Whether the source of this receipt is in the project, under other IDs or none. May be null.
  std::function<bool(const Receipt&)> has_source{};
};

/// `project` must outlive the claim.
[[nodiscard]] Claim claim_of(Project& project);

/// The project that last wrote to the folder, with every link followed. Empty if it is not known.
[[nodiscard]] std::string owner_of(const std::string& folder);

/// Fails with `overwrite_refused` if the folder holds a catalog that no cook wrote or the packs of
/// another project, or if there are packs and nothing to take their place.
[[nodiscard]] Result<void> check_claim(const Output& output, const Claim& claim);

/// Records the claim's project as the folder's owner.
[[nodiscard]] Result<void> record_owner(const Output& output, const Claim& claim);

}  // namespace meshkiln
