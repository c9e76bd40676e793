#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "project/sources/project.hpp"

namespace meshkiln {

/// What a project's sidecars offer to be referred to.
class References {
 public:
  /// `project` must outlive it.
  explicit References(const Project& project);

  /// A `dangling_reference` for each setting of `source` that names a material which is not there,
  /// and for each texture among its load's `warnings` of which only the sidecar is left.
  [[nodiscard]] std::vector<Diagnostic> dangling(const Source& source,
                                                 const std::vector<Diagnostic>& warnings) const;

 private:
  const Project& project_;
  std::set<Guid> materials_;
  /// By file name, in lower case.
  std::map<std::string, Guid> lost_images_;
};

/// The `dangling_reference` for a ref that a setting has aimed at an asset of the wrong kind.
[[nodiscard]] std::optional<Diagnostic> misdirected(AssetKind from, const std::string& key,
                                                    const Guid& ref, AssetKind to);

}  // namespace meshkiln
